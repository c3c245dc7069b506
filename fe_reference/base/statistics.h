#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

// Statistics of a sample that is not empty.
namespace dealpinn
{
inline double mean(const std::vector<double> &values)
{
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The root of the mean square distance from `centre`.
inline double root_mean_square(const std::vector<double> &values, const double centre = 0)
{
  double sum = 0;
  for (const double value : values)
    sum += (value - centre) * (value - centre);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

inline double standard_deviation(const std::vector<double> &values)
{
  return root_mean_square(values, mean(values));
}

inline double minimum(const std::vector<double> &values)
{
  return *std::min_element(values.begin(), values.end());
}

inline double maximum(const std::vector<double> &values)
{
  return *std::max_element(values.begin(), values.end());
}

/// The value that this share of the others lies below.
inline double quantile(std::vector<double> values, const double share)
{
  const std::size_t rank =
      std::min(static_cast<std::size_t>(share * static_cast<double>(values.size())), values.size() - 1);
  std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
  return values[rank];
}

inline double median(const std::vector<double> &values)
{
  return quantile(values, 0.5);
}
} // namespace dealpinn
