#pragma once

#include "fe_reference/flow/boundary_values.h"
#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// Adds the forces, powers and heat flows that hold the fixed values to the boundaries of `reference`. `residuals` are
/// those of its fields at each node.
void add_reactions(const ThermalFlow &problem,
                   const NodalMesh &mesh,
                   const NodalFields &residuals,
                   Reference &reference);
} // namespace dealpinn
