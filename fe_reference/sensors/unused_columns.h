#pragma once

#include "fe_reference/base/table_log.h"
#include "fe_reference/problem/field.h"

namespace dealpinn
{
/// Throws InputError for a column of numbers that `log` has not read and that may be one of the `absent_fields` under
/// another name, a standard deviation, or a validity flag. Any other such column is only listed in the log.
void check_unused_columns(const TableLog &log, const std::vector<Field> &absent_fields);
} // namespace dealpinn
