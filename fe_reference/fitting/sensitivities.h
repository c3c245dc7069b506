#pragma once

#include "fe_reference/fitting/inverse_problem.h"
#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// A solution, and its derivatives by the free variables.
struct Sensitivities
{
  NodalFields fields;
  std::vector<NodalFields> slopes;

  /// To first order.
  NodalFields after(const std::vector<double> &step) const;
};

/// Nothing if Newton's method does not converge. The derivatives reuse its last factorisation. All ranks call this
/// together.
std::optional<Sensitivities>
find_sensitivities(const InverseProblem &family, const std::vector<double> &free, const Mesh &mesh, NodalFields start);
} // namespace dealpinn
