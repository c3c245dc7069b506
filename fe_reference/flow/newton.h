#pragma once

#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/solvers/newton_options.h"

namespace dealpinn
{
/// Turns a problem of conduction into one of transport by a known flow. Both members are given at the nodes.
struct AdvectionField
{
  const NodalFields &flow;
  std::vector<double> source; ///< adds to the heat source
};

/// Newton's method. Gives nothing if it does not converge. Adds its steps to `n_steps`. All ranks call it together.
std::optional<Reference>
solve_by_newton(const ThermalFlow &problem, const Mesh &mesh, const NewtonOptions &options, unsigned &n_steps);
} // namespace dealpinn
