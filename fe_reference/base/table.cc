#include "fe_reference/base/table.h"

#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/table_layout.h"
#include "fe_reference/base/unicode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dealpinn
{
namespace
{
/// No temperature that is read with a thousands separator is higher, in any unit.
constexpr double max_grouped_temperature = 5000;

/// Whether a comma or a point before three digits is a decimal mark, in a file whose other numbers do not show it.
bool is_decimal_by_convention(const bool is_comma,
                              const TableLayout &layout,
                              const std::optional<Measure> measure,
                              const Unit &unit)
{
  // Semicolons come with decimal commas, and only a quantity that is often above 1000 makes that doubtful.
  const bool is_small = ((measure == Measure::length || measure == Measure::speed) && unit.factor >= 1e-3) ||
                        (measure == Measure::pressure && unit.factor >= 1e5);
  if (is_comma)
    return layout.separator == ';' && is_small;
  // A point is the usual mark. It may group thousands in a spreadsheet, unless all numbers have decimals.
  const bool is_large = measure == Measure::viscosity || (measure == Measure::pressure && unit.factor <= 1);
  const bool may_be_grouped = layout.separator == ';' ? measure && !is_small && measure != Measure::temperature
                                                      : layout.separator == '\t' && is_large;
  return !may_be_grouped || !layout.decimal_marks.has_plain_integer;
}

/// The value of a number such as 1.551 or 120,000, if the rest of the file decides its decimal mark.
std::optional<double> resolve_decimal_mark(const NumberReadings &readings,
                                           const bool has_comma,
                                           const TableLayout &layout,
                                           const std::optional<Measure> measure,
                                           const Unit &unit)
{
  const double decimal = (has_comma ? readings.with_comma : readings.with_point).value();
  const double grouped = (has_comma ? readings.with_point : readings.with_comma).value();
  const DecimalMarkEvidence &marks = layout.decimal_marks;
  const bool has_same_mark = has_comma ? marks.has_comma : marks.shows_point();
  const bool has_other_mark = has_comma ? marks.shows_point() : marks.has_comma;
  if (has_other_mark)
    return marks.has_thousands_separator && !has_same_mark ? std::optional(grouped) : std::nullopt;
  if (has_same_mark || (measure == Measure::temperature && std::abs(grouped) > max_grouped_temperature))
    return decimal;
  return is_decimal_by_convention(has_comma, layout, measure, unit) ? std::optional(decimal) : std::nullopt;
}

/// The unit of a column in one block. Empty if the block states none.
std::string choose_unit(const Table &table, const TableBlock &block, const std::size_t column, const Measure measure)
{
  const auto fail = [&](const std::string &cause)
  {
    throw_line_error(table.get_file(), block.header_line,
                     fmt::format("the unit of '{}' is {}.", table.get_heading(column), cause));
  };
  const auto is_valid = [&](const std::string &spelling) { return find_unit(spelling, measure).has_value(); };
  std::vector<std::string> spellings = block.units.at(column);
  if (spellings.empty())
    std::copy_if(block.default_units.begin(), block.default_units.end(), std::back_inserter(spellings), is_valid);

  // Beside a valid unit, text that is no unit is a description of the column.
  const auto chosen = std::find_if(spellings.begin(), spellings.end(), is_valid);
  for (const std::string &spelling : spellings)
    if (!is_valid(spelling) && (chosen == spellings.end() || is_unit(spelling)))
      fail(fmt::format("'{}', but must be one of {}", spelling, list_units(measure)));
    else if (is_valid(spelling) && *find_unit(spelling, measure) != *find_unit(*chosen, measure))
      fail(fmt::format("given both as '{}' and as '{}'", *chosen, spelling));
  return spellings.empty() ? "" : *chosen;
}
} // namespace

Table::Table(std::filesystem::path file_,
             const std::vector<std::string> &required,
             const Aliases &aliases,
             TableOptions options_)
    : file(std::move(file_)), options(std::move(options_)),
      layout(std::make_shared<TableLayout>(read_table_layout(file, required, aliases, options)))
{
}

const std::vector<std::string> &Table::columns() const
{
  return layout->names;
}

const std::vector<Table::Row> &Table::rows() const
{
  return layout->rows;
}

const std::string &Table::get_heading(const std::size_t column) const
{
  return layout->headings[column];
}

std::string Table::get_unit(const std::size_t column) const
{
  for (const TableBlock &block : layout->blocks)
    if (const auto found = block.units.find(column); found != block.units.end() && !found->second.empty())
    {
      const auto known = std::find_if(found->second.begin(), found->second.end(), is_unit);
      return known == found->second.end() ? found->second.front() : *known;
    }
  return "";
}

std::vector<std::size_t> Table::find_columns(const std::string &name) const
{
  const std::string folded = fold_name(name);
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < columns().size(); ++column)
    if (columns()[column] == folded)
      found.push_back(column);
  return found;
}

