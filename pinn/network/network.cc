#include "pinn/network/network.h"

#include "fe_reference/base/random.h"

#include <cmath>

namespace dealpinn
{
namespace
{
void append_weights(const Layer &layer,
                    const Initialisation initialisation,
                    const double output_size,
                    Random &random,
                    std::vector<double> &parameters)
{
  const bool is_glorot = initialisation == Initialisation::glorot;
  const double deviation = is_glorot ? std::sqrt(2.0 / (layer.n_inputs + layer.n_outputs))
                                     : (layer.is_hidden ? 1 : output_size) / std::sqrt(layer.n_inputs);
  while (parameters.size() < layer.first_bias())
    parameters.push_back(deviation * random.normal());
  while (parameters.size() < layer.first_activation_parameter())
    parameters.push_back(layer.is_hidden && !is_glorot ? 0.3 * random.normal() : 0);
}
} // namespace

unsigned Activation::n_terms() const
{
  if (kind == ActivationKind::tanh)
    return 0;
  return is_locally_adaptive() ? 1 : n_kronecker_terms;
}

std::size_t Activation::n_parameters(const unsigned width) const
{
  if (is_locally_adaptive())
    return kind == ActivationKind::neuron_adaptive ? width : 1;
  return std::size_t{2} * n_terms();
}

Network::Network(const std::vector<std::vector<unsigned>> &layer_sizes,
                 const Activation &activation_,
                 const std::size_t n_patches)
    : activation(activation_)
{
  for (const std::vector<unsigned> &sizes : layer_sizes)
  {
    const std::size_t first = parts.empty() ? 0 : n_parameters();
    const bool is_patch = parts.size() + n_patches >= layer_sizes.size();
    Perceptron part{{}, is_patch ? n_inputs() : 0, parts.empty() || is_patch ? 0 : n_outputs(), first, first, is_patch};
    for (std::size_t l = 1; l < sizes.size(); ++l)
    {
      const Layer layer{sizes[l - 1], sizes[l], l + 1 < sizes.size(), part.end_parameter};
      part.layers.push_back(layer);
      part.end_parameter =
          layer.first_activation_parameter() + (layer.is_hidden ? activation.n_parameters(sizes[l]) : 0);
    }
    parts.push_back(part);
  }
}

std::vector<std::vector<unsigned>> Network::layer_sizes() const
{
  std::vector<std::vector<unsigned>> sizes;
  for (const Perceptron &part : parts)
  {
    sizes.push_back({part.n_inputs()});
    for (const Layer &layer : part.layers)
      sizes.back().push_back(layer.n_outputs);
  }
  return sizes;
}

std::size_t Network::n_patches() const
{
  return std::count_if(parts.begin(), parts.end(), [](const Perceptron &part) { return part.is_patch; });
}

std::vector<double> Network::initial_parameters(const Initialisation initialisation, const std::uint32_t seed) const
{
  Random random(seed, Stream::weights);
  std::vector<double> parameters;
  for (const Perceptron &part : parts)
    for (const Layer &layer : part.layers)
    {
      append_weights(layer, initialisation, part.is_patch ? 1e-3 : 0.1, random, parameters);
      if (layer.is_hidden)
        parameters.insert(parameters.end(), activation.n_parameters(layer.n_outputs),
                          activation.is_locally_adaptive() ? 1 / activation.scale_factor : 1);
    }
  return parameters;
}

double Network::slope_recovery(const double *parameters, double *gradient) const
{
  if (!activation.is_locally_adaptive())
    return 0;
  std::vector<std::pair<std::size_t, double>> growth; // d(sum) / d(slope) for each slope
  double sum = 0;
  double n_layers = 0;
  for (const Perceptron &part : parts)
    for (const Layer &layer : part.layers)
      if (layer.is_hidden)
      {
        const std::size_t first = layer.first_activation_parameter();
        const std::size_t count = activation.n_parameters(layer.n_outputs);
        const double term =
            std::exp(std::accumulate(parameters + first, parameters + first + count, 0.0) / static_cast<double>(count));
        for (std::size_t i = first; i < first + count; ++i)
          growth.emplace_back(i, term / static_cast<double>(count));
        sum += term;
        ++n_layers;
      }
  if (gradient != nullptr)
    for (const auto &[i, rate] : growth)
      gradient[i] = -n_layers * rate / (sum * sum);
  return n_layers / sum;
}
} // namespace dealpinn
