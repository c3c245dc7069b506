#pragma once

#include "pinn/network/fused_perceptron.h"

namespace dealpinn
{
/// The number of points that go through a network together, so that their tapes stay in the cache.
inline constexpr std::size_t points_per_tile = 8;

/// All perceptrons of a network, ready for the kernels.
template <typename Real>
struct PackedNetwork
{
  explicit PackedNetwork(Network network_, const Kernels<Real> &kernels = available_kernels<Real>().front())
      : network(std::move(network_))
  {
    for (const Perceptron &part : network.parts)
      parts.emplace_back(part, network, kernels);
  }

  void load(const double *parameters)
  {
    for (PackedPerceptron<Real> &part : parts)
      part.load(parameters);
  }

  const Network network;
  std::vector<PackedPerceptron<Real>> parts;
};

/// A tile of points in a whole network. Jets are [point][channel][output], in double whatever `Real` is.
template <typename Real>
class NetworkTile
{
public:
  NetworkTile(const PackedNetwork<Real> &packed, const unsigned dim)
      : network(packed.network), shape{dim, 2}, jets(points_per_tile * shape.n_channels() * network.n_outputs())
  {
    for (const PackedPerceptron<Real> &part : packed.parts)
      parts.emplace_back(part, points_per_tile, dim);
  }

  /// The jets of the outputs, which stay until the next call.
  const double *forward(const Real *inputs_, const std::size_t n_points_, const unsigned order)
  {
    inputs = inputs_;
    n_points = n_points_;
    shape.order = order;
    for (std::size_t i = 0; i < parts.size(); ++i)
    {
      const Perceptron &perceptron = network.parts[i];
      if (!is_awake(perceptron))
        continue;
      parts[i].forward(inputs + perceptron.first_input, n_points, order);
      if (perceptron.is_patch)
        with_jet_kind(shape, [&](const auto kind) { add_patch(i, kind); });
      else
        for (std::size_t row = 0; row < n_points * shape.n_channels(); ++row)
          std::copy_n(parts[i].outputs(row), perceptron.n_outputs(),
                      &jets[row * network.n_outputs() + perceptron.first_output]);
    }
    return jets.data();
  }

  /// Takes adjoints of the jets, `stride` apart from point to point, back through one perceptron. If they are all
  /// zero there, it does nothing and returns false.
  bool backward(const std::size_t part, const double *adjoints, const std::size_t stride)
  {
    const unsigned n_outputs = network.n_outputs();
    const Perceptron &perceptron = network.parts[part];
    if (!is_awake(perceptron))
      return false;
    bool is_used = false;
    for (std::size_t point = 0; point < n_points; ++point)
      for (std::size_t channel = 0; channel < shape.n_channels(); ++channel)
      {
        const double *given = adjoints + point * stride + channel * n_outputs + perceptron.first_output;
        Real *seeds = parts[part].output_adjoints(point * shape.n_channels() + channel);
        for (unsigned output = 0; output < perceptron.n_outputs(); ++output)
        {
          seeds[output] = static_cast<Real>(given[output]);
          is_used |= given[output] != 0;
        }
      }
    if (perceptron.is_patch)
      with_jet_kind(shape, [&](const auto kind) { pass_window(part, kind); });
    if (is_used)
      parts[part].backward();
    return is_used;
  }

  const PerceptronTile<Real> &operator[](const std::size_t part) const { return parts[part]; }

private:
  Real window(const Perceptron &patch, const std::size_t row) const
  {
    return inputs[row * network.n_inputs() + patch.window()];
  }

  bool is_awake(const Perceptron &perceptron) const
  {
    bool has_effect = !perceptron.is_patch;
    for (std::size_t point = 0; point < n_points && !has_effect; ++point)
      has_effect = window(perceptron, point * shape.n_channels()) != 0;
    return has_effect;
  }

  /// Calls `action(first row, output, the window's jet, the jet of that output in `rows(row)`)` for each point.
  template <unsigned dim, unsigned order, typename Rows, typename Action>
  void for_each_jet(const Perceptron &patch, const Rows &rows, const Action &action) const
  {
    Jet<Real, dim, order> factor;
    Jet<Real, dim, order> jet;
    for (std::size_t first = 0; first < n_points * jet.size(); first += jet.size())
      for (unsigned output = 0; output < patch.n_outputs(); ++output)
      {
        for (std::size_t c = 0; c < jet.size(); ++c)
        {
          factor[c] = window(patch, first + c);
          jet[c] = rows(first + c)[output];
        }
        action(first, output, factor, jet);
      }
  }

  template <unsigned dim, unsigned order>
  void add_patch(const std::size_t part, JetKind<dim, order> /*kind*/)
  {
    for_each_jet<dim, order>(
        network.parts[part], [&](const std::size_t row) { return parts[part].outputs(row); },
        [&](std::size_t row, const unsigned output, const auto &factor, const auto &own)
        {
          for (const Real value : product<dim, order>(factor, own))
            jets[row++ * network.n_outputs() + output] += value;
        });
  }

  /// Turns a patch's seeds from the adjoints of the network's outputs into those of its own.
  template <unsigned dim, unsigned order>
  void pass_window(const std::size_t part, JetKind<dim, order> /*kind*/)
  {
    const auto seeds = [&](const std::size_t row) { return parts[part].output_adjoints(row); };
    for_each_jet<dim, order>(network.parts[part], seeds,
                             [&](std::size_t row, const unsigned output, const auto &factor, const auto &given)
                             {
                               for (const Real value : product_adjoint<dim, order>(factor, given))
                                 seeds(row++)[output] = value;
                             });
  }

  const Network &network;
  const Real *inputs = nullptr;
  JetShape shape;
  std::vector<double> jets;
  std::vector<PerceptronTile<Real>> parts;
  std::size_t n_points = 0;
};
} // namespace dealpinn
