#include "fe_reference/sensors/time_window.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/text.h"
#include "fe_reference/base/timestamp.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dealpinn
{
namespace
{
constexpr double seconds_per_day = 86400;

/// The columns of a log that hold its time.
struct TimeColumns
{
  std::size_t time;
  std::optional<std::size_t> date{}; ///< if `time` holds only the time of day

  std::string get_text(const Table::Row &row) const { return (date ? row.cells[*date] + " " : "") + row.cells[time]; }
};

/// A time column that is written like the window, as a number or not, is preferred.
std::optional<TimeColumns> find_time_columns(const Table &table,
                                             const std::vector<std::string> &window,
                                             const std::vector<std::size_t> &channels,
                                             TimestampParser &parser)
{
  std::vector<std::size_t> candidates;
  for (const auto &[english, german] : {std::pair("time", "zeit"), std::pair("date", "datum")})
    for (std::size_t column = 0; column < table.columns().size(); ++column)
      if (boost::contains(table.columns()[column], english) || boost::contains(table.columns()[column], german))
        candidates.push_back(column);
  const std::vector<std::size_t> symbol_columns = table.find_columns("t");
  candidates.insert(candidates.end(), symbol_columns.begin(), symbol_columns.end());
  const Table::Row &first = table.rows().front();
  // A first column of numbers beside a named time column is a counter.
  if (candidates.empty() || !is_number(first.cells[0]))
    candidates.push_back(0);
  const auto is_channel = [&](const std::size_t column) { return contains(channels, column); };
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_channel), candidates.end());
  if (candidates.empty())
    return std::nullopt;

  const auto matches_window = [&](const std::size_t column)
  {
    const std::string &cell = first.cells[column];
    return !window.empty() && parse_number(window[0]) ? is_number(cell) : parser.parse_timestamp(cell).has_value();
  };
  const auto match = std::find_if(candidates.begin(), candidates.end(), matches_window);
  TimeColumns columns{match == candidates.end() ? candidates.front() : *match};
  if (const std::optional<Timestamp> time = parser.parse_timestamp(first.cells[columns.time]);
      time && time->date.empty())
    for (const std::size_t column : candidates)
      if (const std::optional<Timestamp> date = parser.parse_timestamp(first.cells[column]);
          date && !date->time_of_day && !columns.date)
        columns.date = column;
  return columns;
}

/// A window of timestamps, in one order of day and month.
class TimestampWindow
{
public:
  TimestampWindow(const std::vector<std::string> &window, const DateOrder order_, TimestampParser &parser_)
      : order(order_), parser(parser_)
  {
    const std::optional<Timestamp> first = parser.parse_timestamp(window[0]);
    const std::optional<Timestamp> last = parser.parse_timestamp(window[1]);
    if (!first || !last || first->date.empty() != last->date.empty() ||
        first->utc_offset.has_value() != last->utc_offset.has_value())
      return;
    has_date = !first->date.empty();
    has_offset = first->utc_offset.has_value();
    start = convert_to_seconds(*first);
    end = convert_to_seconds(*last);
    if (end && !last->time_of_day) // a date includes its whole day
      *end += seconds_per_day - 1e-4;
  }

  bool is_valid() const { return start && end && start <= end; }
  bool includes(const double seconds) const { return start <= seconds && seconds <= end; }

  /// Only the parts that the window has count. Nothing if `time` lacks one, or its date is invalid in this order.
  std::optional<double> convert_to_seconds(const Timestamp &time) const
  {
    const std::optional<double> day = has_date ? parser.parse_date(time.date, order) : 0;
    if (!day || (!has_date && !time.time_of_day) || (has_offset && !time.utc_offset))
      return std::nullopt;
    return *day + time.time_of_day.value_or(0) - (has_offset ? time.utc_offset.value_or(0) : 0);
  }

  bool has_date = false;
  bool has_offset = false;

private:
  DateOrder order;
  TimestampParser &parser;
  std::optional<double> start;
  std::optional<double> end;
};

class WindowSelector
{
public:
  WindowSelector(TableLog &log_,
                 const std::vector<std::string> &window_,
                 const TimeColumns &columns_,
                 TimestampParser &parser_)
      : log(log_), table(log.table), window(window_), columns(columns_), parser(parser_)
  {
  }

  /// Without a window, the times only tell readings from other rows.
  void require_times() const
  {
    const auto has_time = [&](const Table::Row &row)
    { return is_number(row.cells[columns.time]) || parser.parse_timestamp(columns.get_text(row)); };
    if (has_time(table.rows().front()))
      for (const Table::Row &row : table.rows())
        if (!has_time(row))
          throw_invalid_time(row);
  }

  RowSelection select_by_number() const
  {
    RowSelection rows;
    for (const Table::Row &row : table.rows())
    {
      if (!is_number(row.cells[columns.time]))
        throw_invalid_time(row);
      if (const double time = table.required_number(row, columns.time);
          parse_number(window[0]) <= time && time <= parse_number(window[1]))
        append_row(rows, row, false);
    }
    return rows;
  }

