#include "fe_reference/base/statistics.h"
#include "fe_reference/base/table_flags.h"
#include "fe_reference/base/text.h"
#include "fe_reference/base/time_series.h"
#include "fe_reference/base/unicode.h"
#include "fe_reference/sensors/measurement_columns.h"
#include "fe_reference/sensors/time_window.h"
#include "fe_reference/sensors/unused_columns.h"

#include <fmt/format.h>

#include <cmath>

namespace dealpinn
{
namespace
{
/// A row of the positions file.
struct Sensor
{
  const Table::Row *row;
  std::string name;
  std::string field_name;
  std::string unit;
};

/// The cells of the first column that has one of `names`. They are empty if there is none.
std::vector<std::string>
read_texts(TableLog &log, const std::vector<std::string> &names, const std::string &role, const RowSelection &rows)
{
  std::vector<std::string> texts(rows.size());
  for (const std::string &name : names)
    if (const std::optional<std::size_t> column = log.table.find_column(name))
    {
      std::transform(rows.begin(), rows.end(), texts.begin(),
                     [&](const Table::Row *row) { return row->cells[*column]; });
      log.add_column(*column, role);
      break;
    }
  return texts;
}

std::vector<Sensor> read_sensor_rows(TableLog &log, const RowSelection &rows)
{
  const std::vector<std::string> names =
      read_texts(log, {"name", "sensor", "channel", "id"}, "column of the log", rows);
  const std::vector<std::string> fields = read_texts(log, {"field"}, "measured field", rows);
  const std::vector<std::string> units = read_texts(log, {"unit", "units"}, "unit in the log", rows);
  std::set<std::string> distinct_names;
  std::vector<Sensor> sensors;
  for (std::size_t i = 0; i < rows.size(); ++i)
  {
    if (names[i].empty() || !distinct_names.insert(fold_name(names[i])).second)
      log.table.fail(*rows[i],
                     "each sensor needs a name of its own in the column 'name': that of its column in the log.");
    sensors.push_back({rows[i], names[i], fields[i], units[i]});
  }
  return sensors;
}

Field get_field(const Table &positions,
                const Sensor &sensor,
                const std::string &log_unit,
                const std::vector<Field> &fields)
{
  const std::optional<Measure> measure = find_measure(log_unit);
  if (sensor.field_name.empty() && fields.front().is_built_in() &&
      (measure == Measure::pressure || measure == Measure::speed))
    positions.fail(*sensor.row, fmt::format("the log has '{}' in {}, so a column 'field' must say what it measures.",
                                            sensor.name, log_unit));
  if (sensor.field_name.empty() && fields.size() == 1 && !fields.front().is_built_in())
    return fields.front();
  for (const Field &field : fields)
    if (canonical(field.name) == (sensor.field_name.empty() ? "t" : canonical(sensor.field_name)))
      return field;
  positions.fail(*sensor.row,
                 fmt::format("this problem has no field '{}'. The column 'field' names it, and is T if empty.",
                             sensor.field_name));
}

/// The mean of a channel over `rows`. Its deviation combines `sensor_sigma` with the standard error of the mean.
Reading average_channel(TableLog &log,
                        const FieldColumn &column,
                        const std::string &name,
                        const std::string &si_unit,
                        const double sensor_sigma,
                        const RowSelection &rows)
{
  const std::vector<std::optional<double>> values = column.read_values(rows);
  std::vector<double> samples;
  double resolution = HUGE_VAL;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (const std::optional<double> value = values[i])
    {
      samples.push_back(*value);
      resolution = std::min(resolution, column.get_resolution(*rows[i]));
    }
  if (samples.empty())
    log.table.fail(*rows.front(), fmt::format("'{}' has no value in the window: each cell is empty or a code for a "
                                              "missing value. Remove the sensor from the positions file.",
                                              name));

  const MeanError error = estimate_mean_error(samples);
  Reading reading{mean(samples), std::hypot(sensor_sigma, error.standard_error)};
  std::string remark = error.is_autocorrelated ? " Its rows are autocorrelated." : "";
  if (error.drift != 0)
    remark = fmt::format(" It drifts by {:.3g} {}, so the window is not steady.", error.drift, si_unit);
  // Averaging removes the rounding error only if noise spreads the readings over several digits.
  if (const double rounding_error = resolution / std::sqrt(12.0);
      sensor_sigma == 0 && standard_deviation(samples) < rounding_error)
  {
    reading.sigma = std::max(reading.sigma, rounding_error);
    remark += " It is constant within its last digit, which sets the deviation.";
  }
  log.add_note(fmt::format("Mean of '{}': {:.6g} ± {:.3g} {} from {} rows.{}", name, reading.value, reading.sigma,
                           si_unit, samples.size(), remark));
  return reading;
}
} // namespace

Measurements read_logger(const MeasurementSource &source,
                         const Problem &problem,
                         const unsigned dim,
                         const Mesh *mesh,
                         std::vector<std::string> *input_log)
{
  const Table::Aliases renamed = get_renaming_aliases(source.renamed_columns);
  Table::Aliases aliases = renamed;
  aliases.insert({{"t_sigma", "sigma"}, {"t sigma", "sigma"}});
  const Table positions = read_point_table(source.positions, dim, add_field_aliases(aliases, problem.get_fields(dim)),
                                           {DecimalMark::automatic, "", true, false});
  TableLog positions_log(positions);
  const RowSelection sensor_rows = select_valid_rows(positions_log, select_all_rows(positions));
  const std::vector<Point> points = read_coordinates(positions_log, sensor_rows, dim, mesh);
  const std::vector<Sensor> sensors = read_sensor_rows(positions_log, sensor_rows);

  std::vector<std::string> names(sensors.size());
  std::transform(sensors.begin(), sensors.end(), names.begin(), [](const Sensor &sensor) { return sensor.name; });
  const Table table(source.file, names, renamed, get_table_options(source));
  std::vector<std::size_t> channels(names.size());
  std::transform(names.begin(), names.end(), channels.begin(),
                 [&](const std::string &name) { return table.find_column(name).value(); });
  TableLog log(table);
  const RowSelection rows = select_valid_rows(log, select_window_rows(log, source.window, source.date_order, channels));

  Measurements measurements;
  for (std::size_t i = 0; i < sensors.size(); ++i)
  {
    const Sensor &sensor = sensors[i];
    const Field field = get_field(positions, sensor, table.get_unit(channels[i]), problem.get_fields(dim));
    const FieldColumn column(log, channels[i], field, problem, mesh, sensor.unit);
    const double sigma = column.read_sigmas(positions_log, "sigma", {sensor.row}).front();
    const Reading reading =
        average_channel(log, column, sensor.name, field.get_unit(), sigma, select_valid_rows(log, rows, sensor.name));
    measurements.push_back({points[i], MeasurementKind::sensor, {{field, reading}}});
  }
  check_unused_columns(positions_log, {});
  positions_log.append_to(input_log);
  log.append_to(input_log);
  return measurements;
}
} // namespace dealpinn
