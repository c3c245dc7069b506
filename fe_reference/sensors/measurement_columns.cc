#include "fe_reference/sensors/measurement_columns.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/text.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// A logger's code for an open sensor is beyond these, in K and in any other SI unit.
constexpr double max_temperature = 3500;
constexpr double max_reading = 1e12;

/// Of z in a plane export, relative to the coordinates: the round-off of single precision.
constexpr double plane_tolerance = 1e-6;

/// The lowest temperature that the conditions state. Without a mesh, or with none, it is the lowest plausible one in K.
double get_min_stated_temperature(const Problem &problem, const Mesh *mesh)
{
  const std::vector<double> stated =
      mesh != nullptr ? problem.get_stated_values(Field::T, mesh->nodes) : std::vector<double>();
  return stated.empty() ? absolute_temperature.lower : minimum(stated);
}

Table::Aliases get_default_aliases()
{
  Table::Aliases aliases{{"temperature", "T"},   {"temp", "T"},           {"temperatur", "T"},
                         {"pressure", "p"},      {"druck", "p"},          {"static pressure", "p"},
                         {"std", "sigma"},       {"stdev", "sigma"},      {"standard deviation", "sigma"},
                         {"deviation", "sigma"}, {"uncertainty", "sigma"}};
  for (unsigned axis = 0; axis < 3; ++axis)
  {
    const std::string name(axis_names[axis]);
    const std::string component(1, "uvw"[axis]);
    for (const std::string &alias : {fmt::format("points:{}", axis), fmt::format("points_{}", axis),
                                     name + " coordinate", name + " position", "position " + name})
      aliases[alias] = name;
    for (const std::string &alias : {component, "v" + name, name + " velocity", "velocity " + name,
                                     component + " velocity", "velocity " + component})
      aliases[alias] = "u" + name;
    for (const char *vector : {"u:", "u_", "velocity:", "velocity_"})
      aliases[fmt::format("{}{}", vector, axis)] = "u" + name;
  }
  return aliases;
}

/// Exports often have a coordinate beyond the mesh's dimension, with the same value in all rows.
void require_constant_coordinate(TableLog &log,
                                 const std::string &name,
                                 const RowSelection &rows,
                                 const std::vector<Point> &points)
{
  const std::optional<Table::Column> column = log.table.find_quantity(name, Measure::length);
  if (!column ||
      std::all_of(rows.begin(), rows.end(), [&](const auto *row) { return row->cells[column->index].empty(); }))
    return;
  const std::vector<double> values = log.read_required_values(*column, name + " of the plane", rows);
  double scale = std::abs(values.front());
  for (const Point &point : points)
    scale = std::max(scale, distance(point, {}));
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (std::abs(values[i] - values.front()) > plane_tolerance * scale)
      log.table.fail(*rows[i], name + " differs from that of the first row, but the mesh is plane or an interval.");
}
} // namespace

Measure get_measure(const Field &field)
{
  if (!field.is_built_in())
    return Measure::unspecified;
  if (is_velocity(field))
    return Measure::speed;
  return field == Field::p ? Measure::pressure : Measure::temperature;
}

Table::Aliases add_field_aliases(Table::Aliases aliases, const std::vector<Field> &fields)
{
  for (const Field &field : fields)
  {
    const std::string name = canonical(field.name);
    if (!field.is_built_in()) // so that u is not taken for ux
      aliases.insert({{name, field.name}, {name + "_sigma", field.name + "_sigma"}});
    aliases.insert({{name + "_std", field.name + "_sigma"}, {"sigma_" + name, field.name + "_sigma"}});
  }
  return aliases;
}

TableOptions get_table_options(const MeasurementSource &source)
{
  return {source.decimal_mark, "Sensors/Decimal mark", true};
}

FieldColumn::FieldColumn(TableLog &log_,
                         const std::size_t index,
                         const Field &field_,
                         const Problem &problem,
                         const Mesh *mesh,
                         const std::string &default_unit)
    : log(log_), field(field_), column(log.table.get_quantity(index, get_measure(field), default_unit)),
      plausible(between(-max_reading, max_reading))
{
  const std::string &heading = log.table.get_heading(index);
  const std::string &unit = column.unit_spelling;
  if (!default_unit.empty() && find_unit(default_unit, column.measure) != find_unit(unit, column.measure))
    log.table.fail_in_header(fmt::format("'{}' is in {}, but the positions file gives it the unit {}. Correct one.",
                                         heading, unit, default_unit));
  if (field != Field::T)
    return;
  // Conduction may be stated in °C or with no unit, and its measurements then are too.
  const bool has_flow = contains(problem.get_fields(2), Field::p);
  const double coldest = get_min_stated_temperature(problem, mesh);
  if (absolute_temperature.contains(coldest))
  {
    if (has_flow || mesh != nullptr)
      plausible =
          between(std::max(absolute_temperature.lower, unit.empty() && has_flow ? coldest - 150 : 0), max_temperature);
  }
  else if (log.table.get_unit(index).empty() && default_unit.empty() &&
           column.units.front() == find_unit("°C", column.measure))
  {
    std::fill(column.units.begin(), column.units.end(), Unit{}); // a title says °C, as the problem is stated
    column.unit_spelling.clear();
  }
  else if (!unit.empty() && unit != "1")
    log.table.fail_in_header(fmt::format("'{}' is in {}, but the problem states temperatures below {} that may be in "
                                         "another unit. State those in K, or take the unit out of this file.",
                                         heading, unit, absolute_temperature.lower));
}

