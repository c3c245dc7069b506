#include "plugin/parameters/entry_syntax.h"

#include "fe_reference/base/entry_errors.h"

#include <boost/algorithm/string/trim.hpp>

namespace dealpinn
{
namespace
{
Syntax<std::pair<std::string, std::string>> make_renaming_syntax()
{
  const std::string form = "column = new name";
  const auto parse = [=](const std::string &given)
  {
    const auto [name, new_name] = split_assignment(given, form);
    return std::pair(name, boost::trim_copy(new_name));
  };
  return {form, parse,
          [](const std::pair<std::string, std::string> &names) { return names.first + " = " + names.second; }};
}
} // namespace

void declare_table_options(const Section &section, RenamedColumns &renamed_columns, DecimalMark &decimal_mark)
{
  section.add("Renamed columns", renamed_columns, list_of(make_renaming_syntax(), 0, ';'),
              "As in `Tc = T; rho = ignore`, separated by semicolons.");
  section.add(
      "Decimal mark", decimal_mark,
      choice<DecimalMark>(
          {{"automatic", DecimalMark::automatic}, {"point", DecimalMark::point}, {"comma", DecimalMark::comma}}),
      "Of the table in File name. Needed only where numbers such as 120,000 are ambiguous.");
}

std::pair<std::string, std::string> split_assignment(const std::string &given, const std::string &form)
{
  const std::size_t equals = given.find('=');
  const std::vector<std::string> left = split_list(given.substr(0, equals), '=');
  if (equals == std::string::npos || left.empty())
    throw BadValue("each item must be " + form);
  return {left[0], given.substr(equals + 1)};
}

Syntax<std::vector<Point>> make_point_list_syntax(const unsigned dim)
{
  const auto numbers = list_of(number(any_value), 1);
  const std::ptrdiff_t max_size = dim == 1 ? 1 : 3;
  const auto parse = [=](const std::string &given)
  {
    const std::vector<double> values = numbers.parse(given);
    if (values.size() < std::min(dim, 2U) || values.size() > static_cast<std::size_t>(max_size))
      throw BadValue(fmt::format("each point must have {}, with semicolons between the points",
                                 dim == 1 ? "1 coordinate" : fmt::format("{} coordinates", dim)));
    Point point{};
    std::copy(values.begin(), values.end(), point.begin());
    return point;
  };
  const auto show = [=](const Point &point) { return numbers.show({point.begin(), point.begin() + max_size}); };
  return list_of(Syntax<Point>{"x in 1D, x, y in 2D or x, y, z in 3D", parse, show}, 0, ';');
}

void ScheduleEntries::declare_entries(const Section &section,
                                      const std::string &length_entry,
                                      const std::vector<RatePeriod> &defaults)
{
  lengths_path = section.path_of(length_entry);
  rates_path = section.path_of("Learning rates");
  for (const RatePeriod &period : defaults)
  {
    lengths.push_back(period.n_steps);
    rates.push_back(period.learning_rate);
  }
  section.add(length_entry, lengths, list_of(whole_number(1, max_step_count), 1),
              "The length of each period of Adam's schedule.");
  section.add("Learning rates", rates, list_of(number(positive), 1), "One for each period.");
}

std::vector<RatePeriod> ScheduleEntries::make_schedule(const Input &input) const
{
  if (lengths.size() != rates.size())
    throw_entry_error(
        input, {lengths_path, rates_path},
        fmt::format("{} has {} periods, but there are {} Learning rates.", lengths_path, lengths.size(), rates.size()));
  std::vector<RatePeriod> schedule;
  for (std::size_t i = 0; i < lengths.size(); ++i)
    schedule.push_back({lengths[i], rates[i]});
  return schedule;
}
} // namespace dealpinn
