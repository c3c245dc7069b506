#pragma once

#include "fe_reference/problem/generic_problem.h"
#include "fe_reference/solvers/newton_options.h"

namespace dealpinn
{
/// Whether one Newton step solves `problem`.
bool is_linear(const GenericProblem &problem);

/// The scale against which a change of each field is measured: its range or, if it is nearly constant, a bound on its
/// rounding errors.
std::map<Field, double> get_field_scales(const NodalFields &fields);

/// Newton's method, with damping and regularisation. Adds its steps to `step_count`. All ranks call it together. Throws
/// SolveError.
Reference
solve_generic(const GenericProblem &problem, const Mesh &mesh, const NewtonOptions &options, unsigned &step_count);
} // namespace dealpinn