std::optional<std::size_t> Table::find_column(const std::string &name) const
{
  const std::vector<std::size_t> found = find_columns(name);
  if (found.size() > 1)
    fail_in_header(fmt::format("there are two columns for '{}': '{}' and '{}'. Rename or remove one.", name,
                               get_heading(found[0]), get_heading(found[1])));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

bool Table::has_cell(const Row &row, const std::size_t column) const
{
  return layout->blocks[row.block].units.count(column) != 0;
}

Table::Column
Table::get_quantity(const std::size_t column, const Measure measure, const std::string &default_unit) const
{
  const std::optional<Unit> fallback = find_unit(default_unit, measure);
  if (!fallback)
    fail_in_header(fmt::format("the unit given for '{}' is '{}', but must be one of {}.", get_heading(column),
                               default_unit, list_units(measure)));
  Column result{column, measure, {}, ""};
  std::optional<std::size_t> line_without_unit;
  std::string converted_unit;
  for (const TableBlock &block : layout->blocks)
  {
    const bool has_column = block.units.count(column) != 0;
    const std::string spelling = has_column ? choose_unit(*this, block, column, measure) : "";
    result.units.push_back(spelling.empty() ? *fallback : find_unit(spelling, measure).value());
    if (result.unit_spelling.empty())
      result.unit_spelling = spelling;
    if (result.units.back() != *fallback)
      converted_unit = spelling;
    if (has_column && spelling.empty())
      line_without_unit = block.header_line;
  }
  if (line_without_unit && !converted_unit.empty())
    throw_line_error(file, *line_without_unit,
                     fmt::format("'{}' has no unit in this block, but is in {} in another. State its unit in each.",
                                 get_heading(column), converted_unit));
  // A block without the column has no values in it.
  for (std::size_t block = 0; block < result.units.size(); ++block)
    if (layout->blocks[block].units.count(column) == 0 && !result.unit_spelling.empty())
      result.units[block] = find_unit(result.unit_spelling, measure).value();
  if (result.unit_spelling.empty())
    result.unit_spelling = default_unit;
  return result;
}

std::optional<Table::Column>
Table::find_quantity(const std::string &name, const Measure measure, const std::string &default_unit) const
{
  const std::optional<std::size_t> column = find_column(name);
  return column ? std::optional(get_quantity(*column, measure, default_unit)) : std::nullopt;
}

double Table::parse_cell(const std::string &text,
                         const Row &row,
                         const std::size_t column,
                         const std::optional<Measure> measure,
                         const Unit &unit) const
{
  const NumberReadings readings = interpret_number(text);
  if (!readings.with_point && !readings.with_comma)
    fail(row, fmt::format("'{}' in the column '{}' is not a finite number.", row.cells[column], get_heading(column)));
  if (options.decimal_mark != DecimalMark::automatic)
  {
    const std::optional<double> value =
        options.decimal_mark == DecimalMark::point ? readings.with_point : readings.with_comma;
    if (!value)
      fail(row, fmt::format("'{}' does not have the decimal mark that {} states.", text, options.decimal_mark_entry));
    return *value;
  }
  if (!readings.with_point || !readings.with_comma || readings.with_point == readings.with_comma)
    return readings.with_point ? *readings.with_point : *readings.with_comma;
  const std::optional<double> value =
      resolve_decimal_mark(readings, text.find(',') != std::string::npos, *layout, measure, unit);
  if (!value)
    fail(row, fmt::format("'{}' in the column '{}' is {} with a decimal point and {} with a decimal comma, since the "
                          "other mark may separate thousands. {}",
                          text, get_heading(column), *readings.with_point, *readings.with_comma,
                          options.decimal_mark_entry.empty()
                              ? "Save the file with decimal points, and without thousands separators."
                              : fmt::format("Set {} to point or comma.", options.decimal_mark_entry)));
  return *value;
}

std::optional<double> Table::number(const Row &row, const std::size_t column) const
{
  return row.cells[column].empty() ? std::nullopt : std::optional(parse_cell(row.cells[column], row, column));
}

double Table::required_number(const Row &row, const std::size_t column) const
{
  const std::optional<double> value = number(row, column);
  if (!value)
    fail(row, fmt::format("the column '{}' is empty.", get_heading(column)));
  return *value;
}

double Table::required_number(const Row &row, const Column &column) const
{
  const std::string &cell = row.cells[column.index];
  const Unit &unit = column.units[row.block];
  return unit.convert_to_si(cell.empty() ? required_number(row, column.index)
                                         : parse_cell(cell, row, column.index, column.measure, unit));
}

void Table::fail(const Row &row, const std::string &cause) const
{
  throw_line_error(file, row.line, cause);
}

void Table::fail_in_header(const std::string &cause) const
{
  throw_line_error(file, layout->blocks.front().header_line, cause);
}
} // namespace dealpinn
