#pragma once

#include "fe_reference/fitting/inverse_problem.h"
#include "fe_reference/problem/generic_problem.h"
#include "pinn/generic/residual_system.h"

namespace dealpinn
{
/// Turns expressions of a GenericProblem into residuals, with their derivatives in symbolic form.
struct ResidualCompiler
{
  /// The set has the least derivative order that `rows` need. In them, the index of a field variable is that of an
  /// output of the network.
  ResidualSet compile_set(std::vector<Expression> rows, std::vector<std::string> row_names, SampleRegion region) const;

  Constants constants;
  std::vector<UnknownTargets> unknowns;
  unsigned dim;
  std::size_t n_outputs;
};
} // namespace dealpinn