std::vector<std::optional<double>> FieldColumn::read_values(const RowSelection &rows) const
{
  std::vector<std::optional<double>> values = log.read_values(column, field.name, rows);
  const std::string &heading = log.table.get_heading(column.index);
  for (std::size_t i = 0; i < rows.size(); ++i)
  {
    const std::optional<double> value = values[i];
    if (value && *value > plausible.upper)
      log.table.fail(*rows[i],
                     fmt::format("'{}' is {}, which is no reading. Was the sensor open? Leave such a cell empty.",
                                 heading, rows[i]->cells[column.index]));
    if (value && *value < plausible.lower)
      log.table.fail(*rows[i], fmt::format("'{}' is {:g} {}, but must be at least {:g}. {}", heading, *value,
                                           field.get_unit(), plausible.lower,
                                           column.unit_spelling.empty() && field == Field::T
                                               ? "State its unit, as in '" + heading + " (°C)'."
                                               : "Leave the cell empty if it is no reading."));
  }
  return values;
}

std::vector<double>
FieldColumn::read_sigmas(TableLog &sigma_log, const std::string &name, const RowSelection &rows) const
{
  const Table &table = sigma_log.table;
  std::vector<double> sigmas(rows.size());
  std::optional<Table::Column> sigma_column = table.find_quantity(name, column.measure, column.unit_spelling);
  if (!sigma_column)
    return sigmas;
  if (&sigma_log == &log && table.get_unit(sigma_column->index).empty())
    sigma_column->units = column.units;
  for (Unit &unit : sigma_column->units)
    unit.offset = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (const std::string &cell = rows[i]->cells[sigma_column->index]; !cell.empty())
      if (sigmas[i] = table.required_number(*rows[i], *sigma_column); sigmas[i] < 0)
        table.fail(*rows[i], fmt::format("{} is {}, but can't be negative.", name, cell));
  // A logger's channels each add their deviation to the log.
  if (&sigma_log == &log)
    sigma_log.read_values(*sigma_column, "standard deviation of " + field.name, rows);
  else
    sigma_log.add_column(sigma_column->index, "standard deviation of each sensor");
  return sigmas;
}

double FieldColumn::get_resolution(const Table::Row &row) const
{
  const std::string &cell = row.cells[column.index];
  const Unit &unit = column.units[row.block];
  return unit.factor * compute_resolution(cell, log.table.parse_cell(cell, row, column.index, column.measure, unit));
}

Table read_point_table(const std::filesystem::path &file,
                       const unsigned dim,
                       Table::Aliases aliases,
                       const TableOptions &options)
{
  aliases.merge(get_default_aliases());
  return {file, {axis_names.begin(), axis_names.begin() + dim}, aliases, options};
}

std::vector<Point> read_coordinates(TableLog &log, const RowSelection &rows, const unsigned dim, const Mesh *mesh)
{
  const Table &table = log.table;
  std::vector<Point> points(rows.size());
  const Table::Column x = table.find_quantity("x", Measure::length).value();
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    const std::string name(axis_names[axis]);
    const Table::Column column = table.find_quantity(name, Measure::length).value();
    if (column.units != x.units && column.unit_spelling.empty() != x.unit_spelling.empty())
      table.fail_in_header(fmt::format("only one of x and {} has a unit. Give both one.", name));
    const std::vector<double> values = log.read_required_values(column, name, rows);
    for (std::size_t i = 0; i < rows.size(); ++i)
      points[i][axis] = values[i];
  }
  for (unsigned axis = dim; axis < 3; ++axis)
    require_constant_coordinate(log, std::string(axis_names.at(axis)), rows, points);
  for (std::size_t i = 0; i < rows.size() && mesh != nullptr; ++i)
    if (!mesh->locator.find(points[i]))
      table.fail(*rows[i], describe_outside(points[i], dim, mesh->nodes.lower, mesh->nodes.upper));
  return points;
}

std::pair<Table, std::vector<Point>>
read_points(const std::filesystem::path &file, const unsigned dim, const Table::Aliases &more_aliases)
{
  const Table table = read_point_table(file, dim, more_aliases, {});
  TableLog log(table);
  return {table, read_coordinates(log, select_all_rows(table), dim, nullptr)};
}
} // namespace dealpinn
