// The build compiles this file once for each DEALPINN_INSTRUCTION_SET, with that set's flags. It must use no inline
// function that other files use too, since the linker could pick this copy for a processor that can't run it.
#include "pinn/network/kernels.h"

#include <xsimd/xsimd.hpp>

namespace dealpinn
{
namespace
{
template <typename Real>
using Pack = xsimd::batch<Real>;

// A block of the product stays in registers: 24 of the 32 that AVX-512 has, 12 of the 16 elsewhere.
constexpr bool has_32_registers = XSIMD_WITH_AVX512F;
constexpr std::size_t n_accumulators = has_32_registers ? 24 : 12;
constexpr std::size_t max_packs = has_32_registers ? 4 : 3;

template <std::size_t n_rows, std::size_t n_packs, typename Real>
void multiply_block(const Product<Real> &product, const std::size_t row, const std::size_t column)
{
  constexpr std::size_t n_lanes = Pack<Real>::size;
  const Real *a = product.a + row * product.a_row_stride;
  const Real *b = product.b + column;
  Real *const c = product.c + row * product.c_stride + column;
  const Product<Real> sizes = product;

  std::array<std::array<Pack<Real>, n_packs>, n_rows> sums;
#pragma GCC unroll 24
  for (std::size_t i = 0; i < n_rows * n_packs; ++i)
    sums[i / n_packs][i % n_packs] =
        sizes.accumulate ? Pack<Real>::load_unaligned(c + i / n_packs * sizes.c_stride + i % n_packs * n_lanes)
                         : Pack<Real>(Real(0));
  for (std::size_t k = 0; k < sizes.k; ++k, a += sizes.a_column_stride, b += sizes.b_stride)
  {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < n_rows; ++i)
    {
      const Pack<Real> factor(a[i * sizes.a_row_stride]);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < n_packs; ++j)
        sums[i][j] += factor * Pack<Real>::load_unaligned(b + j * n_lanes);
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < n_rows * n_packs; ++i)
    sums[i / n_packs][i % n_packs].store_unaligned(c + i / n_packs * sizes.c_stride + i % n_packs * n_lanes);
}

template <std::size_t n_packs,
          std::size_t n_rows = (n_accumulators / n_packs > 8 ? 8 : n_accumulators / n_packs),
          typename Real>
void multiply_rows(const Product<Real> &product, std::size_t row, const std::size_t column)
{
  for (; row + n_rows <= product.m; row += n_rows)
    multiply_block<n_rows, n_packs>(product, row, column);
  if constexpr (n_rows > 1)
    multiply_rows<n_packs, (n_rows > 4 ? 4 : n_rows / 2)>(product, row, column);
}

template <std::size_t n_packs, typename Real>
void multiply_columns(const Product<Real> &product, std::size_t column)
{
  constexpr std::size_t n_lanes = Pack<Real>::size;
  // One pack alone is slow, so a wide block does not leave one behind.
  for (; column + n_packs * n_lanes <= product.n && (n_packs < 3 || column + (n_packs + 1) * n_lanes != product.n);
       column += n_packs * n_lanes)
    multiply_rows<n_packs>(product, 0, column);
  if constexpr (n_packs > 1)
    multiply_columns<n_packs - 1>(product, column);
}

template <typename Real>
void multiply(const Product<Real> &product)
{
  multiply_columns<max_packs>(product, 0);
}

/// One pack of neurons at one point of a tile.
template <typename Real, unsigned dim, unsigned order>
struct Neurons
{
  using Value = Pack<Real>;
  static constexpr std::size_t n_channels = JetShape{dim, order}.n_channels();

  const ActivationTile<Real> &tile;
  std::size_t point;
  std::size_t first;

  /// The position in z of a channel.
  std::size_t at(const std::size_t channel) const { return (point * n_channels + channel) * tile.width + first; }

  /// The position on the tape, and in the coefficients' adjoint, of one of a term's two numbers.
  std::size_t at(const std::size_t term, const std::size_t which) const
  {
    return ((point * tile.n_terms + term) * 2 + which) * tile.width + first;
  }

  Value coefficient(const std::size_t term, const std::size_t which) const
  {
    return Value::load_unaligned(tile.coefficients + (2 * term + which) * tile.width + first);
  }

