#include "fe_reference/problem/field_ranges.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
/// Over the speed or the viscous stress. A discretisation leaves up to this variation in a constant field.
constexpr double min_relative_range = 1e-3;

/// Over the field's magnitude. The solvers' tolerances leave up to this variation.
constexpr double solver_noise = 1e-9;

/// In SI units. A field that is zero has no magnitude to compare its rounding errors with.
constexpr double negligible_value = 1e-12;

double get_magnitude(const std::vector<double> &values)
{
  return std::max(maximum(values), -minimum(values));
}
} // namespace

double get_max_speed(const NodalFields &fields)
{
  double speed = 0;
  for (const auto &[field, values] : fields)
    if (is_velocity(field))
      speed = std::max(speed, get_magnitude(values));
  return speed > negligible_value ? speed : 0;
}

std::map<Field, double> get_field_ranges(const NodalFields &fields, const double viscous_stress)
{
  const double speed = get_max_speed(fields);
  double max_magnitude = 0; // a custom field has no unit, so only the other fields tell what is negligible
  for (const auto &[field, values] : fields)
    max_magnitude = std::max(max_magnitude, get_magnitude(values));
  std::map<Field, double> ranges;
  for (const auto &[field, values] : fields)
  {
    const double range = maximum(values) - minimum(values);
    const double scale = is_velocity(field) ? speed : (field == Field::p ? viscous_stress : 0);
    const bool is_constant = range <= std::max({min_relative_range * scale, solver_noise * get_magnitude(values),
                                                negligible_value * (field.is_built_in() ? 1 : max_magnitude)});
    ranges[field] = is_constant ? (scale > 0 ? scale : 1) : range;
  }
  return ranges;
}
} // namespace dealpinn
