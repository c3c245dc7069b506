#pragma once

#include "pinn/network/jets.h"

#include <cstddef>
#include <vector>

// The inner loops of the networks, compiled once for each instruction set. Rows of neurons lie along the vector lanes,
// so their length is a multiple of `n_lanes`.
namespace dealpinn
{
/// C (m × n) = A (m × k) B (k × n), or += if `accumulate`. B and C are row-major. A has any strides.
template <typename Real>
struct Product
{
  std::size_t m, n, k;
  const Real *a;
  std::size_t a_row_stride, a_column_stride;
  const Real *b;
  std::size_t b_stride;
  Real *c;
  std::size_t c_stride;
  bool accumulate;
};

/// A layer's activation, σ(z) = Σ_k α_k f_k(ω_k z), on a tile of points. With no terms it is plain tanh.
template <typename Real>
struct ActivationTile
{
  JetShape shape;
  std::size_t n_points, width;
  unsigned n_terms;
  bool sines;               ///< f_k is sin for k > 0, and otherwise tanh
  const Real *coefficients; ///< [term][α, ω][neuron]
  const Real *z;            ///< [point][channel][neuron]
  Real *a;                  ///< σ(z), like z
  Real *tape;               ///< [point][term][f, f'][neuron], kept for the adjoint
};

template <typename Real>
struct Kernels
{
  const char *name;
  std::size_t n_lanes;
  void (*multiply)(const Product<Real> &product);
  void (*activate)(const ActivationTile<Real> &tile);

  /// Turns `adjoint` from that of a into that of z, and writes that of the coefficients for each point.
  void (*activate_adjoint)(const ActivationTile<Real> &tile, Real *adjoint, Real *coefficient_adjoint);

  std::size_t padded(const std::size_t n) const { return (n + n_lanes - 1) / n_lanes * n_lanes; }
};

enum class InstructionSet
{
  baseline,
  avx2,
  avx512
};

template <typename Real, InstructionSet set>
Kernels<Real> kernels_for();

/// The kernels that this processor can run, the fastest first.
template <typename Real>
const std::vector<Kernels<Real>> &available_kernels();
} // namespace dealpinn
