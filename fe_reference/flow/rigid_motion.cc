#include "fe_reference/flow/rigid_motion.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/flow/boundary_values.h"

#include <deal.II/lac/lapack_full_matrix.h>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// A motion is free if its constrained components are below this fraction of its speed. The normals of a curved wall
/// are exact only to the order of the mesh.
constexpr double free_motion_tolerance = 1e-3;

/// The net load on a free motion, over the gross load, that the quadrature's error may explain.
constexpr double load_tolerance = 1e-2;

/// A linear condition on the velocity: the sum of weight·u over some points is zero.
using Constraint = std::vector<std::pair<Point, Point>>;

std::vector<Constraint> list_constraints(const ThermalFlow &problem, const NodalMesh &mesh, const bool keeps_flow_rates)
{
  std::vector<Constraint> constraints;
  for (const auto &[node, constraint] : find_velocity_constraints(problem, mesh))
    for (const auto &[direction, boundary] : constraint.directions)
      constraints.push_back({{mesh.points[node], direction}});
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    if (keeps_flow_rates && problem.boundaries[b].flow == FlowCondition::flow_rate)
    {
      Constraint &flow_rate = constraints.emplace_back();
      for (const BoundaryNode &node : mesh.boundaries[b].nodes)
        flow_rate.emplace_back(mesh.points[node.node], node.normal);
    }
  return constraints;
}

double evaluate_constraint(const Constraint &constraint, const RigidMotion &motion)
{
  double sum = 0;
  for (const auto &[point, weight] : constraint)
    sum += dot(weight, motion.get_velocity(point));
  return sum;
}

bool has_friction(const ThermalFlow &problem, const NodalMesh &mesh)
{
  for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
      if (const FlowBoundary &condition = problem.boundaries[b];
          condition.gives_velocity() ||
          (condition.flow == FlowCondition::navier_slip && condition.slip_coefficient(mesh.points[node.node]) > 0))
        return true;
  return false;
}

/// The motion with the given coefficients of the translations, and then of the rotations about z, y and x.
template <typename Coefficient>
RigidMotion make_motion(const NodalMesh &mesh, const Coefficient &get_coefficient)
{
  RigidMotion motion{{}, {}, add_scaled(mesh.lower, 0.5, add_scaled(mesh.upper, -1, mesh.lower))};
  for (unsigned k = 0; k < mesh.dim; ++k)
    motion.translation.at(k) = get_coefficient(k);
  for (unsigned k = 0; k < 2 * mesh.dim - 3; ++k)
    motion.rotation.at(2 - k) = get_coefficient(mesh.dim + k) / distance(mesh.lower, mesh.upper);
  return motion;
}

bool is_free(const RigidMotion &motion, const std::vector<Constraint> &constraints)
{
  double squared_violation = 0;
  double squared_speed = 0;
  for (const Constraint &constraint : constraints)
  {
    squared_violation += std::pow(evaluate_constraint(constraint, motion), 2);
    squared_speed += std::pow(norm(motion.get_velocity(constraint.front().first)), 2);
  }
  return squared_violation <= std::pow(free_motion_tolerance, 2) * squared_speed;
}
} // namespace

std::vector<RigidMotion>
find_free_motions(const ThermalFlow &problem, const NodalMesh &mesh, const bool keeps_flow_rates)
{
  if (!problem.with_flow || has_friction(problem, mesh))
    return {};
  const unsigned motion_count = mesh.dim * (mesh.dim + 1) / 2;
  const std::vector<Constraint> constraints = list_constraints(problem, mesh, keeps_flow_rates);
  dealii::LAPACKFullMatrix<double> gram(motion_count);
  std::vector<double> row(motion_count);
  for (const Constraint &constraint : constraints)
  {
    for (unsigned i = 0; i < motion_count; ++i)
      row[i] = evaluate_constraint(constraint, make_motion(mesh, [&](const unsigned k) { return k == i ? 1 : 0; }));
    for (unsigned i = 0; i < motion_count; ++i)
      for (unsigned j = 0; j < motion_count; ++j)
        gram(i, j) += row[i] * row[j];
  }
  gram.compute_svd();
  std::vector<RigidMotion> motions;
  for (unsigned i = 0; i < motion_count; ++i)
    if (const RigidMotion motion = make_motion(mesh, [&](const unsigned k) { return gram.get_svd_u()(k, i); });
        is_free(motion, constraints))
      motions.push_back(motion);
  return motions;
}

void check_free_motions(const ThermalFlow &problem, const NodalMesh &mesh)
{
  for (const RigidMotion &motion : find_free_motions(problem, mesh, true))
  {
    double net_power = 0;
    double gross_power = 0;
    const auto add_force = [&](const Point &point, const Point &density, const double measure)
    {
      net_power += dot(density, motion.get_velocity(point)) * measure;
      gross_power += norm(density) * norm(motion.get_velocity(point)) * measure;
    };
    for (std::size_t node = 0; node < mesh.points.size(); ++node)
      add_force(mesh.points[node], value_at(problem.body_force, mesh.points[node]), mesh.volumes[node]);
    for (std::size_t b = 0; b < mesh.boundaries.size(); ++b)
      for (const auto &[node, normal, area] : mesh.boundaries[b].nodes)
        add_force(mesh.points[node], problem.boundaries[b].traction_at(mesh.points[node], normal), area);
    const bool is_rotation = norm(motion.rotation) * distance(mesh.lower, mesh.upper) > 0.1;
    if (std::abs(net_power) > load_tolerance * gross_power)
      throw EntryError(
          {"Boundary conditions/"},
          fmt::format("the free-slip and open boundaries permit a free {} of the fluid, and the loads have "
                      "a net {} that accelerates it, so there is no steady flow. Give a wall friction.",
                      is_rotation ? "rotation" : "translation", is_rotation ? "torque" : "force"));
  }
}
} // namespace dealpinn
