#pragma once

#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/physics/thermal_flow.h"

namespace dealpinn
{
/// The velocity field translation + rotation × (x - centre), which has no viscous stress.
struct RigidMotion
{
  Point translation;
  Point rotation;
  Point centre;

  Point get_velocity(const Point &point) const
  {
    return add_scaled(translation, 1, cross(rotation, add_scaled(point, -1, centre)));
  }
};

/// A basis of the rigid motions that the boundary conditions permit without friction, such as the rotation of a ring
/// between free-slip walls. With `keeps_flow_rates`, only those that also leave the given flow rates unchanged.
std::vector<RigidMotion> find_free_motions(const ThermalFlow &problem, const NodalMesh &mesh, bool keeps_flow_rates);

/// Throws EntryError if the body force and the tractions accelerate a free motion, so that no steady flow exists.
void check_free_motions(const ThermalFlow &problem, const NodalMesh &mesh);
} // namespace dealpinn
