#include "fe_reference/fitting/trust_region.h"

namespace dealpinn
{
std::optional<SmallVector> minimise_least_squares(const NormalEquations &current,
                                                  const std::function<bool(const SmallVector &step)> &try_step,
                                                  const TrustRegionOptions &options)
{
  const auto propose_step = [&](const double radius) // with the least damping that stays within `radius`
  {
    for (double damping = options.min_damping + 1e-12 * ublas::norm_inf(current.information);;
         damping *= options.damping_growth)
      if (SmallVector step = -ublas::prod(shifted_inverse(current.information, damping), current.gradient);
          !(ublas::norm_inf(step) > radius))
        return step;
  };
  // Unless the linearisation predicts no significant decrease of χ², rejected steps mean a stall.
  const auto is_stationary = [&]
  {
    return ublas::norm_inf(propose_step(options.max_radius)) < options.step_tolerance ||
           -ublas::inner_prod(current.gradient, propose_step(options.initial_radius)) < 1 + 0.01 * current.chi_squared;
  };

  double radius = options.initial_radius;
  for (unsigned iteration = 0; iteration < options.max_iterations; ++iteration)
  {
    const SmallVector step = propose_step(radius);
    const double length = ublas::norm_inf(step);
    if (!std::isfinite(ublas::norm_1(step)))
      break;
    if (length < options.step_tolerance && is_stationary())
      return step;
    if (radius < 0.01 * options.step_tolerance)
      break;
    radius = try_step(step) ? std::min(1.5 * radius, options.max_radius) : length / 3;
  }
  return std::nullopt;
}
} // namespace dealpinn
