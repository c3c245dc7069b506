#pragma once

#include "fe_reference/geometry/mesh.h"
#include "fe_reference/physics/thermal_flow.h"

namespace dealpinn
{
/// A node at which the solution is singular. In 3D such nodes line an edge.
struct Corner
{
  unsigned node;
  bool has_jump; ///< the conditions give two velocities or two temperatures there
  Point inward;  ///< of length 1, between its two sides
};

/// Where a wall ends on an open boundary, where a given value jumps, where the domain bends around a sharp edge, and
/// where a fixed temperature ends on a smooth boundary of a solid.
std::vector<Corner> find_corners(const ThermalFlow &problem, const Mesh &mesh);
} // namespace dealpinn
