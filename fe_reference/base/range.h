#pragma once

#include <cmath>
#include <limits>
#include <string>

namespace dealpinn
{
/// The values that a parameter may take.
struct Range
{
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  bool includes_lower = true;

  bool contains(const double value) const
  {
    return (includes_lower ? value >= lower : value > lower) && value <= upper;
  }

  /// As the end of "It must be ...".
  std::string describe() const;

  /// A value strictly inside, for any number `free`. It is `guess` where that is zero.
  template <typename Number>
  Number from_unbounded(const Number &free, const double guess) const
  {
    using std::exp;
    const bool has_lower = std::isfinite(lower);
    const bool has_upper = std::isfinite(upper);
    if (has_lower && has_upper)
      return Number(lower + (upper - lower) / (1 + (upper - guess) / (guess - lower) * exp(-free)));
    if (has_lower || has_upper)
    {
      const double bound = has_lower ? lower : upper;
      return Number(bound + (guess - bound) * exp(free));
    }
    return Number(guess + (guess == 0 ? 1 : std::abs(guess)) * free);
  }
};

inline constexpr Range any_value{};
inline constexpr Range positive{0, any_value.upper, false};
inline constexpr Range non_negative{0, any_value.upper};

/// In K. A lower value is far more likely to be in °C than to be meant.
inline constexpr Range absolute_temperature{200, any_value.upper};

constexpr Range between(const double lower, const double upper)
{
  return {lower, upper};
}
} // namespace dealpinn
