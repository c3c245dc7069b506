#include "fe_reference/base/table_log.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/range.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/table_layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dealpinn
{
namespace
{
constexpr std::size_t max_listed_items = 12;

/// Such as 999, -9999.9 and 99999.99.
bool has_only_nines(const double value)
{
  const double magnitude = std::abs(value);
  return magnitude >= 999 && std::fmod(std::floor(magnitude), 1000) == 999 &&
         fmt::format("{}", magnitude).find_first_not_of("9.") == std::string::npos;
}

/// A code that could also be a reading. It is a gap only outside the range of the other values in its column.
bool may_be_missing_value_code(const double value)
{
  static const std::vector<double> magnitudes{999.25, 6999, 7999, 8888, 888.8, 32767, 32768, 65535, 3276.7, 3276.8};
  static const std::vector<double> negative_codes{-99, -99.9, -99.99, -127, -888};
  return has_only_nines(value) || contains(magnitudes, std::abs(value)) || contains(negative_codes, value);
}

const Range empty_range{HUGE_VAL, -HUGE_VAL};

void extend_range(Range &range, const double value)
{
  range = between(std::min(range.lower, value), std::max(range.upper, value));
}

std::string format_count(const std::size_t count, const std::string &noun)
{
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_list(std::vector<std::string> items)
{
  if (items.size() > max_listed_items)
  {
    items[max_listed_items - 1] = fmt::format("and {} more", items.size() - max_listed_items + 1);
    items.resize(max_listed_items);
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

/// As "3 lines (5-6, 9)".
std::string format_lines(std::vector<std::size_t> lines)
{
  std::sort(lines.begin(), lines.end());
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last)
  {
    while (last + 1 < lines.size() && lines[last + 1] <= lines[last] + 1)
      ++last;
    ranges.push_back(first == last ? fmt::to_string(lines[first]) : fmt::format("{}-{}", lines[first], lines[last]));
  }
  return fmt::format("{} ({})", format_count(lines.size(), "line"), format_list(ranges));
}

std::string describe_range(const Table::Column &column, const Range &range)
{
  const std::string si_unit = get_si_unit(column.measure);
  const Unit &unit = column.units.front();
  std::string text = column.unit_spelling.empty() ? "no unit stated" : "in " + column.unit_spelling;
  const bool has_one_unit =
      std::none_of(column.units.begin(), column.units.end(), [&](const Unit &other) { return other != unit; });
  if (!has_one_unit)
    text = "in the unit of each block";
  if (range.lower > range.upper)
    return text + ", no value";
  if (has_one_unit && unit != Unit{})
    return fmt::format("{}, {:.6g} to {:.6g} ({:.6g} to {:.6g} {})", text, (range.lower - unit.offset) / unit.factor,
                       (range.upper - unit.offset) / unit.factor, range.lower, range.upper, si_unit);
  // Conduction may be stated in any unit of temperature.
  const bool is_as_written =
      column.measure == Measure::temperature && column.unit_spelling.size() <= 1 && column.unit_spelling != "K";
  return fmt::format("{}, {:.6g} to {:.6g}{}", text, range.lower, range.upper, is_as_written ? "" : " " + si_unit);
}
} // namespace

RowSelection select_all_rows(const Table &table)
{
  RowSelection rows;
  for (const Table::Row &row : table.rows())
    rows.push_back(&row);
  return rows;
}

bool is_missing_value_code(const double value)
{
  return std::abs(value) >= 1e30 || (value <= -9999 && has_only_nines(value));
}

std::vector<std::optional<double>>
TableLog::read_values(const Table::Column &column, const std::string &role, const RowSelection &rows)
{
  std::vector<std::optional<double>> values(rows.size());
  Range readings = empty_range;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (const std::string &cell = rows[i]->cells[column.index]; !cell.empty() && !is_gap_marker(cell))
    {
      const double value = table.parse_cell(cell, *rows[i], column.index, column.measure, column.units[rows[i]->block]);
      values[i] = value;
      // A sweep that is set to end at 1000/s may end at 999.9/s.
      if (!is_missing_value_code(value) &&
          (!may_be_missing_value_code(value) || (column.measure == Measure::shear_rate && value > 0)))
        extend_range(readings, value);
    }

  Range range = empty_range;
  std::map<std::string, std::size_t> gap_counts;
  for (std::size_t i = 0; i < rows.size(); ++i)
  {
    const double value = values[i].value_or(0);
    const double margin = 0.02 * std::abs(value);
    if (is_missing_value_code(value) ||
        (may_be_missing_value_code(value) && (value < readings.lower - margin || value > readings.upper + margin)))
      values[i].reset();
    if (values[i])
      extend_range(range, values[i].emplace(column.units[rows[i]->block].convert_to_si(value)));
    else if (table.has_cell(*rows[i], column.index))
      ++gap_counts[rows[i]->cells[column.index]];
  }

  std::vector<std::string> gaps;
  std::size_t gap_count = 0;
  for (const auto &[cell, count] : gap_counts)
  {
    gaps.push_back(fmt::format("{} × {}", count, cell.empty() ? "empty" : cell));
    gap_count += count;
  }
  add_column(
      column.index,
      fmt::format("{}, {}{}", role, describe_range(column, range),
                  gaps.empty() ? "" : fmt::format(", {} ({})", format_count(gap_count, "gap"), format_list(gaps))));
  return values;
}

std::vector<double>
TableLog::read_required_values(const Table::Column &column, const std::string &role, const RowSelection &rows)
{
  std::vector<double> values;
  Range range = empty_range;
  for (const Table::Row *row : rows)
    extend_range(range, values.emplace_back(table.required_number(*row, column)));
  add_column(column.index, fmt::format("{}, {}", role, describe_range(column, range)));
  return values;
}

void TableLog::add_column(const std::size_t column, const std::string &description)
{
  if (!contains(column_descriptions[column], description))
    column_descriptions[column].push_back(description);
}

void TableLog::append_to(std::vector<std::string> *input_log) const
{
  if (input_log == nullptr)
    return;
  const TableLayout &layout = table.get_layout();
  input_log->push_back(fmt::format("Read {}: {} in {}.", table.get_file().string(),
                                   format_count(layout.rows.size(), "row"),
                                   format_count(layout.blocks.size(), "block")));
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < layout.names.size(); ++column)
    if (has_column(column))
      input_log->push_back(
          fmt::format("  '{}': {}.", table.get_heading(column), fmt::join(column_descriptions.at(column), "; ")));
    else
      unused.push_back(table.get_heading(column).empty() ? fmt::format("column {}", column + 1)
                                                         : "'" + table.get_heading(column) + "'");
  if (!unused.empty())
    input_log->push_back(fmt::format("  Columns not used: {}.", fmt::join(unused, ", ")));
  for (const auto *skipped : {&layout.skipped_lines, &skipped_lines})
    for (const auto &[reason, lines] : *skipped)
      input_log->push_back(fmt::format("  Not used, {}: {}.", reason, format_lines(lines)));
  if (!layout.short_lines.empty())
    input_log->push_back(fmt::format("  Shorter than the header, and read with empty last cells: {}.",
                                     format_lines(layout.short_lines)));
  for (const std::string &note : notes)
    input_log->push_back("  " + note);
}
} // namespace dealpinn
