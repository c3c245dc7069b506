#pragma once

#include "fe_reference/fitting/parameter_transform.h"

#include <cstddef>
#include <vector>

namespace dealpinn
{
/// Before any data, the number without bounds behind a parameter is known to this. It keeps all variances finite.
inline constexpr double prior_deviation = 100;

/// A parameter with a larger relative standard error is not determined. For a positive parameter, whose free variable
/// is a logarithm, this is a factor of 1.6 either way.
inline constexpr double max_relative_error = 0.5;

/// Of a free variable, which is of order one.
inline constexpr double finite_difference_step = 1e-5;

/// Identified parameters, and how well the data determine them.
struct Estimates
{
  std::vector<double> values;
  std::vector<double> standard_errors{};           ///< empty where none could be found
  std::vector<std::vector<double>> correlations{}; ///< between each two
  std::vector<bool> is_determined{};

  /// The pairs of which the data determine only a combination.
  std::vector<std::pair<std::size_t, std::size_t>> inseparable_pairs() const;
};

/// The values at the first `transforms.size()` entries of `free`, with the errors that follow from the `covariance` of
/// those free variables, unless it is empty.
Estimates make_estimates(const ParameterTransforms &transforms,
                         const std::vector<double> &free,
                         const std::vector<std::vector<double>> &covariance = {});

/// Judges the linear parameters of `estimates` without their transforms' scales, which depend on the initial guess. See
/// ParameterTransform::is_determined for `typical_changes`.
void judge_linear_parameters(const ParameterTransforms &transforms,
                             const std::vector<double> &typical_changes,
                             Estimates &estimates);
} // namespace dealpinn
