#include "fe_reference/fitting/weighted_readings.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
/// The deviation of a reading that states none, over its field's range.
constexpr double assumed_deviation = 1e-3;

/// Readings that span less than this fraction of their field's range count as equal.
constexpr double min_range_fraction = 1e-2;
} // namespace

WeightedReadings::WeightedReadings(const Measurements &measurements, std::vector<Field> floating_fields_)
    : floating_fields(std::move(floating_fields_))
{
  NodalFields values;
  for (const Measurement &measurement : measurements)
    for (const auto &[field, reading] : measurement.readings)
    {
      rows.push_back({measurement.point, field, reading, reading.sigma});
      values[field].push_back(reading.value);
    }
  for (const auto &[field, field_values] : values)
    reading_ranges[field] = maximum(field_values) - minimum(field_values);
}

void WeightedReadings::update_deviations(const std::map<Field, double> &field_ranges)
{
  for (Row &row : rows)
    if (row.reading.sigma == 0)
    {
      const double reading_range = reading_ranges.at(row.field);
      const double field_range = field_ranges.at(row.field);
      row.deviation =
          assumed_deviation * (reading_range > min_range_fraction * field_range ? reading_range : field_range);
    }
}

SmallVector WeightedReadings::get_residuals(const NodalFields &fields, const Mesh &mesh) const
{
  return weight_differences(fields, mesh, 1);
}

SmallVector WeightedReadings::get_derivatives(const NodalFields &slopes, const Mesh &mesh) const
{
  return weight_differences(slopes, mesh, 0);
}

std::map<Field, double> WeightedReadings::get_max_misfits(const SmallVector &residuals) const
{
  std::map<Field, double> misfits;
  for (std::size_t i = 0; i < rows.size(); ++i)
    misfits[rows[i].field] = std::max(misfits[rows[i].field], std::abs(residuals[i]) * rows[i].deviation);
  return misfits;
}

bool WeightedReadings::has_stated_deviations() const
{
  return std::any_of(rows.begin(), rows.end(), [](const Row &row) { return row.reading.sigma > 0; });
}

SmallVector
WeightedReadings::weight_differences(const NodalFields &fields, const Mesh &mesh, const double reading_factor) const
{
  SmallVector differences(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
  {
    const auto &[point, field, reading, deviation] = rows[i];
    differences[i] =
        (mesh.locator.nearest(point).interpolate(fields.at(field)) - reading_factor * reading.value) / deviation;
  }
  for (const Field &field : floating_fields)
  {
    SmallVector level(rows.size());
    std::transform(rows.begin(), rows.end(), level.begin(),
                   [&](const Row &row) { return row.field == field ? 1 / row.deviation : 0; });
    if (const double weight = ublas::inner_prod(level, level); weight > 0)
      differences -= ublas::inner_prod(level, differences) / weight * level;
  }
  return differences;
}
} // namespace dealpinn