  Jet<Value, dim, order> load(const Real *data) const
  {
    Jet<Value, dim, order> jet;
    for (std::size_t c = 0; c < n_channels; ++c)
      jet[c] = Value::load_unaligned(data + at(c));
    return jet;
  }

  void store(const Jet<Value, dim, order> &jet, Real *data) const
  {
    for (std::size_t c = 0; c < n_channels; ++c)
      jet[c].store_unaligned(data + at(c));
  }

  /// The derivatives of f_k, from the tape.
  Derivatives<Value> term_derivatives(const unsigned term) const
  {
    const Value f = Value::load_unaligned(tile.tape + at(term, 0));
    if (term == 0 || !tile.sines)
      return tanh_derivatives(f, Value(Real(1)));
    return sine_derivatives(f, Value::load_unaligned(tile.tape + at(term, 1)));
  }

  /// The derivatives of σ, from the tape.
  Derivatives<Value> derivatives() const
  {
    if (tile.n_terms == 0)
      return tanh_derivatives(Value::load_unaligned(tile.a + at(0)), Value(Real(1)));
    const Value zero(Real(0));
    Derivatives<Value> sum{zero, zero, zero, zero};
    for (unsigned term = 0; term < tile.n_terms; ++term)
      add_term(term_derivatives(term), coefficient(term, 0), coefficient(term, 1), sum);
    return sum;
  }

  void forward() const
  {
    const Jet<Value, dim, order> z = load(tile.z);
    if (tile.n_terms == 0)
      xsimd::tanh(z[0]).store_unaligned(tile.a + at(0));
    for (unsigned term = 0; term < tile.n_terms; ++term)
      if (term > 0 && tile.sines)
      {
        const auto [sine, cosine] = xsimd::sincos(coefficient(term, 1) * z[0]);
        sine.store_unaligned(tile.tape + at(term, 0));
        cosine.store_unaligned(tile.tape + at(term, 1));
      }
      else
        xsimd::tanh(coefficient(term, 1) * z[0]).store_unaligned(tile.tape + at(term, 0));
    store(compose<dim, order>(derivatives(), z), tile.a);
  }

  void backward(Real *adjoints, Real *coefficient_adjoints) const
  {
    const Jet<Value, dim, order> z = load(tile.z);
    Jet<Value, dim, order> adjoint = load(adjoints);
    const std::array<Value, 3> of_sigma = compose_adjoint<dim, order>(derivatives(), z, Value(Real(0)), adjoint);
    store(adjoint, adjoints);

    for (unsigned term = 0; term < tile.n_terms; ++term)
    {
      const auto [of_alpha, of_omega] =
          term_adjoint(term_derivatives(term), coefficient(term, 0), coefficient(term, 1), z[0], of_sigma);
      of_alpha.store_unaligned(coefficient_adjoints + at(term, 0));
      of_omega.store_unaligned(coefficient_adjoints + at(term, 1));
    }
  }
};

template <unsigned dim, unsigned order, typename Real, typename Action>
[[gnu::flatten]] void visit_neurons(const ActivationTile<Real> given, const Action action)
{
  for (std::size_t point = 0; point < given.n_points; ++point)
    for (std::size_t first = 0; first < given.width; first += Pack<Real>::size)
      action(Neurons<Real, dim, order>{given, point, first});
}

template <typename Real, typename Action>
void for_all_neurons(const ActivationTile<Real> &tile, const Action &action)
{
  with_jet_kind(tile.shape, [&](const auto kind) { visit_neurons<kind.dim, kind.order>(tile, action); });
}

template <typename Real>
void activate(const ActivationTile<Real> &tile)
{
  for_all_neurons(tile, [](const auto &neurons) { neurons.forward(); });
}

template <typename Real>
void activate_adjoint(const ActivationTile<Real> &tile, Real *adjoint, Real *coefficient_adjoint)
{
  for_all_neurons(tile, [=](const auto &neurons) { neurons.backward(adjoint, coefficient_adjoint); });
}
} // namespace

template <typename Real, InstructionSet set>
Kernels<Real> kernels_for()
{
  return {xsimd::default_arch::name(), Pack<Real>::size, multiply<Real>, activate<Real>, activate_adjoint<Real>};
}

template Kernels<float> kernels_for<float, InstructionSet::DEALPINN_INSTRUCTION_SET>();
template Kernels<double> kernels_for<double, InstructionSet::DEALPINN_INSTRUCTION_SET>();
} // namespace dealpinn
