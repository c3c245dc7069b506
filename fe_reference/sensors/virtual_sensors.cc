#include "fe_reference/sensors/virtual_sensors.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/random.h"
#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
double absolute_noise(const SensorSettings &settings, const Field &field)
{
  if (!field.is_built_in() && settings.field_noise > 0)
    return settings.field_noise;
  // A custom field that is named like a built-in one takes its entry.
  const std::map<std::string, double> by_name{{"ux", settings.velocity_noise},
                                              {"uy", settings.velocity_noise},
                                              {"uz", settings.velocity_noise},
                                              {"p", settings.pressure_noise},
                                              {"T", settings.temperature_noise}};
  return by_name.count(field.name) != 0 ? by_name.at(field.name) : 0;
}
} // namespace

Registry<Layout> &sensor_layouts()
{
  static Registry<Layout> layouts;
  return layouts;
}

std::vector<Point> place_sensors(const SensorSettings &settings, const Mesh &mesh, const std::uint32_t seed)
{
  Random random(seed, Stream::sensor_positions);
  std::vector<Point> points = sensor_layouts().at(settings.own_layout())(settings, mesh, random);
  for (const Point &point : points)
    if (!mesh.locator.find(point))
      throw EntryError({"Points", "Layout"},
                       describe_outside(point, mesh.nodes.dim, mesh.nodes.lower, mesh.nodes.upper));
  return points;
}

double noise_of(const SensorSettings &settings, const Field &field, const std::vector<double> &values)
{
  return std::hypot(settings.noise_level * standard_deviation(values), absolute_noise(settings, field));
}

Measurements read_sensors(const Truth &truth,
                          const std::vector<Point> &points,
                          const SensorSettings &settings,
                          const std::uint32_t seed,
                          const Ranks &ranks)
{
  Measurements measurements;
  for (const Point &point : points)
    measurements.push_back({point, MeasurementKind::sensor, {}});
  for (const Field &field : settings.fields)
  {
    const std::vector<double> values =
        ranks.tabulate(points.size(), [&](const std::size_t i) { return truth(field, points[i]); });
    const double sigma = noise_of(settings, field, values);
    Random random(seed, Stream::sensor_noise, field.index);
    for (std::size_t i = 0; i < points.size(); ++i)
      measurements[i].readings[field] = {values[i] + sigma * random.normal(), sigma};
  }
  return measurements;
}

Measurements read_boundary(const Truth &truth, const Problem &problem, const NodalMesh &mesh)
{
  std::map<unsigned, std::set<Field>> fields_by_node;
  for (std::size_t boundary = 0; boundary < mesh.boundaries.size(); ++boundary)
    for (const Field &field : problem.get_fields(mesh.dim))
      if (problem.has_boundary_data(field, boundary))
        for (const BoundaryNode &node : mesh.boundaries[boundary].nodes)
          fields_by_node[node.node].insert(field);

  Measurements measurements;
  for (const auto &[node, fields] : fields_by_node)
  {
    Measurement &measurement = measurements.emplace_back(Measurement{mesh.points[node], MeasurementKind::boundary, {}});
    for (const Field &field : fields)
      measurement.readings[field] = {truth(field, measurement.point)};
  }
  return measurements;
}
} // namespace dealpinn
