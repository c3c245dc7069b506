#include "pinn/training/tiled_matrix.h"

#include <algorithm>
#include <cmath>

namespace dealpinn
{
namespace
{
constexpr std::size_t width = TiledMatrix::width;
using Tile = std::array<double, width * width>;

/// Writes the inverse of U, where UᵀU is the tile. Returns false if the tile is not positive definite.
bool invert_factor(Tile &tile, double *inverse)
{
  Tile transposed{}; // the row operations that turn the tile into U turn the identity into U⁻ᵀ
  for (std::size_t i = 0; i < width; ++i)
  {
    if (!(tile[i * width + i] > 0))
      return false;
    transposed[i * width + i] = 1;
    const double pivot = 1 / std::sqrt(tile[i * width + i]);
    for (std::size_t k = 0; k < width; ++k)
    {
      tile[i * width + k] *= pivot;
      inverse[k * width + i] = transposed[i * width + k] *= pivot;
    }
    for (std::size_t row = i + 1; row < width; ++row)
    {
      const double factor = tile[i * width + row];
      for (std::size_t k = row; k < width; ++k)
        tile[row * width + k] -= factor * tile[i * width + k];
      for (std::size_t k = 0; k <= i; ++k)
        transposed[row * width + k] -= factor * transposed[i * width + k];
    }
  }
  return true;
}

/// The product of some rows of a panel with a vector, from the left.
std::array<double, width> combine_rows(const double *rows, const double *shares, const std::size_t n_rows)
{
  std::array<double, width> sum{};
  available_kernels<double>().front().multiply({1, width, n_rows, shares, 0, 1, rows, width, sum.data(), 0, false});
  return sum;
}

double along_row(const double *row, const double *vector)
{
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t k = 0; k < width; ++k)
    sum += row[k] * vector[k];
  return sum;
}
} // namespace

void multiply_panels(const double *a, const double *b, const std::size_t n_rows, double *tile, const bool accumulate)
{
  const Kernels<double> &kernels = available_kernels<double>().front();
  const std::size_t span = 3 * kernels.n_lanes; // the kernel's fastest shape
  for (std::size_t first = 0; first < width; first += span)
    kernels.multiply({width, span, n_rows, a, 1, width, b + first, width, tile + first, width, accumulate});
}

TiledMatrix::TiledMatrix(const std::size_t size_) : size(size_), values(offset(0, n_panels)), factor(values) {}

void TiledMatrix::scale(const double by)
{
#pragma omp parallel for
  for (double &value : values)
    value = by == 0 ? 0 : by * value;
}

NormalMatrix::Vector TiledMatrix::diagonal() const
{
  Vector own(size);
  for (std::size_t i = 0; i < size; ++i)
    own[i] = values[position(i, i)];
  return own;
}

NormalMatrix::Vector TiledMatrix::entries() const
{
  Vector dense(size * size);
  for (std::size_t row = 0; row < size; ++row)
    for (std::size_t column = row; column < size; ++column)
      dense[row * size + column] = values[position(row, column)];
  return dense;
}

void TiledMatrix::set_entries(const Vector &dense)
{
  for (std::size_t row = 0; row < size; ++row)
    for (std::size_t column = row; column < size; ++column)
      values[position(row, column)] = dense[row * size + column];
}

/// A tile, less what the rows of U above it explain.
void TiledMatrix::take_remainder(const std::size_t i, const std::size_t j, double *remainder) const
{
  multiply_panels(&factor[offset(0, i)], &factor[offset(0, j)], i * width, remainder, false);
  std::transform(&values[offset(i, j)], values.data() + offset(i + 1, j), remainder, remainder, std::minus<>());
}

bool TiledMatrix::factorise(const Vector &shifts)
{
  std::vector<char> has_failed(n_panels + 1);
  const auto factorise_diagonal = [&](const std::size_t i, Tile &remainder)
  {
    take_remainder(i, i, remainder.data());
    for (std::size_t k = 0; k < width; ++k)
      remainder[k * width + k] += i * width + k < size ? shifts[i * width + k] : 1;
    has_failed[i] = static_cast<char>(!invert_factor(remainder, &factor[offset(i, i)]));
  };
#pragma omp parallel
  {
    alignas(64) Tile remainder;
#pragma omp single
    factorise_diagonal(0, remainder);
    for (std::size_t i = 0; i < n_panels && has_failed[i] == 0; ++i)
    {
#pragma omp for schedule(dynamic)
      for (std::size_t j = i + 1; j < n_panels; ++j)
      {
        take_remainder(i, j, remainder.data());
        multiply_panels(&factor[offset(i, i)], remainder.data(), width, &factor[offset(i, j)], false);
        if (j == i + 1) // while the other threads finish this row
          factorise_diagonal(j, remainder);
      }
    }
  }
  return std::count(has_failed.begin(), has_failed.end(), 1) == 0;
}

NormalMatrix::Vector TiledMatrix::solve(Vector x) const
{
  x.resize(n_panels * width);
  for (std::size_t j = 0; j < n_panels; ++j)
  {
    std::array<double, width> rest = combine_rows(&factor[offset(0, j)], x.data(), j * width);
    std::transform(rest.begin(), rest.end(), &x[j * width], rest.begin(),
                   [](const double known, const double given) { return given - known; });
    std::copy_n(combine_rows(&factor[offset(j, j)], rest.data(), width).begin(), width, &x[j * width]);
  }
  for (std::size_t j = n_panels; j-- > 0;)
  {
    const double *panel = &factor[offset(0, j)];
    std::array<double, width> solved{};
    for (std::size_t k = 0; k < width; ++k)
      solved[k] = along_row(panel + (j * width + k) * width, &x[j * width]);
    std::copy(solved.begin(), solved.end(), &x[j * width]);
    for (std::size_t row = 0; row < j * width; ++row)
      x[row] -= along_row(panel + row * width, solved.data());
  }
  x.resize(size);
  return x;
}
} // namespace dealpinn
