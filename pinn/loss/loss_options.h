#pragma once

#include <cstddef>

namespace dealpinn
{
/// The tuned constants of the loss that hold for every formulation.
struct LossOptions
{
  /// The residuals of earlier steps do not show where the solution is difficult.
  unsigned first_adaptive_step = 20;
  std::size_t candidates_per_point = 4; ///< of the adaptive sampling

  /// A boundary has one dimension less than the domain, so it needs fewer points.
  std::size_t interior_points_per_boundary_point = 8;
  std::size_t min_boundary_points = 64;
  std::size_t readings_per_boundary_point = 2; ///< since one data set covers all boundaries

  /// A nominal solution only approximates the true one, so its weight is low and ends after some steps.
  double guide_weight = 0.1;
  unsigned n_guided_steps = 40;

  /// The equations' first residuals are large. With the final weight on noisy data, a trivial solution that ignores
  /// them would have the least loss, such as a uniform temperature with an infinite conductivity. So that weight starts
  /// higher by this factor, and decays.
  double initial_noise_factor = 50;
  unsigned n_noise_decay_steps = 150;

  /// The noise weight is the residual that a misfit of one standard deviation equals. Its minimum is about the residual
  /// that the equations keep.
  double min_noise_weight = 1.5e-3;
  double max_noise_weight = 4e-3;

  /// The loss that the equations keep. It would outweigh a few coarse readings and bias the parameters toward smooth
  /// fields, so such readings get as much in total.
  double remaining_equation_loss = 3e-4;

  /// Relative to the range of a field's readings. More precise readings determine the parameters with the minimum noise
  /// weight, and a greater one would only distort the fields.
  double precise_deviation = 0.015;
};

inline constexpr LossOptions loss_options;
} // namespace dealpinn
