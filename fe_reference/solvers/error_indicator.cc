#include "fe_reference/solvers/error_indicator.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
void add_errors(const NodalMesh &mesh,
                const std::vector<double> &values,
                const double range,
                std::vector<double> &errors)
{
  const std::vector<Point> smooth = nodal_gradients(mesh, values);
  for (std::size_t cell = 0; cell < errors.size(); ++cell)
  {
    const std::vector<Point> own = cell_gradients(mesh, cell, values);
    const CellFrame frame = cell_frame(mesh, cell, mesh.shape().centre);
    for (unsigned axis = 0; axis < mesh.dim; ++axis)
    {
      const Point edge = cross(frame.unit_gradients.at((axis + 1) % 3), frame.unit_gradients.at((axis + 2) % 3));
      for (std::size_t k = 0; k < own.size(); ++k)
        errors[cell] +=
            std::pow(frame.determinant * dot(edge, add_scaled(own[k], -1, smooth[mesh.cells[cell][k]])) / range, 2);
    }
  }
}
} // namespace

std::vector<std::size_t> mark_cells(const NodalMesh &mesh, const NodalFields &fields, const double fraction)
{
  double speed_range = 0;
  for (const auto &[field, values] : fields)
    speed_range = std::max(speed_range, is_velocity(field) ? maximum(values) - minimum(values) : 0);
  std::vector<double> errors(mesh.cells.size());
  for (const auto &[field, values] : fields)
    if (const double range = is_velocity(field) ? speed_range : maximum(values) - minimum(values);
        field != Field::p && range > 0)
      add_errors(mesh, values, range, errors);

  // Cells that mirror each other differ by rounding, and are taken together.
  const double least = quantile(errors, 1 - fraction) * (1 - 1e-3);
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < errors.size(); ++cell)
    if (errors[cell] > least)
      cells.push_back(cell);
  return cells;
}
} // namespace dealpinn
