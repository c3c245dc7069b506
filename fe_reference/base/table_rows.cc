#include "fe_reference/base/table_rows.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/table_layout.h"
#include "fe_reference/base/text.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <cmath>

namespace dealpinn
{
namespace
{
using Cells = std::vector<std::string>;

/// Between blanks, joins "2026-03-01 1:05:20 PM" into one cell.
void join_timestamp(Cells &cells, const std::size_t column_count)
{
  for (std::size_t i = cells.size(); i-- > 1 && cells.size() > column_count;)
    if (cells[i] == "AM" || cells[i] == "PM" || (boost::contains(cells[i], ":") && !is_number(cells[i - 1])))
    {
      cells[i - 1] += " " + cells[i];
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));
    }
}

/// The relative difference of two cells, from 0 to 1.
double compare_cells(const std::string &first, const std::string &second)
{
  const auto parse = [](const std::string &cell)
  {
    const NumberReadings readings = interpret_number(cell);
    return readings.with_point ? readings.with_point : readings.with_comma;
  };
  const std::optional<double> a = parse(first);
  const std::optional<double> b = parse(second);
  if (!a || !b)
    return a || b ? 1 : 0;
  return *a == *b ? 0 : std::abs(*a - *b) / (std::abs(*a) + std::abs(*b));
}

/// Whether the last cells of a short row match `full_row` far better if they are moved to its end.
bool appears_shifted(const Cells &cells, const Cells &full_row)
{
  double unshifted = 0;
  double shifted = 0;
  for (std::size_t count = 1; count <= cells.size() && cells.size() < full_row.size(); ++count)
  {
    const std::size_t index = cells.size() - count;
    unshifted += compare_cells(cells[index], full_row[index]);
    shifted += compare_cells(cells[index], full_row[full_row.size() - count]);
    if (3 * shifted < unshifted)
      return true;
  }
  return false;
}

/// Whether a row lacks a cell for a column other than a trailing one for remarks.
bool is_incomplete(const SplitLine &row, const Header &header)
{
  const auto is_remark = [](const Heading &heading) {
    return contains<std::string>({"comment", "comments", "remark", "remarks", "note", "notes"}, heading.name);
  };
  return row.full_count < header.headings.size() &&
         !std::all_of(header.headings.begin() + static_cast<std::ptrdiff_t>(row.full_count), header.headings.end(),
                      is_remark);
}

/// RheoCompass starts its header with the label "Interval data:", which is lost when the rows are trimmed.
void restore_label_cell(SplitLine &row, const Header &header)
{
  const Heading &first = header.headings[0];
  if (boost::ends_with(first.text, ":") && boost::contains(first.name, "data") && !row.cells.empty() &&
      is_number(row.cells[0]) && row.cells.size() < header.headings.size())
  {
    row.cells.insert(row.cells.begin(), "");
    ++row.full_count;
  }
}
} // namespace

SplitLine split_row(const std::string &line, const Header &header)
{
  SplitLine split = split_line(line, header.separator);
  if (header.separator == ' ')
  {
    join_timestamp(split.cells, header.headings.size());
    split.full_count = split.cells.size();
  }
  return split;
}

std::size_t count_numbers(const Cells &cells)
{
  return std::count_if(cells.begin(), cells.end(), is_number);
}

bool has_required_value(const Cells &cells, const Header &header)
{
  const auto is_value = [](const std::string &cell) { return is_number(cell.substr(0, cell.find_first_of(" |"))); };
  return std::any_of(header.required_columns.begin(), header.required_columns.end(),
                     [&](const std::size_t column)
                     { return column < cells.size() && (is_value(cells[column]) || is_gap_marker(cells[column])); });
}

bool starts_with_text(const Cells &cells)
{
  return !cells.empty() && !cells[0].empty() && !starts_with_number(cells[0]) && !is_gap_marker(cells[0]);
}

bool is_summary(const Cells &cells)
{
  static const Cells labels{"total",  "totals",  "sum",   "mean",       "average", "avg",
                            "median", "min",     "max",   "minimum",    "maximum", "std",
                            "stdev",  "std dev", "summe", "mittelwert", "gesamt",  "standard deviation"};
  return starts_with_text(cells) &&
         contains(labels, canonical(boost::trim_right_copy_if(cells[0], boost::is_any_of(":."))));
}

std::vector<std::size_t>
align_rows(std::vector<BlockRow> &rows, const Header &header, const std::filesystem::path &file)
{
  for (BlockRow &row : rows)
    restore_label_cell(row.split, header);
  auto full_row =
      std::find_if(rows.begin(), rows.end(), [&](const BlockRow &row) { return !is_incomplete(row.split, header); });
  std::vector<std::size_t> short_lines;
  for (auto row = rows.begin(); row != rows.end(); ++row)
  {
    const Cells &cells = row->split.cells;
    const bool is_short = is_incomplete(row->split, header);
    if (cells.size() > header.headings.size() || (is_short && (full_row == rows.end() || header.separator == ' ' ||
                                                               appears_shifted(cells, full_row->split.cells))))
      throw_line_error(
          file, row->line_index + 1,
          fmt::format("the row has {} cells, but the header has {}. {}", cells.size(), header.headings.size(),
                      header.separator == ' ' ? "Between blanks a cell can't be empty or hold a blank."
                                              : "Give each column one heading, and one cell in each row."));
    if (is_short)
      short_lines.push_back(row->line_index + 1);
    else
      full_row = row;
  }
  return short_lines;
}
} // namespace dealpinn
