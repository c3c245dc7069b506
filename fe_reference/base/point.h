#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <string_view>

namespace dealpinn
{
/// A position in m, or another vector in space. The components beyond the dimension of the mesh are zero.
using Point = std::array<double, 3>;

inline constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};

/// A scalar that depends on the position.
using SpatialFunction = std::function<double(const Point &)>;

inline double dot(const Point &a, const Point &b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point cross(const Point &a, const Point &b)
{
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double norm(const Point &a)
{
  return std::sqrt(dot(a, a));
}

/// a + factor b.
inline Point add_scaled(const Point &a, const double factor, const Point &b)
{
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

inline double distance(const Point &a, const Point &b)
{
  return norm(add_scaled(a, -1, b));
}

inline Point normalised(const Point &a)
{
  return add_scaled({}, 1 / norm(a), a);
}

} // namespace dealpinn
