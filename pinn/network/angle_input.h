#pragma once

#include "pinn/network/input_map.h"

#include <algorithm>

namespace dealpinn
{
/// Appends the angle around `origin`. Returns false instead if some of `points` lie behind it, where the angle jumps.
inline bool add_angle(const Point &origin, const Point &inward, const std::vector<Point> &points, InputMap &inputs)
{
  constexpr double max_angle = 0.85 * M_PI; // the jump is at π
  const Feature angle{Feature::Kind::angle, 0, 0, 0, 1, 0, origin, inward};
  const auto is_ahead = [&](const Point &point) { return std::abs(angle.value(point)) < max_angle; };
  if (!std::all_of(points.begin(), points.end(), is_ahead))
    return false;
  inputs.push_back(normalised(angle, points));
  return true;
}
} // namespace dealpinn
