#include "fe_reference/fitting/flow_curve_file.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/table_flags.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// Between two viscosities at one shear rate, if no column tells their temperatures apart.
constexpr double max_scatter = 1.25;

/// Between the stress of a row and its viscosity times its shear rate. Above round-off, below any ratio of units.
constexpr double max_stress_ratio = 3;

using Names = std::vector<std::string>;
using OptionalValues = std::vector<std::optional<double>>;

Table::Aliases get_aliases(const RenamedColumns &renamed_columns)
{
  static const std::map<std::string, Names> synonyms{
      {"shear rate", {"shear rate", "rate", "strain rate", "gamma dot", "gamma", "γ̇", "scherrate"}},
      {"viscosity", {"viscosity", "shear viscosity", "visc.", "eta", "η", "viskosität"}},
      {"shear stress", {"shear stress", "stress", "tau", "τ", "schubspannung"}}};
  static const std::map<std::string, Names> qualifiers{
      {"corrected ", {"corrected", "corr", "corr.", "true", "real", "wall"}},
      {"apparent ", {"apparent", "app", "app.", "uncorrected"}}};
  Table::Aliases aliases = get_renaming_aliases(renamed_columns);
  for (const auto &[name, alternatives] : synonyms)
    for (const std::string &alternative : alternatives)
    {
      aliases.emplace(alternative, name);
      for (const auto &[prefix, words] : qualifiers)
        for (const std::string &word : words)
          aliases.insert({{fmt::format("{} {}", word, alternative), prefix + name},
                          {fmt::format("{} {}", alternative, word), prefix + name}});
    }
  return aliases;
}

/// The columns that have the first of `names` that occurs.
std::vector<std::size_t> find_preferred_columns(const Table &table, const Names &names)
{
  for (const std::string &name : names)
    if (std::vector<std::size_t> columns = table.find_columns(name); !columns.empty())
      return columns;
  return {};
}

/// The columns of one consistent set: a capillary rheometer writes an apparent and a corrected one.
struct CurveColumns
{
  std::size_t rate;
  std::vector<std::size_t> viscosities;
  std::vector<std::size_t> stresses;
};

CurveColumns choose_columns(const Table &table)
{
  const std::optional<std::size_t> corrected_rate = table.find_column("corrected shear rate");
  const std::optional<std::size_t> plain_rate = table.find_column("shear rate");
  if (!corrected_rate && !plain_rate)
    table.fail_in_header("the table has only the apparent shear rate, which needs Rabinowitsch's correction. To fit it "
                         "uncorrected, rename the column to 'shear rate' in Material/Flow curve/Renamed columns.");
  CurveColumns columns{corrected_rate.value_or(plain_rate.value_or(0)), table.find_columns("corrected viscosity"),
                       table.find_columns("corrected shear stress")};
  if (corrected_rate && !(columns.viscosities.empty() && columns.stresses.empty()))
    return columns;
  columns.rate = plain_rate.value_or(columns.rate);
  Names viscosity_names{"corrected viscosity", "viscosity", "dynamic viscosity"};
  // Beside a plain shear rate, "apparent" only says that the viscosity depends on it.
  if (plain_rate && table.find_columns("apparent shear rate").empty())
    viscosity_names.emplace_back("apparent viscosity");
  columns.viscosities = find_preferred_columns(table, viscosity_names);
  columns.stresses = find_preferred_columns(table, {"corrected shear stress", "shear stress"});
  if (columns.viscosities.empty() && columns.stresses.empty())
    table.fail_in_header(
        fmt::format("there is no column 'viscosity' or 'shear stress' for '{}'.", table.get_heading(columns.rate)));
  return columns;
}

/// Known by its name or by its unit. A column without values does not count.
std::optional<Table::Column> find_temperature_column(const Table &table)
{
  std::optional<std::pair<int, std::size_t>> best; // the rank and the column
  for (std::size_t column = 0; column < table.columns().size(); ++column)
  {
    const std::string &name = table.columns()[column];
    const std::optional<Measure> measure = find_measure(table.get_unit(column));
    const bool is_exact = name == "temperature" || name == "temperatur" || name == "temp" || name == "t";
    const bool is_named = is_exact || (boost::contains(name, "temp") && !boost::contains(name, "/"));
    const auto has_value = [&](const Table::Row &row) { return !row.cells[column].empty(); };
    if ((measure ? measure != Measure::temperature : !is_named) || boost::starts_with(name, "ignored ") ||
        std::none_of(table.rows().begin(), table.rows().end(), has_value))
      continue;
    if (const int rank = (is_exact ? 1 : 0) + (is_named ? 1 : 0); !best || rank > best->first)
      best = {rank, column};
  }
  return best ? std::optional(table.get_quantity(best->second, Measure::temperature)) : std::nullopt;
}

