#include "fe_reference/sensors/plate_files.h"

#include "fe_reference/base/table_flags.h"
#include "fe_reference/base/text.h"

#include <fmt/format.h>

#include <map>

namespace dealpinn
{
namespace
{
/// The rows of one plate, by j and then i.
using Nodes = std::map<std::pair<unsigned, unsigned>, const Table::Row *>;

/// `text` is a cell or one value of its profile.
double parse_temperature(const Table &table, const Table::Row &row, const std::size_t column, const std::string &text)
{
  const double value = table.parse_cell(text, row, column, Measure::temperature);
  if (is_missing_value_code(value))
    table.fail(row, fmt::format("'{}' in the column '{}' is a code for a missing value, but a plate can't have gaps.",
                                text, table.get_heading(column)));
  return value;
}

std::vector<double> read_profile(const Table &table, const Table::Row &row, const std::size_t column)
{
  if (row.cells[column].empty())
    return {table.required_number(row, column)};
  std::vector<double> values;
  for (const std::string &text : split_list(row.cells[column], '|'))
    values.push_back(parse_temperature(table, row, column, text));
  return values;
}

/// Temperatures are not converted, so all of `columns` must be in one unit.
void require_one_unit(const Table &table, const std::vector<std::size_t> &columns)
{
  const Table::Column first = table.get_quantity(columns.front(), Measure::temperature);
  for (const std::size_t column : columns)
    for (const Unit &unit : table.get_quantity(column, Measure::temperature).units)
      if (unit != first.units.front())
        table.fail_in_header(
            "the temperatures have different units. All must be in one, which the answer then has too.");
}

unsigned read_index(const Table &table, const Table::Row &row, const std::string &name)
{
  const double index = table.required_number(row, table.find_column(name).value());
  if (index != std::floor(index) || index < 0 || index > 1e6)
    table.fail(row, fmt::format("{} is {}, but must be a whole number from 0 to 1000000.", name, index));
  return static_cast<unsigned>(index);
}

Plate assemble(const Table &table, const Nodes &nodes, const std::size_t column)
{
  const auto [bottom, left] = nodes.begin()->first;
  const auto [top, right] = nodes.rbegin()->first;
  const Table::Row &first = *nodes.begin()->second;
  if (right < left + 2 || top < bottom + 2)
    table.fail(first, "the field that starts here must be a whole rectangle of at least 3 × 3 nodes. Remove the row if "
                      "it is a total.");
  Plate plate{right - left + 1, top - bottom + 1};
  for (const auto &[place, row] : nodes)
  {
    const auto count = static_cast<unsigned>(plate.temperatures.size());
    const std::pair expected(bottom + count / plate.n_columns, left + count % plate.n_columns);
    if (place != expected)
      table.fail(*row, fmt::format("the field is not a whole rectangle: i = {}, j = {} should come next.",
                                   expected.second, expected.first));
    const std::string &cell = row->cells[column];
    plate.temperatures.push_back(cell.empty() ? table.required_number(*row, column)
                                              : parse_temperature(table, *row, column, cell));
  }
  return plate;
}
} // namespace

Plates read_fields(const std::filesystem::path &file)
{
  const Table table(file, {"i", "j", "T"});
  const std::optional<std::size_t> name_column = table.find_column("plate");
  const std::size_t column = table.find_column("T").value();
  require_one_unit(table, {column});
  TableLog log(table);
  const RowSelection valid_rows = select_valid_rows(log, select_all_rows(table));
  std::map<std::string, Nodes> by_name;
  for (const Table::Row &row : table.rows())
  {
    if (!std::binary_search(valid_rows.begin(), valid_rows.end(), &row))
      table.fail(row, "the row is flagged as invalid, but a plate can't have gaps.");
    const auto [earlier, is_new] = by_name[name_column ? row.cells[*name_column] : ""].emplace(
        std::pair(read_index(table, row, "j"), read_index(table, row, "i")), &row);
    if (!is_new)
      table.fail(row, fmt::format("line {} has the same i and j. Tell several fields apart by a column 'plate'.",
                                  earlier->second->line));
  }
  Plates plates;
  for (const auto &[name, nodes] : by_name)
    plates.push_back(assemble(table, nodes, column));
  return plates;
}

std::pair<Table, std::vector<Edges>> read_edges(const std::filesystem::path &file)
{
  Table table(file, {edge_names.begin(), edge_names.end()});
  std::vector<Edges> plates(table.rows().size());
  std::vector<std::size_t> columns(edge_names.size());
  std::transform(edge_names.begin(), edge_names.end(), columns.begin(),
                 [&](const std::string &name) { return table.find_column(name).value(); });
  require_one_unit(table, columns);
  for (std::size_t i = 0; i < plates.size(); ++i)
    for (std::size_t edge = 0; edge < columns.size(); ++edge)
      plates[i].at(edge) = read_profile(table, table.rows()[i], columns[edge]);
  return {std::move(table), std::move(plates)};
}
} // namespace dealpinn
