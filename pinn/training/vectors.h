#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace dealpinn
{
/// a + factor b, as long as a.
inline std::vector<double> add_scaled(std::vector<double> a, const double factor, const std::vector<double> &b)
{
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i] += factor * b[i];
  return a;
}

inline double inner_product(const std::vector<double> &a, const std::vector<double> &b)
{
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double norm(const std::vector<double> &a)
{
  return std::sqrt(inner_product(a, a));
}
} // namespace dealpinn
