#pragma once

#include "pinn/training/tiled_matrix.h"

namespace dealpinn
{
/// A few rows of a Jacobian J, in panels of columns, from which JᵀJ is added up. J is never held whole. Panels that no
/// row touches cost nothing, so residuals that see only one perceptron are cheap.
class JacobianRows
{
public:
  static constexpr std::size_t max_rows = 128; ///< so that a panel fits the first cache

  explicit JacobianRows(std::size_t n_columns);

  /// Stores one whole row. Threads may store different rows at once.
  void set_row(std::size_t row, const double *values);

  /// Adds the product of the first `n_rows` rows with themselves.
  void add_gram(std::size_t n_rows, TiledMatrix &matrix) const;

private:
  std::size_t n_columns;
  AlignedVector<double> panels; ///< [panel][row][column]
};
} // namespace dealpinn
