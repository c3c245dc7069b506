#include "pinn/flow/balances.h"

#include "pinn/flow/fluid_at_point.h"
#include "pinn/training/least_squares.h"

namespace dealpinn
{
namespace
{
/// The rows of the block: what is lost at a point, for each unit of area or volume.
enum Row : unsigned
{
  mass,
  force_x,
  energy = force_x + 3,
  n_rows
};

template <typename Number>
void boundary_losses(const FluidAtPoint<Number> &fluid, const Point &normal, std::vector<Number> &rows)
{
  const ThermalFlow &problem = fluid.equations.problem;
  rows.assign(n_rows, Number(0.0));
  if (problem.with_flow)
  {
    // A uniform pressure exerts no net force, and would only inflate the gross force.
    const Vector3<Number> traction = fluid.traction(normal);
    for (unsigned i = 0; i < fluid.dim; ++i)
      rows[mass] += fluid.velocity(i) * normal[i];
    for (unsigned i = 0; i < fluid.dim; ++i)
      rows[force_x + i] = (problem.with_inertia ? 1.0 : 0.0) * fluid.coefficient(fluid.material.density) *
                              fluid.velocity(i) * rows[mass] -
                          traction[i] - fluid.equations.scales.base_pressure * normal[i];
  }
  if (problem.with_heat)
    rows[energy] =
        fluid.volumetric_heat_capacity() * rows[mass] * (fluid(Field::T) - fluid.equations.scales.base_temperature) -
        fluid.coefficient(fluid.material.conductivity) * fluid.conducting_slope(normal);
}

template <typename Number>
void volume_losses(const FluidAtPoint<Number> &fluid, const Point &point, std::vector<Number> &rows)
{
  const ThermalFlow &problem = fluid.equations.problem;
  rows.assign(n_rows, Number(0.0));
  for (unsigned i = 0; i < fluid.dim; ++i)
    rows[force_x + i] = -problem.body_force[i](point);
  rows[energy] = -fluid.coefficient(problem.heat_source, point);
  if (!problem.with_flow)
    return;
  const Number squared_rate = fluid.squared_shear_rate();
  rows[energy] -= fluid.coefficient(fluid.material.heating_factor) *
                  fluid.apply(fluid.material.viscosity, fluid.regularised(squared_rate)).value *
                  fluid.temperature_factor().value * squared_rate;
}
} // namespace

std::map<std::string, double> find_imbalances(const Equations &equations,
                                              const NodalMesh &mesh,
                                              const Model &model,
                                              const std::vector<double> &unknowns,
                                              const Ranks &ranks)
{
  std::vector<Point> points = mesh.points;
  std::vector<Point> normals(points.size());
  std::vector<double> weights = mesh.volumes;
  for (const Boundary &boundary : mesh.boundaries)
    for (const BoundaryNode &node : boundary.nodes)
    {
      points.push_back(mesh.points[node.node]);
      normals.push_back(node.normal);
      weights.push_back(node.area);
    }
  const auto losses_at = [&](const auto &fluid, const std::size_t i, auto &rows)
  {
    if (i < mesh.points.size())
      volume_losses(fluid, points[i], rows);
    else
      boundary_losses(fluid, normals[i], rows);
  };
  const std::vector<double> losses = evaluate(make_flow_block(equations, std::vector<std::string>(n_rows),
                                                              equations->stream_function ? 2 : 1, points, losses_at),
                                              model, unknowns, ranks);

  std::array<double, n_rows> net{};
  std::array<double, n_rows> gross{};
  for (std::size_t k = 0; k < losses.size(); ++k)
  {
    net.at(k % n_rows) += losses[k] * weights[k / n_rows];
    gross.at(k % n_rows) += std::abs(losses[k]) * weights[k / n_rows];
  }
  // In a closed domain nothing passes, so the scales give a least measure.
  const Scales &scales = equations->scales;
  const double section = std::pow(scales.thinnest, mesh.dim - 1);
  std::map<std::string, double> imbalances;
  if (equations->problem.with_flow && !equations->energy_only)
    imbalances = {
        {"mass", 2 * std::abs(net[mass]) / (gross[mass] + scales.speed * section)},
        {"force", 2 * norm({net[force_x], net[force_x + 1], net[force_x + 2]}) /
                      (norm({gross[force_x], gross[force_x + 1], gross[force_x + 2]}) + scales.pressure * section)}};
  if (equations->problem.with_heat)
    imbalances["energy"] =
        2 * std::abs(net[energy]) /
        (gross[energy] + equations->problem.material.conductivity * scales.temperature / scales.length * section);
  return imbalances;
}
} // namespace dealpinn
