#include "fe_reference/base/table_cells.h"

#include "fe_reference/base/text.h"

#include <boost/algorithm/string.hpp>
#include <boost/tokenizer.hpp>

#include <cmath>
#include <set>
#include <utility>

namespace dealpinn
{
namespace
{
constexpr const char *digits = "0123456789";
constexpr std::size_t max_lines_per_cell = 20;

bool has_open_quote(const std::string &line)
{
  return std::count(line.begin(), line.end(), '"') % 2 == 1;
}

/// Such as #N/A and #DIV/0!.
bool is_spreadsheet_error(const std::string &cell)
{
  return cell == "#N/A" || cell == "#NV" ||
         (cell.size() > 2 && cell[0] == '#' && (cell.back() == '!' || cell.back() == '?') &&
          cell == boost::to_upper_copy(cell));
}

/// Whether the integer part of a number is grouped as in "-12,500".
bool has_valid_groups(const std::string &integer_part, const std::string &separators)
{
  const std::size_t start = integer_part.find_first_not_of("+-");
  const std::size_t first_separator = integer_part.find_first_of(separators);
  if (first_separator <= start || first_separator > start + 3 || integer_part[start] == '0' ||
      (integer_part.size() - first_separator) % 4 != 0)
    return false;
  for (std::size_t i = first_separator; i < integer_part.size(); ++i)
    if ((i - first_separator) % 4 == 0 ? integer_part[i] != integer_part[first_separator]
                                       : integer_part[i] < '0' || integer_part[i] > '9')
      return false;
  return true;
}

std::optional<double> parse_with_mark(std::string text, const char mark, const std::string &group_separators)
{
  if (text.find_first_of(group_separators) != std::string::npos)
  {
    const std::size_t mark_index = std::min(text.find(mark), text.size());
    if (text.find_last_of(group_separators) > mark_index ||
        !has_valid_groups(text.substr(0, mark_index), group_separators))
      return std::nullopt;
    text.erase(std::remove_if(text.begin(), text.end(), boost::is_any_of(group_separators)), text.end());
  }
  std::replace(text.begin(), text.end(), mark, '.');
  return parse_number(text);
}
} // namespace

SplitLine split_line(const std::string &line, const char separator)
{
  SplitLine result;
  const boost::escaped_list_separator<char> grammar("", separator == ' ' ? " \t" : std::string(1, separator), "\"");
  for (const std::string &cell : boost::tokenizer<boost::escaped_list_separator<char>>(line, grammar))
    if (separator != ' ' || !cell.empty())
      result.cells.push_back(boost::trim_copy_if(cell, [](const char c) { return c == ' ' || c == '\t'; }));
  result.full_count = result.cells.size();
  while (!result.cells.empty() && result.cells.back().empty())
    result.cells.pop_back();
  return result;
}

void join_quoted_lines(std::vector<std::string> &lines)
{
  for (std::size_t first = 0; first < lines.size(); ++first)
  {
    if (!has_open_quote(lines[first]) || is_comment(lines[first]))
      continue;
    // A quote that does not start a cell is a sign for inches.
    const std::size_t quote = lines[first].rfind('"');
    if (quote > 0 && !boost::is_any_of(",;\t")(lines[first][quote - 1]))
      continue;
    const std::size_t end = std::min(lines.size(), first + max_lines_per_cell);
    std::size_t last = first + 1;
    while (last < end && !has_open_quote(lines[last]))
      ++last;
    for (std::size_t i = first + 1; i <= last && last < end; ++i)
      lines[first] += " " + std::exchange(lines[i], "");
  }
}

bool is_comment(const std::string &line)
{
  const std::size_t start = line.find_first_not_of(" \"");
  if (start == std::string::npos || (line[start] != '#' && line[start] != '%'))
    return false;
  return !is_spreadsheet_error(line.substr(start, line.find_first_of(",; \t\"", start) - start));
}

std::string strip_comment_marker(const std::string &line)
{
  const std::size_t start = line.find_first_of("#%");
  return std::string(line).erase(start, line.find_first_not_of(line[start], start) - start);
}

NumberReadings interpret_number(const std::string &cell)
{
  if (cell.find_first_of(digits) > 5)
    return {};
  std::string text = cell;
  if (std::any_of(text.begin(), text.end(), [](const unsigned char byte) { return byte >= 0x80; }))
    for (const auto &[sign, ascii] :
         {std::pair("−", "-"), {"’", "'"}, {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}})
      boost::replace_all(text, sign, ascii);
  if (text.find_first_of("+-") == 0) // as in "+ 25.0"
    text.erase(1, text.find_first_not_of(' ', 1) - 1);
  // Fortran writes the exponent of a double as D+03.
  if (const std::size_t exponent = text.find('D');
      exponent != std::string::npos && text.find_first_of("+-", exponent) == exponent + 1)
    text[exponent] = 'E';
  return {parse_with_mark(text, '.', ", '"), parse_with_mark(text, ',', ". '")};
}

void DecimalMarkEvidence::add_cell(const std::string &cell, const char separator)
{
  if (cell.find('|') != std::string::npos)
  {
    for (const std::string &item : split_list(cell, '|'))
      add_cell(item, separator);
    return;
  }
  const auto point_count = std::count(cell.begin(), cell.end(), '.');
  const auto comma_count = std::count(cell.begin(), cell.end(), ',');
  const auto mark_count = point_count + comma_count;
  has_plain_integer = has_plain_integer || (mark_count == 0 && parse_number(cell));
  if (mark_count == 0 || (mark_count == 1 && (point_count == 1 ? has_point : has_comma)))
    return;
  const NumberReadings readings = interpret_number(cell);
  (cell.find_first_of("eE") == std::string::npos ? has_point : has_exponent_point) |=
      readings.with_point && (!readings.with_comma || (separator == ',' && comma_count == 0));
  has_comma |= readings.with_comma && !readings.with_point;
  has_thousands_separator |= mark_count > 1 && (readings.with_point || readings.with_comma);
}

bool is_number(const std::string &cell)
{
  if (parse_number(cell))
    return true;
  const NumberReadings readings = interpret_number(cell);
  return readings.with_point || readings.with_comma;
}

bool starts_with_number(const std::string &cell)
{
  const std::size_t digit = cell.find_first_of(digits);
  return (digit != std::string::npos && digit == cell.find_first_not_of("+-.")) || is_number(cell);
}

bool is_gap_marker(const std::string &cell)
{
  static const std::set<std::string> markers{
      "nan",      "nan(ind)", "1.#qnan", "1.#ind",    "1.#inf",  "inf",        "infinity", "na",
      "n/a",      "n.a.",     "n.d.",    "null",      "none",    "missing",    "no data",  "over",
      "under",    "ol",       "ovl",     "overrange", "open",    "burnout",    "overflow", "underflow",
      "overload", "invalid",  "err",     "error",     "open tc", "underrange", "–",        "—"};
  if (cell.empty() || parse_number(cell))
    return false;
  return cell.find_first_not_of("-+*?") == std::string::npos || is_spreadsheet_error(cell) ||
         markers.count(canonical(cell.substr(cell.find_first_not_of("+-")))) != 0;
}

double compute_resolution(const std::string &cell, const double value)
{
  std::string mantissa = cell.substr(0, cell.find_first_of("eED"));
  mantissa.erase(std::remove_if(mantissa.begin(), mantissa.end(), !boost::is_any_of(digits)), mantissa.end());
  if (const double digit_value = parse_number(mantissa).value_or(0); digit_value > 0)
    return std::abs(value) / digit_value;
  return std::pow(10.0, 1 - static_cast<double>(mantissa.size()));
}
} // namespace dealpinn
