#pragma once

#include "fe_reference/geometry/mesh.h"
#include "fe_reference/physics/thermal_flow.h"

namespace dealpinn
{
/// Half the local distance between the walls at each node, in m. It is sqrt(|grad φ|² + 2 φ), where -Δφ = 1 and φ = 0
/// on the walls, which is exact between parallel ones. All ranks call this together.
std::vector<double> compute_half_thickness(const ThermalFlow &problem, const Mesh &mesh);
} // namespace dealpinn
