#include "pinn/network/tensor_network.h"

namespace dealpinn
{
namespace
{
using torch::Tensor;

constexpr Kernels<double> no_padding{"", 1, nullptr, nullptr, nullptr};

template <unsigned dim, unsigned order>
Jet<Tensor, dim, order> channels_of(const Tensor &jets, JetKind<dim, order> /*kind*/)
{
  Jet<Tensor, dim, order> channels;
  for (unsigned c = 0; c < channels.size(); ++c)
    channels[c] = jets[c];
  return channels;
}

std::int64_t signed_size(const std::size_t size)
{
  return static_cast<std::int64_t>(size);
}
} // namespace

TensorNetwork::TensorNetwork(const Network &network, const torch::TensorOptions &options_)
    : packed(network, no_padding), options(options_)
{
  for (const PackedPerceptron<double> &part : packed.parts)
  {
    std::vector<TensorLayer> &layers = parts.emplace_back();
    for (const auto &own : part.layers)
    {
      const std::size_t n_coefficients = own.layer.is_hidden ? 2 * own.width * part.activation.n_terms() : 0;
      const std::size_t n_parameters = part.activation.n_parameters(own.layer.n_outputs);
      std::vector<double> links(n_coefficients * n_parameters);
      for (const auto &[place, parameter, factor] : part.links)
        if (place >= own.coefficients && place < own.coefficients + n_coefficients)
          links[(place - own.coefficients) * n_parameters + parameter - own.layer.first_activation_parameter()] =
              factor;
      layers.emplace_back().links =
          upload(links.data(), {signed_size(n_coefficients), signed_size(n_parameters)}, options);
    }
  }
}

void TensorNetwork::load(const double *parameters)
{
  packed.load(parameters);
  for (std::size_t p = 0; p < parts.size(); ++p)
  {
    const AlignedVector<double> &given = packed.parts[p].values;
    const Tensor values = upload(given.data(), {signed_size(given.size())}, options);
    for (std::size_t l = 0; l < parts[p].size(); ++l)
    {
      const auto &own = packed.parts[p].layers[l];
      const std::int64_t width = own.layer.n_outputs;
      TensorLayer &layer = parts[p][l];
      layer.weights = values.slice(0, signed_size(own.weights), signed_size(own.biases)).view({-1, width});
      layer.biases = values.narrow(0, signed_size(own.biases), width);
      const std::int64_t n_coefficients = layer.links.size(0);
      layer.coefficients = values.narrow(0, signed_size(own.coefficients), n_coefficients)
                               .view({n_coefficients / width, width})
                               .unbind();
    }
  }
}

Tensor TensorNetwork::activate(TensorLayer &layer) const
{
  const Tensor z = layer.z[0];
  const Tensor one = torch::ones({}, options);
  if (layer.coefficients.empty())
    layer.sigma = tanh_derivatives(z.tanh(), one);
  else
    layer.sigma.fill(torch::zeros({}, options));
  layer.terms.clear();
  for (std::size_t k = 0; k < layer.coefficients.size(); k += 2)
  {
    const Tensor argument = layer.coefficients[k + 1] * z;
    const bool is_sine = k > 0 && packed.network.activation.kind == ActivationKind::rowdy;
    layer.terms.push_back(is_sine ? sine_derivatives(argument.sin(), argument.cos())
                                  : tanh_derivatives(argument.tanh(), one));
    add_term(layer.terms.back(), layer.coefficients[k], layer.coefficients[k + 1], layer.sigma);
  }
  Tensor result;
  with_jet_kind(shape, [&](const auto kind)
                { result = torch::stack(compose<kind.dim, kind.order>(layer.sigma, channels_of(layer.z, kind))); });
  return result;
}

/// Turns `adjoint` from that of σ(z) into that of z. Returns that of the activation's parameters, if it has some.
Tensor TensorNetwork::activate_adjoint(const TensorLayer &layer, Tensor &adjoint) const
{
  std::array<Tensor, 3> of_sigma;
  with_jet_kind(shape,
                [&](const auto kind)
                {
                  auto channels = channels_of(adjoint, kind);
                  of_sigma = compose_adjoint<kind.dim, kind.order>(layer.sigma, channels_of(layer.z, kind),
                                                                   torch::zeros({}, options), channels);
                  adjoint = torch::stack(channels);
                });
  std::vector<Tensor> of_coefficients;
  for (std::size_t k = 0; k < layer.terms.size(); ++k)
    for (const Tensor &part :
         term_adjoint(layer.terms[k], layer.coefficients[2 * k], layer.coefficients[2 * k + 1], layer.z[0], of_sigma))
      of_coefficients.push_back(part);
  return layer.terms.empty() ? Tensor() : torch::cat(of_coefficients, 2).matmul(layer.links);
}

Tensor TensorNetwork::forward(const Tensor &inputs_, const JetShape shape_)
{
  shape = shape_;
  inputs = inputs_;
  std::vector<Tensor> outputs;
  Tensor patches = torch::zeros({}, options);
  for (std::size_t p = 0; p < parts.size(); ++p)
  {
    const Perceptron &perceptron = packed.network.parts[p];
    Tensor jets = inputs.narrow(2, perceptron.first_input, perceptron.n_inputs());
    for (TensorLayer &layer : parts[p])
    {
      layer.input = jets;
      layer.z = jets.matmul(layer.weights);
      layer.z[0].add_(layer.biases);
      jets = &layer == &parts[p].back() ? layer.z : activate(layer);
    }
    if (perceptron.is_patch)
      patches = patches + through_window(perceptron, jets, false);
    else
      outputs.push_back(jets);
  }
  return torch::cat(outputs, 2) + patches;
}

Tensor TensorNetwork::through_window(const Perceptron &patch, Tensor jets, const bool is_adjoint) const
{
  with_jet_kind(shape,
                [&](const auto kind)
                {
                  const auto window = channels_of(inputs.narrow(2, patch.window(), 1), kind);
                  const auto given = channels_of(jets, kind);
                  jets = torch::stack(is_adjoint ? product_adjoint<kind.dim, kind.order>(window, given)
                                                 : product<kind.dim, kind.order>(window, given));
                });
  return jets;
}

Tensor TensorNetwork::backward(const Tensor &adjoints, const bool by_point) const
{
  std::vector<Tensor> columns; // from the last to the first
  const auto serialise_value = [&](const Tensor &part)
  {
    if (part.defined())
      columns.push_back(by_point ? part : part.sum(1, true));
  };
  for (std::size_t p = parts.size(); p-- > 0;)
  {
    const Perceptron &perceptron = packed.network.parts[p];
    Tensor adjoint = adjoints.narrow(3, perceptron.first_output, perceptron.n_outputs());
    if (perceptron.is_patch)
      adjoint = through_window(perceptron, adjoint, true);
    for (auto layer = parts[p].rbegin(); layer != parts[p].rend(); ++layer)
    {
      if (layer != parts[p].rbegin())
      {
        adjoint = adjoint.matmul(std::prev(layer)->weights.t());
        serialise_value(activate_adjoint(*layer, adjoint));
      }
      serialise_value(adjoint[0]);
      columns.push_back(by_point ? torch::einsum("cni,crno->rnio", {layer->input, adjoint}).flatten(2)
                                 : torch::einsum("cni,crno->rio", {layer->input, adjoint}).flatten(1).unsqueeze(1));
    }
  }
  return torch::cat(std::vector(columns.rbegin(), columns.rend()), 2);
}
} // namespace dealpinn
