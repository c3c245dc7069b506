#pragma once

#include <cmath>

namespace dealpinn
{
/// The gap between two equal rolls whose nip is at the origin. Lengths are in m.
struct RollGap
{
  double radius;
  double width; ///< the whole gap at the nip

  /// The rolls' surfaces are y = ±half_height(x).
  template <typename Number>
  Number half_height(const Number &x) const
  {
    using std::sqrt;
    return Number(width / 2 + x * x / (radius + sqrt(radius * radius - x * x)));
  }

  /// The x > 0 at which the whole gap has this height.
  double position_of(const double height) const
  {
    return std::sqrt((height - width) * (radius - (height - width) / 4));
  }
};
} // namespace dealpinn
