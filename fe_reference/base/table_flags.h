#pragma once

#include "fe_reference/base/table_log.h"

namespace dealpinn
{
/// The rows that no column of validity flags excludes. With a `prefix`, only flags named after it count, as "TC1 flag"
/// is after "TC1". Throws InputError for flags whose meaning is ambiguous, or that exclude all rows.
RowSelection select_valid_rows(TableLog &log, RowSelection rows, const std::string &prefix = "");

/// The aliases for `renamed_columns`.
Table::Aliases get_renaming_aliases(const RenamedColumns &renamed_columns);
} // namespace dealpinn
