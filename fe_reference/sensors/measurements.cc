#include "fe_reference/sensors/measurements.h"

#include <fmt/format.h>

#include <set>

namespace dealpinn
{
std::string describe_outside(const Point &point, const unsigned dim, const Point &lower, const Point &upper)
{
  std::vector<std::string> spans;
  for (unsigned axis = 0; axis < dim; ++axis)
    spans.push_back(fmt::format("{} = {:.4g} to {:.4g} m", axis_names[axis], lower[axis], upper[axis]));
  const bool is_far = distance(point, lower) > 3 * distance(upper, lower);
  return fmt::format("the point ({:g}) m is outside the mesh, which spans {}.{}",
                     fmt::join(point.begin(), point.begin() + dim, ", "), fmt::join(spans, ", "),
                     is_far ? " Is it in mm?" : "");
}

void write_measurements(std::ostream &out, const Measurements &measurements, const unsigned dim)
{
  std::set<Field> measured;
  std::set<Field> noisy;
  for (const Measurement &measurement : measurements)
    for (const auto &[field, reading] : measurement.readings)
    {
      measured.insert(field);
      if (reading.sigma > 0)
        noisy.insert(field);
    }

  out << fmt::format("# dealpinn measurements: format 1 (SI units)\n{}",
                     fmt::join(axis_names.begin(), axis_names.begin() + dim, ","));
  for (const Field &field : measured)
    out << ',' << field.name;
  for (const Field &field : noisy)
    out << ',' << field.name << "_sigma";
  out << ",kind\n";
  for (const Measurement &measurement : measurements)
  {
    const auto write_cells = [&](const std::set<Field> &fields, double Reading::*number)
    {
      for (const Field &field : fields)
      {
        const auto found = measurement.readings.find(field);
        out << (found == measurement.readings.end() ? "," : fmt::format(",{}", found->second.*number));
      }
    };
    out << fmt::format("{}", fmt::join(measurement.point.begin(), measurement.point.begin() + dim, ","));
    write_cells(measured, &Reading::value);
    write_cells(noisy, &Reading::sigma);
    out << (measurement.kind == MeasurementKind::sensor ? ",sensor\n" : ",boundary\n");
  }
}
} // namespace dealpinn
