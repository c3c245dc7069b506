#include "plugin/comparison.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
Comparison compare(const NodalFields &fields,
                   const NodalFields &truth,
                   const std::vector<Field> &floating_fields,
                   const double pressure_scale)
{
  const std::map<Field, double> ranges = get_field_ranges(truth, pressure_scale);
  Comparison comparison;
  for (const auto &[field, values] : fields)
  {
    std::vector<double> &difference = comparison.differences[field] = values;
    std::transform(values.begin(), values.end(), truth.at(field).begin(), difference.begin(), std::minus<>());
    const double level = contains(floating_fields, field) ? mean(difference) : 0;
    for (double &value : difference)
      value -= level;
    const std::vector<double> &true_values = truth.at(field);
    const double range = ranges.at(field);
    const bool is_constant = range != maximum(true_values) - minimum(true_values);
    const double magnitude = std::max(root_mean_square(true_values), is_constant ? range : 0);
    const double rms = root_mean_square(difference);
    comparison.errors[field] = {rms / range, rms / magnitude,
                                rms * std::sqrt(static_cast<double>(values.size())) / range,
                                std::max(maximum(difference), -minimum(difference))};
  }
  return comparison;
}

Comparison compare(const NodalFields &fields,
                   const Mesh &mesh,
                   const Measurements &measurements,
                   const std::vector<Field> &floating_fields,
                   const double pressure_scale)
{
  NodalFields computed;
  NodalFields measured;
  for (const Measurement &measurement : measurements)
  {
    const Location location = mesh.locator.nearest(measurement.point);
    for (const auto &[field, reading] : measurement.readings)
    {
      computed[field].push_back(location.interpolate(fields.at(field)));
      measured[field].push_back(reading.value);
    }
  }
  return compare(computed, measured, floating_fields, pressure_scale);
}
} // namespace dealpinn
