#pragma once

#include "fe_reference/base/random.h"
#include "pinn/network/model.h"

#include <torch/csrc/autograd/autograd.h>
#include <torch/types.h>

// A network in plain LibTorch operations, written from the definitions. Autograd on it is the check of the fused path.
namespace dealpinn
{
inline torch::Tensor activate(const Activation &activation, const torch::Tensor &z, const torch::Tensor &own)
{
  const double n = activation.scale_factor;
  if (activation.kind == ActivationKind::tanh)
    return z.tanh();
  if (activation.is_locally_adaptive())
    return (n * own * z).tanh();
  torch::Tensor sum = torch::zeros_like(z);
  for (std::int64_t k = 0; k < activation.n_kronecker_terms; ++k)
  {
    const torch::Tensor x = own[2 * k + 1] * z;
    sum = sum + own[2 * k] * (activation.kind == ActivationKind::rowdy && k > 0
                                  ? n * (static_cast<double>(k) * n * x).sin()
                                  : x.tanh());
  }
  return sum;
}

inline torch::Tensor feature_of(const Feature &feature, const torch::Tensor &points)
{
  torch::Tensor x = points.select(1, feature.axis);
  const double length = feature.length;
  switch (feature.kind)
  {
  case Feature::Kind::coordinate:
    return x;
  case Feature::Kind::stretched:
    return (x / length).atan();
  case Feature::Kind::sine:
    return (2 * M_PI / length * x).sin();
  case Feature::Kind::cosine:
    return (2 * M_PI / length * x).cos();
  case Feature::Kind::window:
    return (1 - ((points.slice(1, 0, 2) - feature.origin[0]).square().sum(1) / (length * length)).square())
        .relu()
        .pow(3);
  default:
    return x / (feature.width / 2 + length - (length * length - points.select(1, 0).square()).sqrt());
  }
}

/// [point][output].
inline torch::Tensor outputs_of(const Model &model, const torch::Tensor &theta, const torch::Tensor &points)
{
  std::vector<torch::Tensor> inputs;
  inputs.reserve(model.inputs.size());
  for (const Feature &feature : model.inputs)
    inputs.push_back(feature.offset + feature.scale * feature_of(feature, points));
  const auto piece = [&](const std::size_t first, const std::size_t count)
  { return theta.narrow(0, static_cast<std::int64_t>(first), static_cast<std::int64_t>(count)); };
  std::vector<torch::Tensor> outputs;
  torch::Tensor patches = torch::zeros({}, torch::kDouble);
  for (const Perceptron &part : model.network.parts)
  {
    torch::Tensor a = torch::stack(inputs, 1).narrow(1, part.first_input, part.n_inputs());
    for (const Layer &layer : part.layers)
    {
      a = a.matmul(piece(layer.first_weight, layer.first_bias() - layer.first_weight)
                       .view({layer.n_inputs, layer.n_outputs})) +
          piece(layer.first_bias(), layer.n_outputs);
      if (layer.is_hidden)
        a = activate(model.network.activation, a,
                     piece(layer.first_activation_parameter(), model.network.activation.n_parameters(layer.n_outputs)));
    }
    if (part.is_patch)
      patches = patches + inputs[part.window()].unsqueeze(1) * a;
    else
      outputs.push_back(a);
  }
  return torch::cat(outputs, 1) + patches;
}

inline torch::Tensor gradient_of(const torch::Tensor &value, const torch::Tensor &variable)
{
  return torch::autograd::grad({value.sum()}, {variable}, {}, true, true)[0];
}

/// [point][channel][output], by nested autograd.
inline torch::Tensor
jets_of(const Model &model, const torch::Tensor &theta, const std::vector<Point> &places, const unsigned order)
{
  std::vector<double> coordinates;
  for (const Point &place : places)
    coordinates.insert(coordinates.end(), place.begin(), place.begin() + model.dim);
  const torch::Tensor points = torch::tensor(coordinates, torch::kDouble).view({-1, model.dim}).requires_grad_();
  std::vector<torch::Tensor> jets;
  for (const torch::Tensor &output : outputs_of(model, theta, points).unbind(1))
  {
    std::vector<torch::Tensor> channels{output};
    for (unsigned i = 0; i < model.dim && order >= 1; ++i)
      channels.push_back(gradient_of(output, points).select(1, i));
    for (unsigned i = 0; i < model.dim && order == 2; ++i)
      for (unsigned j = i; j < model.dim; ++j)
        channels.push_back(gradient_of(channels[1 + i], points).select(1, j));
    jets.push_back(torch::stack(channels, 1));
  }
  return torch::stack(jets, 2);
}

inline double mismatch(const std::vector<double> &values, const torch::Tensor &expected)
{
  return ((torch::tensor(values, torch::kDouble) - expected.flatten()).abs().max() / expected.abs().max())
      .item<double>();
}

inline std::vector<Point> random_points(const std::size_t count, const unsigned dim)
{
  Random random(5, Stream::collocation);
  std::vector<Point> points(count);
  for (Point &point : points)
    for (unsigned axis = 0; axis < dim; ++axis)
      point.at(axis) = random.uniform() - 0.5;
  return points;
}

/// Two perceptrons of awkward widths and a patch that covers some of the `random_points`, with all parameters away from
/// their special first values.
inline Model random_model(const unsigned dim, const ActivationKind kind)
{
  using Kind = Feature::Kind;
  Model model;
  model.dim = dim;
  model.inputs = {{Kind::coordinate, dim - 1, 0, 0, 1.5, 0.1},
                  {Kind::stretched, 0, 0.4},
                  {Kind::across_rolls, 1, 2, 0.8},
                  {Kind::coordinate, 0},
                  {Kind::stretched, 1, 0.3},
                  {Kind::window, 0, 0.5, 0, 1, 0, {0.2, 0.2, 0}}};
  if (dim == 1)
  {
    model.inputs[2] = {Kind::sine, 0, 0.8};
    model.inputs[4] = {Kind::cosine, 0, 1.3};
    model.inputs[5].origin[1] = 0;
  }
  model.network = Network({{3, 21, 5, 2}, {3, 3, 1}, {2, 4, 3}}, {kind, 3, 1.3}, 1);
  model.parameters = model.network.initial_parameters(Initialisation::glorot, 1);
  Random random(2, Stream::weights);
  for (double &parameter : model.parameters)
    parameter += 0.1 * random.normal();
  return model;
}

inline const std::array all_activations{ActivationKind::tanh, ActivationKind::layer_adaptive,
                                        ActivationKind::neuron_adaptive, ActivationKind::rowdy,
                                        ActivationKind::kronecker_tanh};
} // namespace dealpinn
