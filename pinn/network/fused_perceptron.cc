#include "pinn/network/fused_perceptron.h"

namespace dealpinn
{
template <typename Real>
PackedPerceptron<Real>::PackedPerceptron(const Perceptron &perceptron,
                                         const Network &network,
                                         const Kernels<Real> &kernels_)
    : activation(network.activation), kernels(kernels_)
{
  for (const Layer &layer : perceptron.layers)
  {
    const std::size_t input_width = layers.empty() ? network.n_inputs() : layers.back().width;
    const std::size_t width = kernels.padded(layer.n_outputs);
    const std::size_t biases = values.size() + layer.n_inputs * width;
    const PackedLayer packed{layer,
                             input_width,
                             width,
                             values.size(),
                             biases,
                             biases + width,
                             AlignedVector<Real>(layer.n_outputs * input_width)};
    values.resize(packed.coefficients + (layer.is_hidden ? 2 * width * activation.n_terms() : 0));
    if (layer.is_hidden)
      link_activation(packed);
    layers.push_back(packed);
  }
}

template <typename Real>
void PackedPerceptron<Real>::link(const std::size_t packed, const std::size_t parameter, const double factor)
{
  links.push_back({static_cast<std::uint32_t>(packed), static_cast<std::uint32_t>(parameter), factor});
}

template <typename Real>
void PackedPerceptron<Real>::link_activation(const PackedLayer &packed)
{
  const std::size_t first = packed.layer.first_activation_parameter();
  const double scale = activation.scale_factor;
  for (std::size_t term = 0; term < activation.n_terms(); ++term)
    for (std::size_t neuron = 0; neuron < packed.layer.n_outputs; ++neuron)
    {
      const std::size_t alpha = packed.coefficients + 2 * term * packed.width + neuron;
      const std::size_t omega = alpha + packed.width;
      const bool is_sine = activation.kind == ActivationKind::rowdy && term > 0;
      if (activation.is_locally_adaptive())
      {
        values[alpha] = 1;
        link(omega, first + (activation.kind == ActivationKind::neuron_adaptive ? neuron : 0), scale);
      }
      else
      {
        link(alpha, first + 2 * term, is_sine ? scale : 1);
        link(omega, first + 2 * term + 1, is_sine ? static_cast<double>(term) * scale : 1);
      }
    }
}

/// Calls `action(position among the packed values, among the parameters, length)` for each row of weights. The biases
/// follow the weights like those of one more input.
template <typename Real>
template <typename Action>
void PackedPerceptron<Real>::for_each_row(const Action &action) const
{
  for (const PackedLayer &packed : layers)
    for (std::size_t input = 0; input <= packed.layer.n_inputs; ++input)
      action(packed.weights + input * packed.width, packed.layer.first_weight + input * packed.layer.n_outputs,
             packed.layer.n_outputs);
}

template <typename Real>
void PackedPerceptron<Real>::load(const double *parameters)
{
  for_each_row([&](const std::size_t packed, const std::size_t first, const std::size_t length)
               { std::copy_n(parameters + first, length, &values[packed]); });
  for (const Link &entry : links)
    values[entry.packed] = static_cast<Real>(entry.factor * parameters[entry.parameter]);
  for (PackedLayer &packed : layers)
    for (std::size_t input = 0; input < packed.layer.n_inputs; ++input)
      for (std::size_t output = 0; output < packed.layer.n_outputs; ++output)
        packed.transposed_weights[output * packed.input_width + input] =
            values[packed.weights + input * packed.width + output];
}

template <typename Real>
void PackedPerceptron<Real>::unpack_gradient(const Real *packed_gradient, double *gradient) const
{
  for_each_row(
      [&](const std::size_t packed, const std::size_t first, const std::size_t length)
      {
#pragma omp simd
        for (std::size_t k = 0; k < length; ++k)
          gradient[first + k] += packed_gradient[packed + k];
      });
  for (const Link &entry : links)
    gradient[entry.parameter] += entry.factor * packed_gradient[entry.packed];
}

template <typename Real>
PerceptronTile<Real>::PerceptronTile(const PackedPerceptron<Real> &perceptron_,
                                     const std::size_t max_points,
                                     const unsigned dim)
    : perceptron(perceptron_), shape{dim, 2}
{
  for (const auto &layer : perceptron.layers)
  {
    const AlignedVector<Real> jets(max_points * shape.n_channels() * layer.width);
    const AlignedVector<Real> terms(max_points * 2 * perceptron.activation.n_terms() * layer.width);
    tapes.push_back({jets, jets, terms, jets, terms});
  }
}

template <typename Real>
ActivationTile<Real> PerceptronTile<Real>::activation_tile(const std::size_t layer)
{
  const Activation &activation = perceptron.activation;
  return {shape,
          n_points,
          perceptron.layers[layer].width,
          activation.n_terms(),
          activation.kind == ActivationKind::rowdy,
          &perceptron.values[perceptron.layers[layer].coefficients],
          tapes[layer].z.data(),
          tapes[layer].a.data(),
          tapes[layer].functions.data()};
}

template <typename Real>
void PerceptronTile<Real>::forward(const Real *inputs, const std::size_t n_points_, const unsigned order)
{
  first_inputs = inputs;
  n_points = n_points_;
  shape.order = order;
  for (std::size_t l = 0; l < tapes.size(); ++l)
  {
    const auto &packed = perceptron.layers[l];
    Real *const z = tapes[l].z.data();
    perceptron.kernels.multiply({n_points * shape.n_channels(), packed.width, packed.layer.n_inputs, inputs_of(l),
                                 packed.input_width, 1, &perceptron.values[packed.weights], packed.width, z,
                                 packed.width, false});
    const Real one = 1;
    perceptron.kernels.multiply({n_points, packed.width, 1, &one, 0, 0, &perceptron.values[packed.biases], 0, z,
                                 shape.n_channels() * packed.width, true});
    if (packed.layer.is_hidden)
      perceptron.kernels.activate(activation_tile(l));
  }
}

template <typename Real>
void PerceptronTile<Real>::backward()
{
  for (std::size_t l = tapes.size() - 1; l > 0; --l)
  {
    const auto &packed = perceptron.layers[l];
    Tape &before = tapes[l - 1];
    perceptron.kernels.multiply({n_points * shape.n_channels(), packed.input_width, packed.layer.n_outputs,
                                 tapes[l].adjoint.data(), packed.width, 1, packed.transposed_weights.data(),
                                 packed.input_width, before.adjoint.data(), packed.input_width, false});
    perceptron.kernels.activate_adjoint(activation_tile(l - 1), before.adjoint.data(),
                                        before.coefficient_adjoint.data());
  }
}

template <typename Real>
void PerceptronTile<Real>::gradient(const std::size_t first,
                                    const std::size_t count,
                                    const bool accumulate,
                                    Real *packed_gradient) const
{
  const std::size_t n_channels = shape.n_channels();
  const auto sum_rows = [&](const Real *rows, const std::size_t length, const std::size_t stride, Real *sum)
  {
    const Real one = 1;
    perceptron.kernels.multiply({1, length, count, &one, 0, 0, rows + first * stride, stride, sum, 0, accumulate});
  };
  for (std::size_t l = 0; l < tapes.size(); ++l)
  {
    const auto &packed = perceptron.layers[l];
    perceptron.kernels.multiply({packed.layer.n_inputs, packed.width, count * n_channels,
                                 inputs_of(l) + first * n_channels * packed.input_width, 1, packed.input_width,
                                 &tapes[l].adjoint[first * n_channels * packed.width], packed.width,
                                 packed_gradient + packed.weights, packed.width, accumulate});
    sum_rows(tapes[l].adjoint.data(), packed.width, n_channels * packed.width, packed_gradient + packed.biases);
    const std::size_t n_coefficients = 2 * packed.width * perceptron.activation.n_terms();
    if (packed.layer.is_hidden && n_coefficients > 0)
      sum_rows(tapes[l].coefficient_adjoint.data(), n_coefficients, n_coefficients,
               packed_gradient + packed.coefficients);
  }
}

template class PackedPerceptron<float>;
template class PackedPerceptron<double>;
template class PerceptronTile<float>;
template class PerceptronTile<double>;
} // namespace dealpinn
