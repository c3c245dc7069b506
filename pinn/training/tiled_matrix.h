#pragma once

#include "pinn/network/fused_perceptron.h"
#include "pinn/training/normal_matrix.h"

namespace dealpinn
{
/// The upper triangle in panels of columns. Panel j holds the rows down to the diagonal, one after the other, so that
/// the product kernel streams through it. OpenBLAS's own threads would fight OpenMP's for the cores.
class TiledMatrix : public NormalMatrix
{
public:
  static constexpr std::size_t width = 48; ///< of a panel and a tile; whole SIMD packs of any kind

  explicit TiledMatrix(std::size_t size);

  /// The row-major tile in the i-th block of rows of panel j, for i ≤ j.
  double *tile(const std::size_t i, const std::size_t j) { return &values[offset(i, j)]; }

  void scale(double by) override;
  void sum_over(const Ranks &ranks) override { ranks.sum(values.data(), values.size()); }
  Vector diagonal() const override;
  Vector entries() const override;
  void set_entries(const Vector &dense) override;
  bool factorise(const Vector &shifts) override;
  Vector solve(Vector x) const override;

  const std::size_t size;
  const std::size_t n_panels = (size + width - 1) / width;

private:
  static std::size_t offset(const std::size_t i, const std::size_t j) { return (j * (j + 1) / 2 + i) * width * width; }
  static std::size_t position(const std::size_t row, const std::size_t column)
  {
    return offset(0, column / width) + row * width + column % width;
  }

  void take_remainder(std::size_t i, std::size_t j, double *remainder) const;

  AlignedVector<double> values;
  AlignedVector<double> factor; ///< U of UᵀU, but with the inverse of each tile on the diagonal
};

/// Sets a tile to AᵀB, or adds that, for the first rows of two panels.
void multiply_panels(const double *a, const double *b, std::size_t n_rows, double *tile, bool accumulate);
} // namespace dealpinn
