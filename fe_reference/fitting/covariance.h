#pragma once

#include "fe_reference/base/small_matrix.h"
#include "fe_reference/fitting/estimates.h"

namespace dealpinn
{
/// Of numbers without bounds, from JᵀJ of readings that are each over their deviation.
inline SmallMatrix covariance_of(const SmallMatrix &information)
{
  return shifted_inverse(information, std::pow(prior_deviation, -2) + 1e-14 * ublas::norm_inf(information));
}
} // namespace dealpinn
