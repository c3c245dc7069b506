#include "fe_reference/flow/reactions.h"

namespace dealpinn
{
void add_reactions(const ThermalFlow &problem,
                   const NodalMesh &mesh,
                   const NodalFields &residuals,
                   Reference &reference)
{
  const auto add_force = [&](const unsigned boundary, const double size, const Point &direction, const Point &velocity)
  {
    BoundaryBalance &balance = reference.boundaries[boundary];
    balance.force = add_scaled(balance.force, size, direction);
    balance.power -= size * dot(velocity, direction);
  };
  const std::map<unsigned, VelocityConstraint> velocities = find_velocity_constraints(problem, mesh);
  for (const auto &[node, constraint] : velocities)
    for (const auto &[direction, owner] : constraint.directions)
      add_force(owner, -dot(velocity_at(residuals, node), direction), direction, constraint.value);

  // One boundary holds a node on an edge, but the pressure on each face belongs to that face's boundary.
  for (unsigned b = 0; problem.with_flow && b < mesh.boundaries.size(); ++b)
    if (problem.boundaries[b].is_impermeable() || problem.boundaries[b].gives_velocity())
      for (const auto &[node, normal, area] : mesh.boundaries[b].nodes)
        for (const auto &[direction, owner] : velocities.at(node).directions)
          if (owner != b)
          {
            const double size = reference.fields.at(Field::p)[node] * area * dot(normal, direction);
            add_force(b, size, direction, velocities.at(node).value);
            add_force(owner, -size, direction, velocities.at(node).value);
          }

  for (const auto &[node, constraint] : find_temperature_constraints(problem, mesh))
    reference.boundaries[constraint.boundary].heat_flow -= residuals.at(Field::T)[node];
}
} // namespace dealpinn
