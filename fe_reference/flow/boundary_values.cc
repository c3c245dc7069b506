#include "fe_reference/flow/boundary_values.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/flow/rigid_motion.h"
#include "fe_reference/physics/coefficients.h"

#include <fmt/format.h>

#include <numeric>

namespace dealpinn
{
namespace
{
/// The directions along which a condition constrains the velocity. They need not be independent.
std::vector<Point> list_constrained_directions(const FlowBoundary &condition, const Point &normal, const unsigned dim)
{
  if (!condition.gives_velocity() && !condition.has_normal_flow())
    return std::vector(condition.is_impermeable() ? 1 : 0, normal);
  std::vector<Point> axes(dim);
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    axes[axis].at(axis) = 1;
    if (condition.has_normal_flow())
      axes[axis] = add_scaled(axes[axis], -normal.at(axis), normal);
  }
  return axes;
}

/// Gram-Schmidt. A direction within 30° of those already constrained is the same one, up to the error of the normals.
void add_direction(VelocityConstraint &constraint, Point direction, const unsigned boundary)
{
  for (const auto &[earlier, owner] : constraint.directions)
    direction = add_scaled(direction, -dot(direction, earlier), earlier);
  if (norm(direction) > 0.5)
    constraint.directions.emplace_back(normalised(direction), boundary);
}

void check_values(const Quantity &quantity,
                  const Range &range,
                  const std::string &path,
                  const std::vector<Point> &points)
{
  for (std::size_t i = 0; i < points.size() && quantity.formula; ++i)
    if (const double value = quantity(points[i]); !std::isfinite(value) || !range.contains(value))
      throw EntryError({path}, fmt::format("{} is {:g} at ({:g}) m, but must be {}.", path, value,
                                           fmt::join(points[i], ", "), range.describe()));
}

void check_formulas(const std::vector<Coefficient> &coefficients,
                    const std::string &section,
                    const std::vector<Point> &points)
{
  for (const Coefficient &coefficient : coefficients)
    if (coefficient.is_used && coefficient.quantity != nullptr)
      check_values(*coefficient.quantity, coefficient.range, section + coefficient.name, points);
}

void check_boundary(FlowBoundary condition, const ThermalFlow &problem, const NodalMesh &mesh, const Boundary &boundary)
{
  const std::string section = "Boundary conditions/" + condition.name + "/";
  std::vector<Point> points;
  for (const BoundaryNode &node : boundary.nodes)
  {
    points.push_back(mesh.points[node.node]);
    if (problem.with_flow && condition.slides() && condition.speed(points.back()) != 0 &&
        norm(sliding_direction(node.normal)) == 0)
      throw EntryError(
          {section + "Flow"},
          fmt::format("'{}' is normal to x at ({:g}) m, so it can't slide toward +x. Give it Flow = velocity.",
                      condition.name, fmt::join(points.back(), ", ")));
  }
  check_formulas(list_coefficients(condition, problem), section, points);
  for (unsigned axis = 0; axis < mesh.dim; ++axis)
  {
    if (condition.flow == FlowCondition::velocity)
      check_values(condition.velocity.at(axis), any_value, section + "Velocity", points);
    if (condition.flow == FlowCondition::traction)
      check_values(condition.traction.at(axis), any_value, section + "Traction", points);
  }
}

void check_mass(const ThermalFlow &problem, const NodalMesh &mesh)
{
  if (problem.has_boundary([](const FlowBoundary &condition)
                           { return !condition.is_impermeable() && !condition.gives_velocity(); }))
    return;
  const std::map<unsigned, VelocityConstraint> constraints = find_velocity_constraints(problem, mesh);
  double inflow = 0;
  double gross_flow = 0;
  std::vector<std::string> paths;
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
  {
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
    {
      inflow -= dot(constraints.at(node.node).value, node.normal) * node.area;
      gross_flow += norm(constraints.at(node.node).value) * node.area;
    }
    if (problem.boundaries[b].flow == FlowCondition::velocity)
      paths.push_back("Boundary conditions/" + mesh.boundaries[b].name + "/Velocity");
  }
  paths.emplace_back("Boundary conditions/");
  if (std::abs(inflow) > 1e-4 * gross_flow)
    throw EntryError(
        paths,
        fmt::format(
            "the given velocities carry a net inflow of {:.3g} m{}/s, and no boundary is open to make up for it.",
            inflow, mesh.dim == 2 ? "²" : "³"));
}
} // namespace

