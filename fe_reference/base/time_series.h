#pragma once

#include <vector>

namespace dealpinn
{
/// The uncertainty of the mean of a time series.
struct MeanError
{
  double standard_error = 0;
  double drift = 0; ///< of a linear trend from the first sample to the last; 0 unless it is significant
  bool is_autocorrelated = false;
};

/// For independent samples the standard error is s / √n. For autocorrelated ones it is the largest estimate from batch
/// means. With a drift it is at least the standard deviation of the trend, which averaging does not reduce.
MeanError estimate_mean_error(const std::vector<double> &samples);
} // namespace dealpinn
