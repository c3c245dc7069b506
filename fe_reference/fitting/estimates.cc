#include "fe_reference/fitting/estimates.h"

#include <cmath>

namespace dealpinn
{
Estimates make_estimates(const ParameterTransforms &transforms,
                         const std::vector<double> &free,
                         const std::vector<std::vector<double>> &covariance)
{
  Estimates estimates;
  std::vector<double> slopes;
  for (std::size_t k = 0; k < transforms.size(); ++k)
  {
    estimates.values.push_back(transforms[k].get_value(free[k]));
    slopes.push_back((transforms[k].get_value(free[k] + finite_difference_step) -
                      transforms[k].get_value(free[k] - finite_difference_step)) /
                     (2 * finite_difference_step));
  }
  for (std::size_t i = 0; i < slopes.size() && !covariance.empty(); ++i)
  {
    estimates.standard_errors.push_back(std::abs(slopes[i]) * std::sqrt(covariance[i][i]));
    estimates.is_determined.push_back(std::sqrt(covariance[i][i]) < max_relative_error);
    std::vector<double> &row = estimates.correlations.emplace_back();
    for (std::size_t j = 0; j < slopes.size(); ++j)
      row.push_back(std::copysign(1.0, slopes[i] * slopes[j]) * covariance[i][j] /
                    std::sqrt(covariance[i][i] * covariance[j][j]));
  }
  return estimates;
}

void judge_linear_parameters(const ParameterTransforms &transforms,
                             const std::vector<double> &typical_changes,
                             Estimates &estimates)
{
  for (std::size_t k = 0; k < estimates.is_determined.size(); ++k)
    if (transforms[k].is_linear())
      estimates.is_determined[k] =
          transforms[k].is_determined(estimates.values[k], estimates.standard_errors[k], typical_changes[k]);
}

std::vector<std::pair<std::size_t, std::size_t>> Estimates::inseparable_pairs() const
{
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < correlations.size(); ++i)
    for (std::size_t j = i + 1; j < correlations.size(); ++j)
      if (std::abs(correlations[i][j]) > 0.99 && !(is_determined[i] && is_determined[j]))
        pairs.emplace_back(i, j);
  return pairs;
}
} // namespace dealpinn