/// In K, of a heading such as "Viscosity @ 25 °C [Pa s]" or "Viscosity (Pa s, 25 °C)".
std::optional<double> parse_heading_temperature(const std::string &heading)
{
  Names clauses;
  boost::split(clauses, boost::replace_all_copy(boost::ireplace_all_copy(heading, " at ", "@"), ", ", "@"),
               boost::is_any_of("@=;()[]"));
  for (std::string &clause : clauses)
  {
    boost::trim(clause);
    const std::size_t end = std::min(clause.find_first_not_of("+-.,0123456789"), clause.size());
    const NumberReadings number = interpret_number(clause.substr(0, end));
    const std::optional<double> value = number.with_point ? number.with_point : number.with_comma;
    // The unit of the column may follow that of the temperature.
    const std::string rest = boost::trim_copy(clause.substr(end));
    for (const std::string &spelling : {rest, rest.substr(0, rest.find_first_of(" /"))})
      if (const std::optional<Unit> unit = find_unit(spelling, Measure::temperature);
          value && unit && is_unit(spelling))
        return unit->convert_to_si(*value);
  }
  return std::nullopt;
}

/// A point of the curve and its origin.
struct CurveRow
{
  const Table::Row *row;
  FlowCurvePoint point;
};

/// Reads the rows of one column of viscosities, or of stresses, or of one of each.
class SeriesReader
{
public:
  SeriesReader(TableLog &log_, const std::size_t rate_column, RowSelection rows_)
      : log(log_), table(log.table), rows(std::move(rows_)), temperature_column(find_temperature_column(table)),
        rates(log.read_values(table.get_quantity(rate_column, Measure::shear_rate), "shear rate", rows)),
        temperatures(temperature_column ? log.read_values(*temperature_column, "temperature", rows)
                                        : OptionalValues(rows.size()))
  {
  }

  void read_series(const std::optional<std::size_t> viscosity_column,
                   const std::optional<std::size_t> stress_column,
                   std::vector<CurveRow> &points) const
  {
    const OptionalValues viscosities = read_column(viscosity_column, Measure::viscosity, "viscosity");
    const OptionalValues stresses = read_column(stress_column, Measure::pressure, "shear stress");
    const std::size_t column = viscosity_column.value_or(stress_column.value_or(0));
    const std::optional<double> stated_temperature = parse_heading_temperature(table.get_heading(column));
    if (stated_temperature && !temperature_column)
      log.add_column(column, fmt::format("at {:g} K", *stated_temperature));
    for (std::size_t i = 0; i < rows.size(); ++i)
    {
      const bool has_viscosity = viscosity_column && table.has_cell(*rows[i], *viscosity_column);
      const std::optional<double> measured = has_viscosity ? viscosities[i] : stresses[i];
      const std::optional<double> rate = rates[i];
      if (!measured || !rate)
      {
        log.skip_row(*rows[i], fmt::format("with a gap in the shear rate or in '{}'", table.get_heading(column)));
        continue;
      }
      if (*rate == 0 && *measured == 0)
      {
        log.skip_row(*rows[i], "at rest");
        continue;
      }
      const double viscosity = has_viscosity ? *measured : *measured / *rate;
      if (const double ratio = stresses[i].value_or(0) / (viscosity * *rate);
          ratio > 0 && std::isfinite(ratio) && std::max(ratio, 1 / ratio) > max_stress_ratio)
        table.fail(*rows[i], fmt::format("the shear stress is {:.3g} times the viscosity times the shear rate. Check "
                                         "their units, or ignore one in Material/Flow curve/Renamed columns.",
                                         ratio));
      points.push_back({rows[i], {*rate, viscosity, temperature_column ? temperatures[i] : stated_temperature}});
    }
  }

  /// Throws InputError for a point that can't be fitted. False if its temperature is a gap.
  bool check_point(const CurveRow &entry) const
  {
    if (!(entry.point.shear_rate > 0 && entry.point.viscosity > 0))
      table.fail(*entry.row, "the shear rate and the viscosity must be greater than 0.");
    if (!temperature_column)
      return true;
    if (const std::size_t column = temperature_column->index;
        !table.has_cell(*entry.row, column) || entry.row->cells[column].empty())
      table.fail(*entry.row,
                 fmt::format("the column '{}' is empty here, but not in other rows.", table.get_heading(column)));
    // Without a unit, a value below 300 is as likely a melt in °C as a cold liquid in K.
    const double lowest = temperature_column->unit_spelling.empty() ? 300 : absolute_temperature.lower;
    if (entry.point.temperature.value_or(lowest) < lowest)
      table.fail(*entry.row,
                 fmt::format("the temperature is below {} K. State its unit, as in 'temperature (°C)'.", lowest));
    if (!entry.point.temperature)
      log.skip_row(*entry.row, "with a gap in the temperature");
    return entry.point.temperature.has_value();
  }

private:
  OptionalValues
  read_column(const std::optional<std::size_t> column, const Measure measure, const std::string &role) const
  {
    return column ? log.read_values(table.get_quantity(*column, measure), role, rows) : OptionalValues(rows.size());
  }

