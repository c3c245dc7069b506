#include "pinn/training/jacobian_rows.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
constexpr std::size_t width = TiledMatrix::width;
}

JacobianRows::JacobianRows(const std::size_t n_columns_)
    : n_columns(n_columns_), panels((n_columns + width - 1) / width * max_rows * width)
{
}

void JacobianRows::set_row(const std::size_t row, const double *values)
{
  for (std::size_t first = 0; first < n_columns; first += width)
    std::copy_n(values + first, std::min(width, n_columns - first), &panels[first * max_rows + row * width]);
}

void JacobianRows::add_gram(const std::size_t n_rows, TiledMatrix &matrix) const
{
  const auto panel_data = [&](const std::size_t panel) { return &panels[panel * max_rows * width]; };
  std::vector<std::size_t> used;
  for (std::size_t panel = 0; panel < matrix.n_panels; ++panel)
    if (std::any_of(panel_data(panel), panel_data(panel) + n_rows * width,
                    [](const double entry) { return entry != 0; }))
      used.push_back(panel);

#pragma omp parallel for schedule(dynamic)
  for (std::size_t from_last = 1; from_last <= used.size(); ++from_last)
  {
    const std::size_t j = used[used.size() - from_last];
    for (std::size_t k = 0; k + from_last <= used.size(); ++k)
      multiply_panels(panel_data(used[k]), panel_data(j), n_rows, matrix.tile(used[k], j), true);
  }
}
} // namespace dealpinn
