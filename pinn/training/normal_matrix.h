#pragma once

#include "pinn/training/residual_block.h"

namespace dealpinn
{
/// The symmetric matrix JᵀJ of a least-squares problem, and its Cholesky factor, wherever they are kept.
class NormalMatrix
{
public:
  using Vector = std::vector<double>;

  virtual ~NormalMatrix() = default;

  virtual void scale(double factor) = 0;
  virtual void sum_over(const Ranks &ranks) = 0;

  virtual Vector diagonal() const = 0;

  /// Row-major and square. Only the upper triangle counts.
  virtual Vector entries() const = 0;
  virtual void set_entries(const Vector &entries) = 0;

  /// Factorises the matrix plus `shifts` on its diagonal. Returns false if that is not positive definite.
  virtual bool factorise(const Vector &shifts) = 0;

  /// With the last factor.
  virtual Vector solve(Vector right_hand_side) const = 0;
};
} // namespace dealpinn
