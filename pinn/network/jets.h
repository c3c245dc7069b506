#pragma once

#include <array>

// A jet is a value with its derivatives in space, stored as channels: the value, the first derivatives, then the
// second ones by (0, 0), (0, 1), ..., (1, 1), .... The formulas here serve doubles, SIMD packs and tensors alike.
namespace dealpinn
{
struct JetShape
{
  unsigned dim;
  unsigned order; ///< of the highest derivative, 0 to 2

  constexpr unsigned n_channels() const { return 1 + (order >= 1 ? dim : 0) + (order >= 2 ? dim * (dim + 1) / 2 : 0); }
  static constexpr unsigned channel(const unsigned i) { return 1 + i; }

  constexpr unsigned channel(const unsigned i, const unsigned j) const
  {
    const unsigned low = i < j ? i : j;
    return 1 + dim + low * (2 * dim - low - 1) / 2 + (i + j - low);
  }
};

inline constexpr unsigned max_channels = JetShape{3, 2}.n_channels();

template <typename Value, unsigned dim, unsigned order>
using Jet = std::array<Value, JetShape{dim, order}.n_channels()>;

/// A JetShape that is known to the compiler.
template <unsigned dim_, unsigned order_>
struct JetKind
{
  static constexpr unsigned dim = dim_;
  static constexpr unsigned order = order_;
};

/// Calls `action` with the JetKind of a shape.
template <typename Action>
void with_jet_kind(const JetShape shape, const Action &action)
{
  if (shape.order == 0)
    action(JetKind<2, 0>());
  else if (shape.dim == 1)
    shape.order == 1 ? action(JetKind<1, 1>()) : action(JetKind<1, 2>());
  else if (shape.dim == 2)
    shape.order == 1 ? action(JetKind<2, 1>()) : action(JetKind<2, 2>());
  else
    shape.order == 1 ? action(JetKind<3, 1>()) : action(JetKind<3, 2>());
}

/// A function of one variable and its first three derivatives, at one argument.
template <typename Value>
using Derivatives = std::array<Value, 4>;

/// The jet of f(z), by the chain rule.
template <unsigned dim, unsigned order, typename Value>
[[gnu::always_inline]] inline Jet<Value, dim, order> compose(const Derivatives<Value> &f,
                                                             const Jet<Value, dim, order> &z)
{
  constexpr JetShape shape{dim, order};
  Jet<Value, dim, order> a;
  a[0] = f[0];
  for (unsigned c = 1; c < shape.n_channels(); ++c)
    a[c] = f[1] * z[c];
  if constexpr (order == 2)
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = i; j < dim; ++j)
        a[shape.channel(i, j)] = a[shape.channel(i, j)] + f[2] * z[1 + i] * z[1 + j];
  return a;
}

/// The adjoint of `compose`. Turns `adjoint` from that of f(z) into that of z, and returns those of f, f' and f''.
template <unsigned dim, unsigned order, typename Value>
[[gnu::always_inline]] inline std::array<Value, 3> compose_adjoint(const Derivatives<Value> &f,
                                                                   const Jet<Value, dim, order> &z,
                                                                   const Value &zero,
                                                                   Jet<Value, dim, order> &adjoint)
{
  constexpr JetShape shape{dim, order};
  const Jet<Value, dim, order> given = adjoint;
  std::array<Value, 3> of_f{given[0], zero, zero};
  for (unsigned c = 1; c < shape.n_channels(); ++c)
  {
    of_f[1] = of_f[1] + given[c] * z[c];
    adjoint[c] = given[c] * f[1];
  }
  if constexpr (order == 2)
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = i; j < dim; ++j)
      {
        const Value &second = given[shape.channel(i, j)];
        of_f[2] = of_f[2] + second * z[1 + i] * z[1 + j];
        adjoint[1 + i] = adjoint[1 + i] + second * f[2] * z[1 + j];
        adjoint[1 + j] = adjoint[1 + j] + second * f[2] * z[1 + i];
      }
  adjoint[0] = of_f[0] * f[1] + of_f[1] * f[2] + of_f[2] * f[3];
  return of_f;
}

/// The jet of a product, by Leibniz's rule.
template <unsigned dim, unsigned order, typename Value>
Jet<Value, dim, order> product(const Jet<Value, dim, order> &a, const Jet<Value, dim, order> &b)
{
  constexpr JetShape shape{dim, order};
  Jet<Value, dim, order> result;
  result[0] = a[0] * b[0];
  for (unsigned c = 1; c < shape.n_channels(); ++c)
    result[c] = a[0] * b[c] + a[c] * b[0];
  if constexpr (order == 2)
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = i; j < dim; ++j)
        result[shape.channel(i, j)] = result[shape.channel(i, j)] + a[1 + i] * b[1 + j] + a[1 + j] * b[1 + i];
  return result;
}

/// The adjoint of b, from that of the `product` of a and b.
template <unsigned dim, unsigned order, typename Value>
Jet<Value, dim, order> product_adjoint(const Jet<Value, dim, order> &a, const Jet<Value, dim, order> &adjoint)
{
  constexpr JetShape shape{dim, order};
  Jet<Value, dim, order> result;
  result[0] = a[0] * adjoint[0];
  for (unsigned c = 1; c < shape.n_channels(); ++c)
  {
    result[c] = a[0] * adjoint[c];
    result[0] = result[0] + a[c] * adjoint[c];
  }
  if constexpr (order == 2)
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = i; j < dim; ++j)
      {
        result[1 + i] = result[1 + i] + a[1 + j] * adjoint[shape.channel(i, j)];
        result[1 + j] = result[1 + j] + a[1 + i] * adjoint[shape.channel(i, j)];
      }
  return result;
}

/// The derivatives of tanh from its value.
template <typename Value>
[[gnu::always_inline]] inline Derivatives<Value> tanh_derivatives(const Value &tanh, const Value &one)
{
  const Value square = tanh * tanh;
  const Value first = one - square;
  const Value minus_twice_first = -(first + first);
  return {tanh, first, minus_twice_first * tanh, minus_twice_first * (first - square - square)};
}

template <typename Value>
[[gnu::always_inline]] inline Derivatives<Value> sine_derivatives(const Value &sine, const Value &cosine)
{
  return {sine, cosine, -sine, -cosine};
}

/// Adds a term α f(ω z) of an activation. Its m-th derivative is α ω^m f^(m)(ω z).
template <typename Value>
[[gnu::always_inline]] inline void
add_term(const Derivatives<Value> &f, Value alpha, const Value &omega, Derivatives<Value> &sum)
{
  for (unsigned m = 0; m < 4; ++m, alpha = alpha * omega)
    sum[m] = sum[m] + alpha * f[m];
}

/// The adjoints of that term's α and ω, from those of the activation and its first two derivatives.
template <typename Value>
[[gnu::always_inline]] inline std::array<Value, 2> term_adjoint(const Derivatives<Value> &f,
                                                                const Value &alpha,
                                                                const Value &omega,
                                                                const Value &z,
                                                                const std::array<Value, 3> &of_sigma)
{
  const Value of_argument = of_sigma[0] * f[1] + omega * (of_sigma[1] * f[2] + omega * of_sigma[2] * f[3]);
  return {of_sigma[0] * f[0] + omega * (of_sigma[1] * f[1] + omega * of_sigma[2] * f[2]),
          alpha * (z * of_argument + of_sigma[1] * f[1] + (omega + omega) * of_sigma[2] * f[2])};
}
} // namespace dealpinn
