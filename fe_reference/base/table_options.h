#pragma once

#include <string>
#include <utility>
#include <vector>

namespace dealpinn
{
enum class DecimalMark
{
  automatic,
  point,
  comma
};

/// The order of day, month and year in a date that does not show it, such as 01/02/2026.
enum class DateOrder
{
  automatic,
  day_first,
  month_first,
  year_first
};

/// Pairs of a column's name in the file and its new name. The new name "ignore" excludes the column.
using RenamedColumns = std::vector<std::pair<std::string, std::string>>;
} // namespace dealpinn
