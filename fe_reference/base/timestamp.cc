#include "fe_reference/base/timestamp.h"

#include "fe_reference/base/unicode.h"

#include <boost/algorithm/string.hpp>
#include <unicode/smpdtfmt.h>

#include <stdexcept>

namespace dealpinn
{
namespace
{
constexpr const char *digits = "0123456789";

/// The patterns for a date whose parts are separated by blanks.
std::vector<std::string> list_date_patterns(const std::vector<std::string> &parts, const DateOrder order)
{
  const auto is_month_name = [](const std::string &part) { return part.find_first_of(digits) == std::string::npos; };
  if (parts.size() == 1 && parts[0].size() == 8)
    return {"yyyyMMdd"};
  if (parts.size() != 3)
    return {};
  if (parts[0].size() == 4 && !is_month_name(parts[0]))
    return {"yyyy M d", "yyyy MMM d", "yyyy MMMM d"};
  if (parts[2].size() != 2 && parts[2].size() != 4)
    return {};
  if (is_month_name(parts[0]))
    return {"MMM d yy", "MMMM d yy"};
  if (is_month_name(parts[1]))
    return {"d MMM yy", "d MMMM yy"};
  if (order == DateOrder::year_first)
    return std::vector<std::string>(parts[2].size() == 2 ? 1 : 0, "yy M d");
  return {order == DateOrder::month_first ? "M d yy" : "d M yy"};
}

/// Of "13:05 14.03.2026" and "Sat Mar 14 13:05:20 2026".
std::string move_clock_to_end(const std::string &text)
{
  const std::size_t colon = text.find(':');
  const std::size_t blank = text.rfind(' ');
  if (blank == std::string::npos || text.rfind(':') > blank || text.find_first_of(digits, blank) != blank + 1)
    return text;
  const std::size_t start = text.rfind(' ', colon) + 1;
  return text.substr(0, start) + text.substr(blank + 1) + " " + text.substr(start, blank - start);
}
} // namespace

struct TimestampParser::Formats
{
  /// The seconds from 1970 for a text that matches the whole pattern.
  std::optional<double> parse(const std::string &text, const std::string &pattern, const std::string &locale = "en_US")
  {
    std::unique_ptr<icu::SimpleDateFormat> &format = by_pattern[{pattern, locale}];
    if (!format)
    {
      UErrorCode status = U_ZERO_ERROR;
      format = std::make_unique<icu::SimpleDateFormat>(icu::UnicodeString::fromUTF8(pattern),
                                                       icu::Locale(locale.c_str()), status);
      if (U_FAILURE(status))
        throw std::runtime_error(std::string("ICU can't create a date format: ") + u_errorName(status));
      format->setTimeZone(*icu::TimeZone::getGMT());
      // An elapsed time may have over 23 hours, but there is no month 13.
      format->setCalendarLenient(static_cast<UBool>(pattern[0] == 'H'));
    }
    const icu::UnicodeString unicode = icu::UnicodeString::fromUTF8(text);
    icu::ParsePosition position;
    const UDate milliseconds = format->parse(unicode, position);
    return position.getIndex() == unicode.length() && !text.empty() ? std::optional(milliseconds / 1000) : std::nullopt;
  }

  /// Of "13:05", "13:05:20,5", "13:05:20:500" or "1:05:20 PM".
  std::optional<double> parse_clock(std::string clock)
  {
    boost::erase_all(clock, " ");
    std::replace(clock.begin(), clock.end(), ',', '.');
    const bool has_half_day = boost::iends_with(clock, "M");
    const auto colon_count = std::count(clock.begin(), clock.end(), ':');
    std::string pattern = std::string(has_half_day ? "h" : "H") + (colon_count > 1 ? ":mm:ss" : ":mm");
    if (const std::size_t point = clock.find('.'); point != std::string::npos)
    {
      // ICU resolves milliseconds, and longer fractions overflow it.
      const std::size_t end = std::min(clock.find_first_not_of(digits, point + 1), clock.size());
      clock.erase(std::min(point + 4, end), end - std::min(point + 4, end));
      pattern += ".SSS";
    }
    if (has_half_day)
      clock.insert(clock.size() - 2, " ");
    return parse(clock, pattern + (colon_count > 2 ? ":SSS" : "") + (has_half_day ? " a" : ""));
  }

  /// Of "Z", "UTC", "+01", "+0100" or "UTC+01:00".
  std::optional<double> parse_offset(std::string zone)
  {
    for (const char *name : {"UTC", "GMT", "Z", " "})
      boost::erase_all(zone, name);
    const std::optional<double> epoch = zone.empty() ? 0 : parse(zone, boost::contains(zone, ":") ? "XXX" : "X");
    return epoch ? std::optional(-*epoch) : std::nullopt;
  }

  std::map<std::pair<std::string, std::string>, std::unique_ptr<icu::SimpleDateFormat>> by_pattern;
};

TimestampParser::TimestampParser() : formats(std::make_unique<Formats>()) {}

TimestampParser::~TimestampParser() = default;

std::optional<Timestamp> TimestampParser::parse_timestamp(const std::string &text)
{
  const std::string plain = move_clock_to_end(boost::trim_copy(normalise_unicode(text)));
  Timestamp timestamp{plain, {}, {}};
  if (const std::size_t colon = plain.find(':'); colon != std::string::npos)
  {
    const std::size_t start = colon == 0 ? 0 : plain.find_last_not_of(digits, colon - 1) + 1;
    const std::size_t zone_start = std::min(plain.find_first_of("+-ZUG", colon), plain.size());
    timestamp.date = boost::trim_right_copy_if(plain.substr(0, start), boost::is_any_of(" T,_-"));
    timestamp.time_of_day = formats->parse_clock(plain.substr(start, zone_start - start));
    if (zone_start < plain.size())
      timestamp.utc_offset = formats->parse_offset(plain.substr(zone_start));
    if (!timestamp.time_of_day || (zone_start < plain.size() && !timestamp.utc_offset))
      return std::nullopt;
  }
  const bool is_valid = timestamp.date.empty() ? timestamp.time_of_day.has_value()
                                               : parse_date(timestamp.date, DateOrder::automatic).has_value();
  return is_valid ? std::optional(timestamp) : std::nullopt;
}

std::optional<double> TimestampParser::parse_date(const std::string &date, const DateOrder order)
{
  const auto [entry, is_new] = date_cache.try_emplace({date, order});
  if (!is_new)
    return entry->second;
  std::vector<std::string> parts;
  boost::split(parts, boost::trim_copy_if(date, boost::is_any_of(" .")), boost::is_any_of(" ./-,"),
               boost::token_compress_on);
  if (parts.size() == 4 && parts[0].find_first_of(digits) == std::string::npos) // a weekday
    parts.erase(parts.begin());
  for (const DateOrder candidate : list_date_orders(order))
    for (const std::string &pattern : list_date_patterns(parts, candidate))
      for (const char *locale : {"en_US", "de_DE"})
        if (!entry->second)
          entry->second = formats->parse(boost::join(parts, " "), pattern, locale);
  return entry->second;
}

std::vector<DateOrder> list_date_orders(const DateOrder date_order)
{
  if (date_order != DateOrder::automatic)
    return {date_order};
  return {DateOrder::day_first, DateOrder::month_first, DateOrder::year_first};
}
} // namespace dealpinn