  RowSelection select_by_timestamp(const DateOrder date_order) const
  {
    std::vector<Timestamp> times;
    for (const Table::Row &row : table.rows())
    {
      std::optional<Timestamp> time = parser.parse_timestamp(columns.get_text(row));
      if (!time)
        throw_invalid_time(row);
      times.push_back(std::move(*time));
    }
    // 01.03.2026 is day first wherever dates are written with points.
    const std::string &first_date = times.front().date;
    const bool is_dotted = date_order == DateOrder::automatic &&
                           std::count(first_date.begin(), first_date.end(), '.') == 2 &&
                           std::all_of(times.begin(), times.end(),
                                       [&](const Timestamp &time)
                                       { return parser.parse_date(time.date, DateOrder::day_first).has_value(); }) &&
                           first_date.size() - first_date.rfind('.') == 5;
    std::vector<std::size_t> chosen;
    bool has_dates = false;
    std::size_t max_valid_count = 0;
    for (const DateOrder order : list_date_orders(is_dotted ? DateOrder::day_first : date_order))
    {
      const TimestampWindow range(window, order, parser);
      const auto [indices, valid_count] = find_indices(times, range);
      max_valid_count = std::max(max_valid_count, valid_count);
      if (valid_count < times.size() || indices.empty())
        continue;
      if (!chosen.empty() && indices != chosen)
        throw_ambiguous_date(std::min(chosen.front(), indices.front()));
      chosen = indices;
      has_dates = range.has_date;
      if (!range.has_offset && times.front().utc_offset)
        log.add_column(columns.time, "its UTC offsets are not applied, since the window has none");
    }
    if (max_valid_count < times.size())
      throw_invalid_time(table.rows()[max_valid_count]);
    RowSelection rows;
    for (const std::size_t index : chosen)
      append_row(rows, table.rows()[index], !has_dates && times[index].date != times[chosen.front()].date);
    return rows;
  }

private:
  /// The indices of the `times` in `range`, and the count of leading `times` that can be compared with it.
  static std::pair<std::vector<std::size_t>, std::size_t> find_indices(const std::vector<Timestamp> &times,
                                                                       const TimestampWindow &range)
  {
    std::vector<std::size_t> indices;
    std::size_t index = 0;
    for (; index < times.size() && range.is_valid(); ++index)
    {
      const std::optional<double> seconds = range.convert_to_seconds(times[index]);
      if (!seconds)
        break;
      if (range.includes(*seconds))
        indices.push_back(index);
    }
    return {indices, index};
  }

  void append_row(RowSelection &rows, const Table::Row &row, const bool is_on_another_day) const
  {
    if (!rows.empty() && (rows.back() + 1 != &row || is_on_another_day))
      table.fail(row, fmt::format("the log passes through the window a second time, at {}. Give the window a date, or "
                                  "keep one pass in the file.",
                                  columns.get_text(row)));
    rows.push_back(&row);
  }

  [[noreturn]] void throw_invalid_time(const Table::Row &row) const
  {
    if (window.empty() || &row != &table.rows().front())
      table.fail(row, fmt::format("'{}' is not a time like those of the rows above. Correct it, or remove the row if "
                                  "it is no reading.",
                                  columns.get_text(row)));
    table.fail(row, fmt::format("the time '{}' is not written like that of the window, '{}'. Both must be numbers, or "
                                "times such as 13:05:20 or 2026-03-01 13:05:20, in the order of Sensors/Date order.",
                                columns.get_text(row), window[0]));
  }

  [[noreturn]] void throw_ambiguous_date(const std::size_t index) const
  {
    table.fail(table.rows()[index],
               fmt::format("the order of day and month is ambiguous in the time '{}' or the window {}, and it decides "
                           "which rows are averaged. Set Sensors/Date order to day first, month first or year first.",
                           columns.get_text(table.rows()[index]), fmt::join(window, " to ")));
  }

  TableLog &log;
  const Table &table;
  const std::vector<std::string> &window;
  TimeColumns columns;
  TimestampParser &parser;
};
} // namespace

bool is_valid_window(const std::vector<std::string> &window, const DateOrder date_order)
{
  if (window.size() != 2)
    return false;
  if (parse_number(window[0]))
    return parse_number(window[0]) <= parse_number(window[1]);
  TimestampParser parser;
  const std::vector<DateOrder> orders = list_date_orders(date_order);
  return std::any_of(orders.begin(), orders.end(),
                     [&](const DateOrder order) { return TimestampWindow(window, order, parser).is_valid(); });
}

RowSelection select_window_rows(TableLog &log,
                                const std::vector<std::string> &window,
                                const DateOrder date_order,
                                const std::vector<std::size_t> &channels)
{
  const Table &table = log.table;
  TimestampParser parser;
  const std::optional<TimeColumns> columns = find_time_columns(table, window, channels, parser);
  if (!columns && !window.empty())
    table.fail_in_header("a Window needs a column with 'time' in its name.");
  RowSelection rows = select_all_rows(table);
  if (!columns)
    return rows;
  const std::string span = fmt::format("{} to {}", columns->get_text(*rows.front()), columns->get_text(*rows.back()));
  const std::string unit = table.get_unit(columns->time);
  log.add_column(columns->time, fmt::format("time, {}{}", is_unit(unit) ? "in " + unit + ", " : "", span));
  if (columns->date)
    log.add_column(*columns->date, "date");
  const WindowSelector selector(log, window, *columns, parser);
  if (window.empty())
  {
    selector.require_times();
    return rows;
  }
  rows = parse_number(window[0]) ? selector.select_by_number() : selector.select_by_timestamp(date_order);
  if (rows.empty())
    table.fail_in_header(
        fmt::format("no row lies in the window {}. The times run from {}.", fmt::join(window, " to "), span));
  log.add_note(fmt::format("Rows in the window: {}, from {} to {}.", rows.size(), columns->get_text(*rows.front()),
                           columns->get_text(*rows.back())));
  return rows;
}
} // namespace dealpinn
