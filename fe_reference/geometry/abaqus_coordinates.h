#pragma once

#include "fe_reference/base/point.h"
#include "fe_reference/geometry/abaqus_keywords.h"

// All of these throw MeshError.
namespace dealpinn
{
/// The three fields from the index `first` on. An empty or missing one is 0.
Point parse_abaqus_point(const std::vector<std::string> &fields, std::size_t first);

/// Applies a data line of *Instance: a translation, or a rotation by two points on the axis and an angle in degrees.
Point place_abaqus_point(const Point &point, const std::vector<std::string> &fields);

/// The Cartesian coordinate system of the nodes that follow *System. The default is the global one.
class AbaqusSystem
{
public:
  AbaqusSystem() = default;

  /// The data are the origin, a point on the x axis and a point in the xy plane. Each may be missing.
  explicit AbaqusSystem(const AbaqusKeyword &keyword);

  Point convert_to_global(const Point &local) const;

private:
  Point origin{};
  std::array<Point, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};
} // namespace dealpinn
