#pragma once

#include "fe_reference/flow/newton.h"

namespace dealpinn
{
/// Newton's method and, where that diverges, continuation: first in pseudo-time, then in the heat loads and the
/// inertia. Adds its steps to `n_steps`. All ranks call it together. Throws ThermalRunaway or another SolveError.
Reference
solve_with_continuation(const ThermalFlow &problem, const Mesh &mesh, const NewtonOptions &options, unsigned &n_steps);
} // namespace dealpinn
