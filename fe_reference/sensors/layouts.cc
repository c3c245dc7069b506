#include "fe_reference/sensors/virtual_sensors.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
double x_at_fraction(const NodalMesh &mesh, const double fraction)
{
  return mesh.lower[0] + fraction * (mesh.upper[0] - mesh.lower[0]);
}

/// The y at which a line of constant x enters a plane mesh, leaves it, enters it again, and so on.
std::vector<double> crossings_at(const Mesh &mesh, const double x)
{
  const auto is_inside = [&](const double y) {
    return y >= mesh.nodes.lower[1] && y <= mesh.nodes.upper[1] && mesh.locator.find({x, y, 0});
  };
  const int n_steps = 4096;
  const double step = (mesh.nodes.upper[1] - mesh.nodes.lower[1]) / n_steps;
  std::vector<double> crossings;
  for (int k = -1; k <= n_steps; ++k)
  {
    const bool was_inside = crossings.size() % 2 == 1;
    double before = mesh.nodes.lower[1] + k * step;
    double after = before + step;
    if (is_inside(after) == was_inside)
      continue;
    for (unsigned i = 0; i < 30; ++i)
      (is_inside((before + after) / 2) == was_inside ? before : after) = (before + after) / 2;
    crossings.push_back(was_inside ? before : after);
  }
  return crossings;
}

std::vector<Point> on_lines(const SensorSettings &settings, const Mesh &mesh, Random & /*random*/)
{
  const std::vector<double> lines = line_positions(settings, mesh.nodes);
  std::vector<Point> points;
  for (std::size_t line = 0; line < lines.size(); ++line)
  {
    const std::vector<double> crossings = crossings_at(mesh, lines[line]);
    if (crossings.empty())
      throw EntryError({"Line positions"},
                       "a line of sensors misses the mesh: " +
                           describe_outside({lines[line], 0, 0}, 2, mesh.nodes.lower, mesh.nodes.upper));
    double length = 0;
    for (std::size_t k = 0; k + 1 < crossings.size(); k += 2)
      length += crossings[k + 1] - crossings[k];
    const std::size_t count = (settings.count - points.size()) / (lines.size() - line);
    for (std::size_t i = 0; i < count; ++i)
    {
      double y = crossings[0] + length * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
      for (std::size_t k = 1; k + 1 < crossings.size() && y > crossings[k]; k += 2)
        y += crossings[k + 1] - crossings[k];
      points.push_back({lines[line], y, 0});
    }
  }
  return points;
}

std::vector<Point> on_nodes_below(const double end, const unsigned count, const NodalMesh &mesh, Random &random)
{
  std::vector<Point> nodes;
  std::copy_if(mesh.points.begin(), mesh.points.end(), std::back_inserter(nodes),
               [&](const Point &point) { return point[0] < end; });
  if (nodes.size() < count)
    throw EntryError({"Count", "Zone end"},
                     fmt::format("there are {} sensors, but only {} nodes to put them on.", count, nodes.size()));
  return random.choose(nodes, count);
}

std::vector<Point> at_random(const SensorSettings &settings, const Mesh &mesh, Random &random)
{
  return on_nodes_below(HUGE_VAL, settings.count, mesh.nodes, random);
}

std::vector<Point> in_zone(const SensorSettings &settings, const Mesh &mesh, Random &random)
{
  return on_nodes_below(settings.zone_end.value_or(x_at_fraction(mesh.nodes, 0.4)), settings.count, mesh.nodes, random);
}

std::vector<Point> as_listed(const SensorSettings &settings, const Mesh & /*mesh*/, Random & /*random*/)
{
  if (settings.points.empty())
    throw EntryError({"Points", "Layout"}, "this layout needs Points, as in '-0.04, 0; 0.005, 0'.");
  return settings.points;
}
} // namespace

std::vector<double> line_positions(const SensorSettings &settings, const NodalMesh &mesh)
{
  if (!settings.line_positions.empty())
    return settings.line_positions;
  return {x_at_fraction(mesh, 1.0 / 15), x_at_fraction(mesh, 74.0 / 75)};
}

DEALPINN_REGISTER_SENSOR_LAYOUT(at_random, "random")
DEALPINN_REGISTER_SENSOR_LAYOUT(on_lines, "lines")
DEALPINN_REGISTER_SENSOR_LAYOUT(in_zone, "zone")
DEALPINN_REGISTER_SENSOR_LAYOUT(as_listed, "points")
} // namespace dealpinn
