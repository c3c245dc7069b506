#pragma once

#include "pinn/network/kernels.h"
#include "pinn/network/network.h"

#include <boost/align/aligned_allocator.hpp>

#include <algorithm>

namespace dealpinn
{
template <typename Real>
using AlignedVector = std::vector<Real, boost::alignment::aligned_allocator<Real, 64>>;

/// A perceptron's parameters in the layout of the kernels, with each row padded to whole SIMD packs.
template <typename Real>
class PackedPerceptron
{
public:
  /// A coefficient of an activation, which is `factor` times a parameter of the network.
  struct Link
  {
    std::uint32_t packed;
    std::uint32_t parameter;
    double factor;
  };

  struct PackedLayer
  {
    Layer layer;
    std::size_t input_width, width; ///< padded
    std::size_t weights, biases, coefficients;
    AlignedVector<Real> transposed_weights;
  };

  PackedPerceptron(const Perceptron &perceptron, const Network &network, const Kernels<Real> &kernels);

  /// Takes the values from the parameters of the whole network.
  void load(const double *parameters);

  /// Adds derivatives by the packed values to those by the parameters of the whole network.
  void unpack_gradient(const Real *packed_gradient, double *gradient) const;

  Activation activation;
  Kernels<Real> kernels;
  std::vector<PackedLayer> layers;
  std::vector<Link> links;
  AlignedVector<Real> values;

private:
  template <typename Action>
  void for_each_row(const Action &action) const;
  void link(std::size_t packed, std::size_t parameter, double factor);
  void link_activation(const PackedLayer &packed);
};

/// Carries the values and derivatives of a few points through a perceptron, and adjoints back. One for each thread.
template <typename Real>
class PerceptronTile
{
public:
  PerceptronTile(const PackedPerceptron<Real> &perceptron, std::size_t max_points, unsigned dim);

  /// `inputs` is its first in the network's [point][channel][input], and must stay until the last call of `gradient`.
  void forward(const Real *inputs, std::size_t n_points, unsigned order);

  /// The outputs, and their adjoints for `backward`, of the row point × n_channels + channel.
  const Real *outputs(const std::size_t row) const { return &tapes.back().z[row * perceptron.layers.back().width]; }
  Real *output_adjoints(const std::size_t row) { return &tapes.back().adjoint[row * perceptron.layers.back().width]; }

  /// May follow one `forward` many times.
  void backward();

  /// The derivatives by the packed values, summed over `count` points from `first`.
  void gradient(std::size_t first, std::size_t count, bool accumulate, Real *packed_gradient) const;

private:
  struct Tape
  {
    AlignedVector<Real> z, a, functions, adjoint, coefficient_adjoint;
  };

  ActivationTile<Real> activation_tile(std::size_t layer);
  const Real *inputs_of(const std::size_t layer) const { return layer == 0 ? first_inputs : tapes[layer - 1].a.data(); }

  const PackedPerceptron<Real> &perceptron;
  std::vector<Tape> tapes;
  JetShape shape;
  std::size_t n_points = 0;
  const Real *first_inputs = nullptr;
};
} // namespace dealpinn
