#pragma once

#include "fe_reference/problem/field.h"

namespace dealpinn
{
/// In m/s: the largest magnitude of a velocity component. Zero without flow.
double get_max_speed(const NodalFields &fields);

/// The positive range against which an error of each field is measured. The range of a constant field is only numerical
/// error, so it is replaced: by the maximum speed for a velocity component, by `viscous_stress` for the pressure, and
/// by one SI unit for any other field or where those are zero.
std::map<Field, double> get_field_ranges(const NodalFields &fields, double viscous_stress);
} // namespace dealpinn