std::map<unsigned, VelocityConstraint> find_velocity_constraints(const ThermalFlow &problem, const NodalMesh &mesh)
{
  std::vector<unsigned> order(problem.with_flow ? problem.boundaries.size() : 0);
  std::iota(order.begin(), order.end(), 0);
  const auto rank_of = [&](const unsigned b)
  {
    return std::tuple(!problem.boundaries[b].gives_velocity(), problem.boundaries[b].flow != FlowCondition::no_slip,
                      !problem.boundaries[b].is_wall(), b);
  };
  std::sort(order.begin(), order.end(), [&](const unsigned a, const unsigned b) { return rank_of(a) < rank_of(b); });

  std::map<unsigned, VelocityConstraint> nodes;
  for (const unsigned b : order)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
      for (const Point &direction : list_constrained_directions(problem.boundaries[b], node.normal, mesh.dim))
      {
        VelocityConstraint &constraint = nodes[node.node];
        if (constraint.directions.empty() && problem.boundaries[b].gives_velocity())
          constraint.value = problem.boundaries[b].velocity_at(mesh.points[node.node], node.normal);
        add_direction(constraint, direction, b);
      }
  return nodes;
}

std::map<unsigned, TemperatureConstraint> find_temperature_constraints(const ThermalFlow &problem,
                                                                       const NodalMesh &mesh)
{
  std::map<unsigned, TemperatureConstraint> nodes;
  std::map<unsigned, unsigned> counts;
  for (unsigned b = 0; b < problem.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
      if (problem.with_heat && problem.boundaries[b].fixes_temperature())
      {
        double &mean = nodes.emplace(node.node, TemperatureConstraint{0, b}).first->second.value;
        mean += (problem.boundaries[b].temperature(mesh.points[node.node]) - mean) / ++counts[node.node];
      }
  return nodes;
}

std::vector<unsigned> find_inlets(const ThermalFlow &problem, const NodalMesh &mesh)
{
  std::vector<unsigned> inlets;
  std::multimap<double, unsigned> pressures; // the mean normal stress, where it is given
  double net_inflow = 0;
  for (unsigned b = 0; problem.with_flow && b < mesh.boundaries.size(); ++b)
  {
    const FlowBoundary &condition = problem.boundaries[b];
    double inflow = condition.flow == FlowCondition::flow_rate ? condition.flow_rate.value : 0;
    double gross_flow = 0;
    double force = 0;
    double total_area = 0;
    for (const auto &[node, normal, area] : mesh.boundaries[b].nodes)
    {
      const Point velocity = condition.velocity_at(mesh.points[node], normal);
      inflow -= dot(velocity, normal) * area;
      gross_flow += norm(velocity) * area;
      force -= dot(condition.traction_at(mesh.points[node], normal), normal) * area;
      total_area += area;
    }
    if (condition.gives_normal_stress())
      pressures.emplace(force / total_area, b);
    else if (std::abs(inflow) > 1e-2 * gross_flow)
    {
      net_inflow += inflow;
      if (inflow > 0)
        inlets.push_back(b);
    }
  }
  if (pressures.empty())
    return inlets;
  const auto [highest, boundary] = *pressures.rbegin();
  if ((net_inflow < 0 && inlets.empty()) ||
      (net_inflow == 0 && highest - pressures.begin()->first > 1e-9 * std::abs(highest)))
    inlets.push_back(boundary);
  return inlets;
}

void check_on_mesh(ThermalFlow problem, const NodalMesh &mesh)
{
  check_formulas(list_coefficients(problem), "Material/", mesh.points);
  for (const Quantity &component : problem.body_force)
    check_values(component, any_value, "Material/Body force", mesh.points);
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    check_boundary(problem.boundaries[b], problem, mesh, mesh.boundaries[b]);
  if (problem.with_flow)
    check_mass(problem, mesh);
  check_free_motions(problem, mesh);
}
} // namespace dealpinn
