#include "fe_reference/base/table_flags.h"
#include "fe_reference/base/table_layout.h"
#include "fe_reference/base/text.h"
#include "fe_reference/sensors/measurement_columns.h"
#include "fe_reference/sensors/unused_columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dealpinn
{
namespace
{
/// Of uz in a plane export, relative to the largest velocity.
constexpr double round_off_tolerance = 1e-6;

using Readings = std::map<Field, Reading>;

MeasurementKind read_kind(const Table &table, const Table::Row &row, const std::optional<std::size_t> column)
{
  const std::string kind = column ? canonical(row.cells[*column]) : "";
  if (kind != "boundary" && kind != "sensor" && !kind.empty())
    table.fail(row, fmt::format("the kind is '{}', but must be 'sensor' or 'boundary'.", kind));
  return kind == "boundary" ? MeasurementKind::boundary : MeasurementKind::sensor;
}

/// Adds the readings of one field in `rows` to `readings`, which has an element for each row of the table.
void add_readings(TableLog &log,
                  const FieldColumn &column,
                  const Field &field,
                  const std::string &sigma_name,
                  const RowSelection &rows,
                  std::vector<Readings> &readings)
{
  const std::vector<std::optional<double>> values = column.read_values(rows);
  RowSelection measured_rows;
  std::vector<double> measured_values;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (const std::optional<double> value = values[i])
    {
      measured_rows.push_back(rows[i]);
      measured_values.push_back(*value);
    }
  const std::vector<double> sigmas = column.read_sigmas(log, sigma_name, measured_rows);
  for (std::size_t i = 0; i < measured_rows.size(); ++i)
    readings[measured_rows[i] - log.table.rows().data()][field] = {measured_values[i], sigmas[i]};
}

/// The rows with a reading. DaVis writes a masked vector as 0.
RowSelection select_measured_rows(TableLog &log, const RowSelection &rows, const std::vector<Readings> &readings)
{
  RowSelection measured_rows;
  for (const Table::Row *row : rows)
  {
    const Readings &own = readings[row - log.table.rows().data()];
    if (own.empty())
      log.skip_row(*row, "without a measured value");
    else if (log.table.get_layout().is_from_davis &&
             std::all_of(own.begin(), own.end(), [](const auto &entry) { return entry.second.value == 0; }))
      log.skip_row(*row, "zero vectors, which DaVis writes for masked ones");
    else
      measured_rows.push_back(row);
  }
  return measured_rows;
}

void require_plane_flow(TableLog &log, const RowSelection &rows, const Measurements &measurements)
{
  const std::optional<Table::Column> column = log.table.find_quantity("uz", Measure::speed);
  if (!column)
    return;
  double max_speed = 0;
  for (const Measurement &measurement : measurements)
    for (const auto &[field, reading] : measurement.readings)
      max_speed = std::max(max_speed, is_velocity(field) ? std::abs(reading.value) : 0);
  const std::vector<std::optional<double>> values = log.read_values(*column, "uz, not used in a plane flow", rows);
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (std::abs(values[i].value_or(0)) > round_off_tolerance * max_speed)
      log.table.fail(*rows[i], fmt::format("'{0}' is {1}, but the flow is plane. If it is noise, set '{0} = ignore' in "
                                           "Sensors/Renamed columns.",
                                           log.table.get_heading(column->index), rows[i]->cells[column->index]));
}

/// A probe may visit its points one after another, but several time steps of a field are no steady state.
void require_one_time_step(const Table &table, const RowSelection &rows, const std::vector<Point> &points)
{
  for (const char *name : {"time", "timestep", "time step", "zeit"})
    for (const std::size_t column : table.find_columns(name))
    {
      std::map<Point, const Table::Row *> first_rows;
      for (std::size_t i = 0; i < rows.size(); ++i)
        if (const Table::Row &first = *first_rows.emplace(points[i], rows[i]).first->second;
            first.cells[column] != rows[i]->cells[column])
          table.fail(*rows[i],
                     fmt::format("line {} has this point at another '{}', but the problem is steady. Keep one "
                                 "time, or set '{} = ignore' in Sensors/Renamed columns to use all.",
                                 first.line, table.get_heading(column), table.get_heading(column)));
    }
}

[[noreturn]] void throw_no_readings(const Table &table, const std::vector<Field> &fields, const bool has_field_column)
{
  std::vector<std::string> names(fields.size());
  std::transform(fields.begin(), fields.end(), names.begin(), std::mem_fn(&Field::name));
  table.fail_in_header(fmt::format(
      "the file holds positions, but no measured value: {}",
      has_field_column ? "each cell of its fields is empty, or a code for a missing value or an open sensor."
                       : fmt::format("no column is one of {}. Sensors/Renamed columns can rename one of {}.",
                                     fmt::join(names, ", "), fmt::join(table.get_layout().headings, ", "))));
}
} // namespace

Measurements read_measurements(const MeasurementSource &source,
                               const Problem &problem,
                               const unsigned dim,
                               const Mesh *mesh,
                               std::vector<std::string> *input_log)
{
  if (!source.positions.empty())
    return read_logger(source, problem, dim, mesh, input_log);
  const std::vector<Field> fields = problem.get_fields(dim);
  const std::vector<Field> known_fields =
      fields.front().is_built_in() ? std::vector(built_in_fields.begin(), built_in_fields.end()) : fields;
  const Table table =
      read_point_table(source.file, dim, add_field_aliases(get_renaming_aliases(source.renamed_columns), known_fields),
                       get_table_options(source));
  TableLog log(table);
  RowSelection rows = select_valid_rows(log, select_all_rows(table));

  std::map<Field, std::size_t> columns;
  std::vector<Field> absent_fields;
  for (const Field &field : fields)
    if (const std::optional<std::size_t> column = table.find_column(field.name))
      columns.emplace(field, *column);
    else
      absent_fields.push_back(field);
  const bool has_plain_sigma = columns.size() == 1 && table.find_column("sigma");
  std::vector<Readings> readings(table.rows().size());
  for (const auto &[field, column] : columns)
    add_readings(log, FieldColumn(log, column, field, problem, mesh), field,
                 has_plain_sigma ? "sigma" : field.name + "_sigma", select_valid_rows(log, rows, field.name), readings);
  for (const Field &field : known_fields)
    if (const std::optional<std::size_t> column = table.find_column(field.name + "_sigma");
        column && columns.count(field) == 0)
      log.add_column(*column, "not used, since its field is not");
  const std::optional<std::size_t> kind_column = table.find_column("kind");
  if (kind_column)
    log.add_column(*kind_column, "sensor or boundary");
  check_unused_columns(log, absent_fields);

  rows = select_measured_rows(log, rows, readings);
  if (rows.empty())
    throw_no_readings(table, fields, !columns.empty());
  const std::vector<Point> points = read_coordinates(log, rows, dim, mesh);
  require_one_time_step(table, rows, points);
  Measurements measurements;
  for (std::size_t i = 0; i < rows.size(); ++i)
    measurements.push_back(
        {points[i], read_kind(table, *rows[i], kind_column), std::move(readings[rows[i] - table.rows().data()])});
  if (dim == 2 && contains(fields, Field::p))
    require_plane_flow(log, rows, measurements);
  log.append_to(input_log);
  return measurements;
}
} // namespace dealpinn
