#include "fe_reference/geometry/abaqus_coordinates.h"

#include "fe_reference/geometry/mesh_scanner.h"

namespace dealpinn
{
Point parse_abaqus_point(const std::vector<std::string> &fields, const std::size_t first)
{
  Point point{};
  for (std::size_t axis = 0; axis < 3 && first + axis < fields.size(); ++axis)
    point[axis] = fields[first + axis].empty() ? 0 : parse_real(fields[first + axis]);
  return point;
}

Point place_abaqus_point(const Point &point, const std::vector<std::string> &fields)
{
  const Point origin = parse_abaqus_point(fields, 0);
  if (fields.size() <= 3)
    return add_scaled(point, 1, origin);
  // Rodrigues' formula.
  const Point axis = normalised(add_scaled(parse_abaqus_point(fields, 3), -1, origin));
  const double angle = parse_abaqus_point(fields, 6)[0] * M_PI / 180;
  const Point offset = add_scaled(point, -1, origin);
  const Point projection = add_scaled(origin, dot(axis, offset), axis);
  const Point rotated = add_scaled(add_scaled(projection, std::cos(angle), add_scaled(point, -1, projection)),
                                   std::sin(angle), cross(axis, offset));
  if (fields.size() != 7 || !std::isfinite(norm(rotated)))
    throw MeshError("the rotation of an instance needs two different points and an angle.");
  return rotated;
}

AbaqusSystem::AbaqusSystem(const AbaqusKeyword &keyword)
{
  if (keyword.data.empty())
    return;
  const std::vector<std::string> fields = split_abaqus_fields(keyword.data[0].text);
  auto &[x, y, z] = axes;
  origin = parse_abaqus_point(fields, 0);
  if (fields.size() > 3)
    x = add_scaled(parse_abaqus_point(fields, 3), -1, origin);
  if (keyword.data.size() > 1)
    z = normalised(cross(x, add_scaled(parse_abaqus_point(split_abaqus_fields(keyword.data[1].text), 0), -1, origin)));
  y = normalised(cross(z, x));
  x = cross(y, z);
}

Point AbaqusSystem::convert_to_global(const Point &local) const
{
  Point point = origin;
  for (unsigned axis = 0; axis < 3; ++axis)
    point = add_scaled(point, local[axis], axes[axis]);
  return point;
}
} // namespace dealpinn