  TableLog &log;
  const Table &table;
  RowSelection rows;
  std::optional<Table::Column> temperature_column;
  OptionalValues rates;
  OptionalValues temperatures;
};

/// Whether at least 80% of `values` are within the relative `tolerance` of their median.
bool is_constant(const std::vector<double> &values, const double tolerance)
{
  const double centre = median(values);
  const auto is_near = [&](const double value) { return std::abs(value - centre) <= tolerance * std::abs(centre); };
  return 5 * static_cast<std::size_t>(std::count_if(values.begin(), values.end(), is_near)) >= 4 * values.size();
}

/// Whether a block holds the shear rate or the stress, and the temperature, so that it is a response over time.
bool is_hold(const std::vector<CurveRow> &block)
{
  std::vector<double> rates;
  std::vector<double> stresses;
  std::vector<double> temperatures;
  for (const auto &[row, point] : block)
  {
    rates.push_back(point.shear_rate);
    stresses.push_back(point.shear_rate == 0 ? 0 : point.shear_rate * point.viscosity);
    temperatures.push_back(point.temperature.value_or(0));
  }
  return block.size() >= 3 && maximum(temperatures) - minimum(temperatures) <= 2 &&
         (is_constant(rates, 0.05) || is_constant(stresses, 2e-4));
}

/// Beside a sweep, a hold is a pre-shear or a start-up test. Among holds only, the last row of each is its steady
/// state.
std::vector<CurveRow> remove_transients(TableLog &log, const std::vector<CurveRow> &points)
{
  std::map<std::size_t, std::vector<CurveRow>> blocks;
  for (const CurveRow &entry : points)
    blocks[entry.row->block].push_back(entry);
  if (blocks.size() < 2)
    return points;
  const bool has_sweep =
      std::any_of(blocks.begin(), blocks.end(),
                  [](const auto &block) { return block.second.size() >= 3 && !is_hold(block.second); });
  std::vector<CurveRow> steady;
  for (const auto &[index, block] : blocks)
  {
    const bool is_transient = is_hold(block);
    for (const CurveRow &entry : block)
      if (is_transient && (has_sweep || &entry != &block.back()))
        log.skip_row(*entry.row, "transients at a constant shear rate or stress");
      else
        steady.push_back(entry);
  }
  return steady;
}

/// One series, or one for each of several columns whose headings state their temperatures.
std::vector<CurveRow> read_all_series(const Table &table, const CurveColumns &columns, const SeriesReader &reader)
{
  const bool has_viscosity = !columns.viscosities.empty();
  const std::vector<std::size_t> &series = has_viscosity ? columns.viscosities : columns.stresses;
  const std::optional<std::size_t> paired_stress =
      series.size() == 1 && columns.stresses.size() == 1 ? std::optional(columns.stresses[0]) : std::nullopt;
  std::vector<CurveRow> points;
  for (const std::size_t column : series)
  {
    if (series.size() > 1 && !parse_heading_temperature(table.get_heading(column)))
      table.find_column(table.columns()[column]); // throws, since the name is ambiguous
    reader.read_series(has_viscosity ? std::optional(column) : std::nullopt, has_viscosity ? paired_stress : column,
                       points);
  }
  return points;
}
} // namespace

FlowCurve read_flow_curve(const FlowCurveSource &source, std::vector<std::string> *input_log)
{
  const Table table(source.file,
                    {"shear rate|corrected shear rate|apparent shear rate",
                     "viscosity|shear stress|dynamic viscosity|corrected viscosity|corrected shear stress|"
                     "apparent viscosity|apparent shear stress"},
                    get_aliases(source.renamed_columns),
                    {source.decimal_mark, "Material/Flow curve/Decimal mark", true});
  TableLog log(table);
  const CurveColumns columns = choose_columns(table);
  const SeriesReader reader(log, columns.rate, select_valid_rows(log, select_all_rows(table)));

  FlowCurve curve;
  std::map<double, double> first_viscosities; // by the shear rate
  for (const CurveRow &entry : remove_transients(log, read_all_series(table, columns, reader)))
  {
    if (!reader.check_point(entry))
      continue;
    const FlowCurvePoint &point = curve.emplace_back(entry.point);
    const double ratio = point.viscosity / first_viscosities.emplace(point.shear_rate, point.viscosity).first->second;
    if (!point.temperature && std::max(ratio, 1 / ratio) > max_scatter)
      table.fail(*entry.row,
                 fmt::format("the viscosity is {:.3g} times that of an earlier row with this shear rate. If they are "
                             "of two temperatures, name that column 'temperature'. Else keep their mean.",
                             ratio));
  }
  if (curve.empty())
    table.fail_in_header("no row holds both a shear rate and a viscosity or a shear stress.");
  log.append_to(input_log);
  return curve;
}
} // namespace dealpinn
