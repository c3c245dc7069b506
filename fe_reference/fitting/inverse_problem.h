#pragma once

#include "fe_reference/fitting/estimates.h"
#include "fe_reference/physics/paper_scales.h"
#include "fe_reference/problem/problem.h"

namespace dealpinn
{
/// A parameter to identify, as the user names it.
struct UnknownParameter
{
  std::string name; ///< of a ParameterInfo, with or without its boundary; or "1/Pe" or "Br/Pe"
  double initial_guess;
  double scale = 0; ///< of an unbounded parameter's free variable, or 0 for the magnitude of `initial_guess`
};

/// The parameters of a problem that one unknown stands for.
struct UnknownTargets
{
  std::vector<ParameterId> ids;
  double unit = 1; ///< their value where the unknown is 1
};

/// A problem as a function of its unknown parameters. It does not hold their stated values.
struct InverseProblem
{
  /// For the unknowns' values, each in its own unit.
  std::shared_ptr<const Problem> make_problem(const std::vector<double> &values) const;

  /// For the free variables of `transforms`.
  std::shared_ptr<const Problem> make_problem_at(const std::vector<double> &free) const;

  std::shared_ptr<const Problem> initial_problem; ///< with the initial guesses
  std::vector<UnknownTargets> targets;
  ParameterTransforms transforms; ///< an optimiser may recentre and rescale them
};

/// Throws InputError if a name means nothing in `problem`, or if a guess is outside its range.
InverseProblem
select_unknowns(const std::vector<UnknownParameter> &unknowns, const Problem &problem, const PaperScales &scales = {});

/// The value that `problem` states for an unknown.
double get_stated_value(const UnknownParameter &unknown, const Problem &problem, const PaperScales &scales = {});
} // namespace dealpinn
