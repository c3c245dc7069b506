#include "pinn/flow/local_thickness.h"

#include "fe_reference/solvers/reference.h"

#include <queue>

namespace dealpinn
{
namespace
{
/// The estimate falls to zero in a corner between walls, which is no thin gap. So it may fall only this steeply.
constexpr double max_slope = 1.0 / 3;

void limit_slope(const NodalMesh &mesh, std::vector<double> &values)
{
  std::vector<std::vector<std::size_t>> cells_at(values.size());
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
    for (const unsigned node : mesh.cells[cell])
      cells_at[node].push_back(cell);
  std::priority_queue<std::pair<double, std::size_t>> open;
  for (std::size_t node = 0; node < values.size(); ++node)
    open.emplace(values[node], node);
  while (!open.empty())
  {
    const auto [value, node] = open.top();
    open.pop();
    for (std::size_t k = 0; k < cells_at[node].size() && value == values[node]; ++k)
      for (const unsigned other : mesh.cells[cells_at[node][k]])
        if (const double least = value - max_slope * distance(mesh.points[node], mesh.points[other]);
            least > values[other])
          open.emplace(values[other] = least, other);
  }
}
} // namespace

std::vector<double> compute_half_thickness(const ThermalFlow &problem, const Mesh &mesh)
{
  const bool has_walls = problem.with_flow && problem.has_boundary(&FlowBoundary::is_wall);
  ThermalFlow poisson;
  poisson.with_flow = false;
  poisson.material.conductivity = 1;
  poisson.heat_source = 1.0;
  for (const FlowBoundary &condition : problem.boundaries)
  {
    FlowBoundary &own = poisson.boundaries.emplace_back();
    own.heat = &heat_conditions().at(condition.is_wall() || !has_walls ? "fixed temperature" : "insulated");
    own.temperature = 0;
  }
  std::vector<double> values = solve(poisson, mesh).fields.at(Field::T);
  const std::vector<Point> gradients = nodal_gradients(mesh.nodes, values);
  for (std::size_t node = 0; node < values.size(); ++node)
    values[node] = std::sqrt(dot(gradients[node], gradients[node]) + 2 * std::abs(values[node]));
  limit_slope(mesh.nodes, values);
  return values;
}
} // namespace dealpinn
