#include "pinn/flow/scales.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/boundary_values.h"

namespace dealpinn
{
namespace
{
// The lubrication estimates of the pressure gradient and of the heating change sign or vanish in parts of the domain,
// so their integrals overestimate. So does ρ U² for the dynamic pressure.
constexpr double pressure_drop_fraction = 0.2;
constexpr double dynamic_pressure_fraction = 0.2;
constexpr double heating_fraction = 0.4;

/// Sensors miss the extremes, so the temperature varies by about this factor more than its readings.
constexpr double measured_range_factor = 1.5;

/// The readings may lower the estimate of the temperature rise by at most this factor.
constexpr double max_rise_reduction = 10;

/// The least half thickness over the greatest one. It keeps the weights finite in a cusp.
constexpr double min_thickness_ratio = 1e-3;

/// The greatest speed that the boundary conditions state, that their flow needs in the thinnest gap, or that was
/// measured.
double get_known_speed(const ThermalFlow &problem,
                       const NodalMesh &mesh,
                       const Scales &scales,
                       const std::map<Field, std::vector<double>> &measured)
{
  double speed = 0;
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
  {
    const FlowBoundary &condition = problem.boundaries[b];
    double flow_rate = condition.flow == FlowCondition::flow_rate ? condition.flow_rate.value : 0;
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
    {
      const Point velocity = condition.velocity_at(mesh.points[node.node], node.normal);
      speed = std::max(speed, norm(velocity));
      flow_rate += dot(velocity, node.normal) * node.area;
    }
    // In 3D a thin gap may be wide.
    const double width = mesh.dim == 2 ? 1 : 2 * scales.length;
    speed = std::max(speed, std::abs(flow_rate) / (2 * scales.thinnest * width));
  }
  for (const auto &[field, values] : measured)
    if (is_velocity(field))
      speed = std::max({speed, maximum(values), -minimum(values)});
  return speed;
}

/// In Pa: the wall stress that balances the stated loads.
double estimate_wall_stress(const ThermalFlow &problem, const NodalMesh &mesh, const Scales &scales)
{
  double wall_stress = 0;
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
    {
      const FlowBoundary &condition = problem.boundaries[b];
      const Point &point = mesh.points[node.node];
      const Point traction = condition.traction_at(point, node.normal);
      // On an oblique boundary, a large normal stress leaves a rounding error in the cross product.
      const double shear_stress = norm(cross(traction, node.normal));
      wall_stress = std::max({wall_stress, shear_stress > 1e-14 * norm(traction) ? shear_stress : 0,
                              norm(value_at(problem.body_force, point)) * scales.thinnest});
    }
  if (const std::vector<double> pressures = get_stated_pressures(problem, mesh); !pressures.empty())
    wall_stress = std::max(wall_stress, (maximum(pressures) - minimum(pressures)) * scales.thinnest / scales.extent);
  return wall_stress;
}

/// The speed at which the wall stress balances the stated loads.
double estimate_load_driven_speed(const ThermalFlow &problem, const NodalMesh &mesh, Scales scales)
{
  const double wall_stress = estimate_wall_stress(problem, mesh, scales);
  if (wall_stress == 0)
    throw InputError(
        "Nothing sets the fluid in motion: no boundary moves, there is no load, and no velocity is measured.");
  double low = 1e-12;
  double high = 1e6;
  while (high > 1.01 * low)
  {
    scales.speed = std::sqrt(low * high);
    (scales.stress(problem.material, scales.thinnest) * scales.temperature_factor < wall_stress ? low : high) =
        scales.speed;
  }
  return scales.speed / 2;
}

/// The heat, in W/K, that the flow through the thinnest gap and the cooled walls carry off.
double estimate_conductance(const ThermalFlow &problem,
                            const NodalMesh &mesh,
                            const CollocationPoints &nodes,
                            const Scales &scales)
{
  const Material &material = problem.material;
  double conductance = material.volumetric_heat_capacity() * scales.speed * std::pow(2 * scales.thinnest, mesh.dim - 1);
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
    {
      const FlowBoundary &condition = problem.boundaries[b];
      const double inside = material.conductivity / nodes[node.node].half_thickness;
      if (condition.fixes_temperature())
        conductance += node.area * inside;
      else if (const double transfer = condition.get_nominal_heat_flux(mesh.points[node.node]).by_temperature;
               transfer > 0)
        conductance += node.area / (1 / inside + 1 / transfer);
    }
  return conductance;
}

/// The heat, in W, that sources and given fluxes bring or take.
double integrate_stated_heat(const ThermalFlow &problem, const NodalMesh &mesh)
{
  double heat = 0;
  for (std::size_t node = 0; node < mesh.points.size(); ++node)
    heat += std::abs(problem.heat_source(mesh.points[node])) * mesh.volumes[node];
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
      heat += std::abs(problem.boundaries[b].get_nominal_heat_flux(mesh.points[node.node]).value) * node.area;
  return heat;
}

/// The lowest stated pressure, unless the measured pressures are further than `pressure_scale` from it.
double estimate_base_pressure(const std::vector<double> &stated,
                              const std::map<Field, std::vector<double>> &measured,
                              const double pressure_scale)
{
  const double stated_level = stated.empty() ? 0 : minimum(stated);
  const auto found = measured.find(Field::p);
  if (found == measured.end())
    return stated_level;
  const double lowest = minimum(found->second);
  const bool is_consistent = !stated.empty() && stated_level >= lowest - pressure_scale &&
                             stated_level <= maximum(found->second) + pressure_scale;
  return is_consistent ? stated_level : lowest;
}

/// Sets the speed and the pressure. Returns the viscous work, in W.
double scale_flow(const ThermalFlow &problem,
                  const NodalMesh &mesh,
                  const CollocationPoints &nodes,
                  const std::map<Field, std::vector<double>> &measured,
                  Scales &scales)
{
  if (problem.with_heat && scales.base_temperature > 0)
    scales.temperature_factor = problem.material.temperature_factor(scales.base_temperature).value;
  scales.speed = get_known_speed(problem, mesh, scales, measured);
  if (scales.speed == 0)
    scales.speed = estimate_load_driven_speed(problem, mesh, scales);

  // In a thin gap the pressure gradient is τ / h and the heating τ U / h.
  double pressure_drop = 0;
  double power = 0;
  for (std::size_t node = 0; node < nodes.size(); ++node)
  {
    const double h = std::max(nodes[node].half_thickness, scales.thinnest);
    const double gradient = scales.temperature_factor * scales.stress(problem.material, h) / h;
    pressure_drop += gradient * mesh.volumes[node] / std::pow(2 * h, mesh.dim - 1);
    power += gradient * scales.speed * mesh.volumes[node];
  }
  scales.pressure = std::max(pressure_drop_fraction * pressure_drop,
                             scales.temperature_factor * scales.stress(problem.material, scales.thinnest));
  if (problem.with_inertia)
    scales.pressure += dynamic_pressure_fraction * problem.material.density * scales.speed * scales.speed;
  scales.base_pressure = estimate_base_pressure(get_stated_pressures(problem, mesh), measured, scales.pressure);
  return power;
}

Scales estimate_lengths(const NodalMesh &mesh, const CollocationPoints &nodes)
{
  Scales scales;
  scales.thinnest = nodes.front().half_thickness;
  for (const CollocationPoint &collocation : nodes)
  {
    scales.length = std::max(scales.length, collocation.half_thickness);
    scales.thinnest = std::min(scales.thinnest, collocation.half_thickness);
  }
  const Point size = add_scaled(mesh.upper, -1, mesh.lower);
  scales.extent = std::max({size[0], size[1], size[2]});
  scales.thinnest = std::max(scales.thinnest, min_thickness_ratio * scales.length);
  return scales;
}
} // namespace

std::vector<double> get_stated_pressures(const ThermalFlow &problem, const NodalMesh &mesh)
{
  std::vector<double> pressures;
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
      if (const FlowBoundary &condition = problem.boundaries[b]; condition.gives_normal_stress())
        pressures.push_back(condition.flow == FlowCondition::pressure
                                ? condition.pressure(mesh.points[node.node])
                                : -dot(condition.traction_at(mesh.points[node.node], node.normal), node.normal));
  return pressures;
}

bool has_driving_force(const ThermalFlow &problem, const NodalMesh &mesh, const CollocationPoints &nodes)
{
  const Scales scales = estimate_lengths(mesh, nodes);
  return get_known_speed(problem, mesh, scales, {}) > 0 || estimate_wall_stress(problem, mesh, scales) > 0;
}

Scales estimate_scales(const ThermalFlow &problem,
                       const NodalMesh &mesh,
                       const CollocationPoints &nodes,
                       const std::map<Field, std::vector<double>> &measured)
{
  Scales scales = estimate_lengths(mesh, nodes);
  std::vector<double> temperatures = get_stated_temperatures(problem, mesh);
  if (const auto found = measured.find(Field::T); found != measured.end())
    temperatures.insert(temperatures.end(), found->second.begin(), found->second.end());
  scales.base_temperature = temperatures.empty() ? 0 : minimum(temperatures);
  const double power = problem.with_flow ? scale_flow(problem, mesh, nodes, measured, scales) : 0;
  if (temperatures.empty())
    return scales;

  // Measured temperatures say more than the estimate, which may rest on an initial guess.
  const double known_range = maximum(temperatures) - minimum(temperatures);
  const double conductance = estimate_conductance(problem, mesh, nodes, scales);
  const double heat = heating_fraction * problem.material.heating_factor * power + integrate_stated_heat(problem, mesh);
  const double rise = conductance > 0 ? heat / conductance : 0;
  const double plausible_rise = measured.count(Field::T) != 0
                                    ? std::clamp(measured_range_factor * known_range, rise / max_rise_reduction, rise)
                                    : rise;
  const double variation = std::max(known_range, plausible_rise);
  scales.is_isothermal = variation <= std::max(1e-9 * std::abs(scales.base_temperature), 1e-12); // rounding errors
  scales.temperature = scales.is_isothermal ? 1 : variation;
  return scales;
}
} // namespace dealpinn
