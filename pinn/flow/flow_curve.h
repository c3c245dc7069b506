#pragma once

#include "fe_reference/physics/law.h"

#include <cmath>

namespace dealpinn
{
/// The shear rate γ, in 1/s, at which (η(sqrt(γ² + minimum_shear_rate²)) + slope) γ equals `target`, in Pa. Newton's
/// method in log γ, kept inside a bracket, so it holds for any law whose stress rises with the shear rate.
inline double shear_rate_on_flow_curve(const BoundLaw &viscosity,
                                       const double minimum_shear_rate,
                                       const double slope,
                                       const double target)
{
  double high = std::log(target / slope);
  double low = high - 80;
  double logarithm = high - 1;
  for (unsigned iteration = 0; iteration < 100; ++iteration)
  {
    const double rate = std::exp(logarithm);
    const double regularised = std::sqrt(rate * rate + minimum_shear_rate * minimum_shear_rate);
    const LawCurve eta = viscosity(regularised);
    const double residual = std::log((eta.value + slope) * rate / target);
    const double step = -residual / (1 + eta.slope * rate * rate / (regularised * (eta.value + slope)));
    if (!(std::abs(step) > 1e-6))
      return rate * std::exp(step);
    (residual > 0 ? high : low) = logarithm;
    logarithm = logarithm + step > low && logarithm + step < high ? logarithm + step : (low + high) / 2;
  }
  return std::exp(logarithm);
}
} // namespace dealpinn
