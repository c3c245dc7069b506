#include "fe_reference/base/time_series.h"

#include "fe_reference/base/statistics.h"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace dealpinn
{
namespace
{
constexpr std::size_t min_batch_count = 4;
constexpr std::size_t trend_batch_count = 8;
constexpr double correlation_significance = 0.005;
constexpr double drift_significance = 0.001;
constexpr double normal_quantile = 2.576; // of `correlation_significance`

std::vector<double> compute_batch_means(const std::vector<double> &samples, const std::size_t batch_count)
{
  std::vector<double> means;
  const auto get_start = [&](const std::size_t batch)
  { return samples.begin() + static_cast<std::ptrdiff_t>(batch * samples.size() / batch_count); };
  for (std::size_t batch = 0; batch < batch_count; ++batch)
    means.push_back(mean({get_start(batch), get_start(batch + 1)}));
  return means;
}

double compute_independent_error(const std::vector<double> &samples)
{
  return standard_deviation(samples) / std::sqrt(static_cast<double>(samples.size()) - 1);
}

bool has_lag_one_correlation(const std::vector<double> &samples)
{
  const auto count = static_cast<double>(samples.size());
  const double centre = mean(samples);
  double covariance = 0;
  for (std::size_t i = 1; i < samples.size(); ++i)
    covariance += (samples[i - 1] - centre) * (samples[i] - centre) / count;
  return covariance / std::pow(standard_deviation(samples), 2) + 1 / count > normal_quantile / std::sqrt(count);
}

/// Student's test of the slope, on batch means so that short-range correlation does not pass as a trend.
double estimate_drift(const std::vector<double> &samples)
{
  const std::vector<double> means = compute_batch_means(samples, std::min(samples.size(), trend_batch_count));
  if (means.size() < 3)
    return 0;
  const auto count = static_cast<double>(means.size());
  const double centre = mean(means);
  const double index_square_sum = count * (count * count - 1) / 12;
  double slope = 0;
  for (std::size_t i = 0; i < means.size(); ++i)
    slope += (static_cast<double>(i) - (count - 1) / 2) * (means[i] - centre) / index_square_sum;
  const double explained = slope * slope * index_square_sum;
  const double residual = count * std::pow(standard_deviation(means), 2) - explained;
  const double threshold = boost::math::quantile(boost::math::students_t(count - 2), 1 - drift_significance / 2);
  const bool is_significant = explained * (count - 2) > threshold * threshold * residual;
  return is_significant ? slope * count * (1 - 1 / static_cast<double>(samples.size())) : 0;
}
} // namespace

MeanError estimate_mean_error(const std::vector<double> &samples)
{
  if (minimum(samples) == maximum(samples))
    return {};
  const double independent_error = compute_independent_error(samples);
  MeanError result{independent_error, estimate_drift(samples), has_lag_one_correlation(samples)};
  double batch_error = independent_error;
  for (std::size_t batch_count = min_batch_count; 2 * batch_count <= samples.size(); batch_count *= 2)
  {
    const double error = compute_independent_error(compute_batch_means(samples, batch_count));
    const auto degrees_of_freedom = static_cast<double>(batch_count - 1);
    result.is_autocorrelated |=
        degrees_of_freedom * std::pow(error / independent_error, 2) >
        boost::math::quantile(boost::math::chi_squared(degrees_of_freedom), 1 - correlation_significance);
    batch_error = std::max(batch_error, error);
  }
  result.standard_error =
      std::max(result.is_autocorrelated ? batch_error : independent_error, std::abs(result.drift) / std::sqrt(12.0));
  return result;
}
} // namespace dealpinn
