#pragma once

#include <cstddef>

namespace dealpinn
{
/// The tuned constants of the diagnosis and the verdict.
struct VerdictOptions
{
  /// The error may be this many times the uncertainty, which is only a first-order estimate.
  double safety_factor = 1.5;

  /// For each field. Each reading costs one solve with the normal matrix.
  std::size_t max_leave_one_out_readings = 24;

  /// The validation has this many times the points of a step, to find errors between those.
  double validation_point_factor = 3;

  /// A network's approximation error gives even a constant field a range, of up to this fraction of the field's scale.
  double approximation_error = 1e-3;

  /// Noise alone leaves n readings an RMS misfit of 1 ± 1 / sqrt(2 n) standard deviations. The limit is
  /// `noise_misfit_sigmas` times that scatter above `max_noise_misfit`, which allows for estimated deviations.
  double max_noise_misfit = 1.3;
  double noise_misfit_sigmas = 4;

  /// The count of regions along each axis, among which the greatest error is located.
  double n_regions = 8;
};

inline constexpr VerdictOptions verdict_options;
} // namespace dealpinn
