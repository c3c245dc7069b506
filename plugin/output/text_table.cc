#include "plugin/output/text_table.h"

#include <fmt/format.h>

namespace dealpinn
{
std::string figure(const Json &value, const int n_digits)
{
  if (value.is_array())
    return fmt::format("{:.6g}", fmt::join(value.get<std::vector<double>>(), ", "));
  return value.is_number() ? fmt::format("{:.{}g}", value.get<double>(), n_digits) : "-";
}

std::string percent(const Json &fraction)
{
  return fraction.is_number() && std::isfinite(fraction.get<double>())
             ? fmt::format("{:.3g}%", 100 * fraction.get<double>())
             : "-";
}

TextTable summarise_errors(const std::string &title, const std::map<Field, FieldError> &errors)
{
  TextTable table{title, {{"field", "RMS / range", "relative L2", "L2 / range", "largest"}}};
  for (const auto &[field, error] : errors)
    table.rows.push_back({field.name, percent(error.rms_over_range), percent(error.relative_l2),
                          figure(error.l2_over_range, 3),
                          figure(error.max, 3) + (field.is_built_in() ? " " + field.get_unit() : "")});
  return table;
}

std::string TextTable::as_text() const
{
  // Characters, not the bytes of UTF-8.
  const auto length = [](const std::string &cell) -> std::size_t
  { return std::count_if(cell.begin(), cell.end(), [](const unsigned char byte) { return (byte & 0xC0U) != 0x80U; }); };
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string> &row : rows)
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], length(row[i]));
  std::string text = "\n" + title;
  for (const std::vector<std::string> &row : rows)
  {
    text += fmt::format("\n  {:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i)
      text += fmt::format("  {:>{}}", row[i], widths[i]);
  }
  return note.empty() ? text : text + "\n  " + note;
}
} // namespace dealpinn
