#pragma once

#include "fe_reference/base/table_options.h"

#include <map>
#include <memory>
#include <optional>

namespace dealpinn
{
/// A date, a time of day, or both.
struct Timestamp
{
  std::string date;                  ///< as written; empty if there is none
  std::optional<double> time_of_day; ///< s
  std::optional<double> utc_offset;  ///< s
};

/// Parses dates and times with ICU, whatever the locale and the time zone of the process.
class TimestampParser
{
public:
  TimestampParser();
  ~TimestampParser();

  /// Nothing unless the text is a time of day, a date that is valid in some order, or both.
  std::optional<Timestamp> parse_timestamp(const std::string &text);

  /// The seconds from 1970 to the start of a date. A date that shows its order, as 2026-03-01 and 1 Mar 2026 do, is
  /// the same in each `order`. `DateOrder::automatic` takes the first valid one.
  std::optional<double> parse_date(const std::string &date, DateOrder order);

private:
  struct Formats;
  std::unique_ptr<Formats> formats;
  std::map<std::pair<std::string, DateOrder>, std::optional<double>> date_cache;
};

/// The orders that `date_order` allows.
std::vector<DateOrder> list_date_orders(DateOrder date_order);
} // namespace dealpinn
