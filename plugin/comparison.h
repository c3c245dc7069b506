#pragma once

#include "fe_reference/problem/field_ranges.h"
#include "fe_reference/sensors/measurements.h"

namespace dealpinn
{
/// Norms of an error over the nodes, as fractions but for `max`, which is in the field's unit.
struct FieldError
{
  double rms_over_range;
  double relative_l2;
  double l2_over_range;
  double max;
};

/// How fields differ from the truth.
struct Comparison
{
  NodalFields differences; ///< the field minus the truth
  std::map<Field, FieldError> errors;
};

/// The mean difference of each of `floating_fields` is removed. A constant field is measured against the scale of
/// `get_field_ranges`, for which a constant pressure needs `pressure_scale`.
Comparison compare(const NodalFields &fields,
                   const NodalFields &truth,
                   const std::vector<Field> &floating_fields,
                   double pressure_scale = 0);

/// The same for fields on a mesh, at the points of measurements that count as the truth.
Comparison compare(const NodalFields &fields,
                   const Mesh &mesh,
                   const Measurements &measurements,
                   const std::vector<Field> &floating_fields,
                   double pressure_scale = 0);
} // namespace dealpinn
