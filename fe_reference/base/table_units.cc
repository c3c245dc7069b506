#include "fe_reference/base/table_units.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/text.h"

#include <boost/algorithm/string.hpp>

#include <set>

namespace dealpinn
{
namespace
{
using Cells = std::vector<std::string>;

constexpr std::size_t max_clause_length = 40;

bool holds_unit(const std::string &cell)
{
  return is_unit(strip_brackets(cell));
}

/// A rule, or the statistic that a Campbell logger writes below the units.
bool is_filler(const std::string &cell)
{
  return cell.find_first_not_of("-=_ ") == std::string::npos ||
         contains<std::string>({"avg", "smp", "min", "max", "tot", "std", "mean"}, canonical(cell));
}

bool holds_only_units(const Cells &cells)
{
  const auto is_unit_or_filler = [](const std::string &cell) { return holds_unit(cell) || is_filler(cell); };
  return std::any_of(cells.begin(), cells.end(), holds_unit) &&
         std::all_of(cells.begin(), cells.end(), is_unit_or_filler);
}

bool mentions_unit(const std::string &text)
{
  return boost::icontains(text, "unit") || boost::icontains(text, "einheit");
}

void add_units(const Cells &cells, Header &header, const std::size_t first_column = 0)
{
  for (std::size_t i = 0; i < cells.size() && first_column + i < header.headings.size(); ++i)
    if (const std::string unit = strip_brackets(cells[i]); !is_filler(unit) && !mentions_unit(unit))
      header.headings[first_column + i].units.push_back(unit);
}

/// `text` follows the label "Length unit". COMSOL writes "null" for a model without units.
void add_length_unit(const std::string &text, Header &header)
{
  const std::string unit =
      boost::trim_copy_if(text.substr(boost::starts_with(text, "s") ? 1 : 0), boost::is_any_of(":,;=\"[]() \t"));
  for (Heading &heading : header.headings)
    if (contains<std::string>({"x", "y", "z"}, heading.name) && heading.units.empty() && !unit.empty() &&
        unit != "null")
      heading.units.push_back(unit);
}

/// Between blanks, "Pa s" and "deg C" are one unit each.
Cells split_units(const std::string &line, const char separator, const HeaderParser &parser, const std::size_t count)
{
  Cells cells = split_line(line, separator).cells;
  if (separator != ' ')
    return cells;
  cells = parser.join_words(cells);
  for (std::size_t i = 0; i + 1 < cells.size() && cells.size() > count; ++i)
    if (is_unit(cells[i] + " " + cells[i + 1]))
    {
      cells[i] += " " + cells[i + 1];
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
  return cells;
}

/// The first character may be a unit (%), the heading of a counter (#), or the marker of a comment.
bool add_commented_units(const std::string &line, const HeaderParser &parser, Header &header)
{
  const std::size_t count = header.headings.size();
  std::string text = strip_comment_marker(line);
  if (const std::size_t colon = text.find_first_of(":=");
      colon != std::string::npos && mentions_unit(text.substr(0, colon)))
    text.erase(0, colon + 1);
  bool is_unit_row = false;
  for (const char separator : {header.separator, ',', ' '})
    for (const std::string &candidate : {text, boost::trim_copy(text), line})
    {
      const Cells cells = split_units(candidate, separator, parser, count);
      const auto unit_count = static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), holds_unit));
      const bool is_delimited = separator == header.separator && separator != ' ';
      const bool is_full = cells.size() == count || (is_delimited && cells.size() < count &&
                                                     split_line(candidate, separator).full_count == count);
      if (is_full && unit_count > 0 && (is_delimited || 2 * unit_count >= count))
      {
        add_units(cells, header);
        return true;
      }
      is_unit_row |= holds_only_units(cells) && candidate != line;
    }
  return !is_unit_row;
}
} // namespace

std::string strip_brackets(const std::string &cell)
{
  const bool is_enclosed =
      cell.size() > 1 && ((cell.front() == '[' && cell.back() == ']') || (cell.front() == '(' && cell.back() == ')'));
  return boost::trim_copy(is_enclosed ? cell.substr(1, cell.size() - 2) : cell);
}

bool is_label_row(const Cells &cells, const Header &header)
{
  bool has_gap = false;
  for (const std::size_t column : header.required_columns)
    if (column < cells.size())
    {
      if (holds_unit(cells[column]) &&
          std::none_of(cells.begin(), cells.end(), [](const auto &cell) { return cell != "1" && is_number(cell); }))
        return true;
      has_gap |= is_gap_marker(cells[column]) && !is_filler(cells[column]);
    }
  const auto is_value = [](const std::string &cell) { return starts_with_number(cell) && !is_unit(cell); };
  return !has_gap && std::none_of(cells.begin(), cells.end(), is_value);
}

bool add_units_below(const std::string &line, const HeaderParser &parser, Header &header)
{
  if (is_comment(line))
    return add_commented_units(line, parser, header);
  if (boost::istarts_with(line, "ZONE")) // Tecplot's grid size
    return true;
  const std::size_t count = header.headings.size();
  const Cells cells = split_units(line, header.separator, parser, count);
  const bool has_unit = std::any_of(cells.begin(), cells.end(), holds_unit);
  if (header.separator == ' ' && cells.size() != count)
    return !has_unit;
  const bool omits_label =
      cells.size() + 1 == count && boost::ends_with(header.headings[0].text, ":") && holds_unit(cells[0]);
  if (has_unit || cells.size() > 1)
    add_units(cells, header, omits_label ? 1 : 0);
  return true;
}

void add_units_above(const std::string &line, Header &header, std::vector<std::string> &default_units)
{
  const std::string text = is_comment(line) ? strip_comment_marker(line) : line;
  const SplitLine split = split_line(text, header.separator);
  const Cells &cells = split.cells;
  const std::size_t count = header.headings.size();
  // LabVIEW labels such a row Y_Unit_Label.
  const bool is_labelled = !cells.empty() && mentions_unit(cells[0]) && header.separator != ' ' &&
                           (cells.size() > 2 || boost::iequals(cells[0], "Y_Unit_Label"));
  if (cells.size() <= count && (is_labelled || (holds_only_units(cells) && split.full_count >= count)))
    add_units(cells, header);
  else if (const auto label = boost::ifind_first(text, "length unit"))
    add_length_unit(std::string(label.end(), text.end()), header);
  else
  {
    add_prose_units(text, default_units);
    Cells pieces;
    boost::split(pieces, boost::replace_all_copy(text, "  ", ","), boost::is_any_of(",;:=\t\""));
    for (const std::string &piece : pieces)
      if (mentions_unit(text) && holds_unit(boost::trim_copy(piece)))
        default_units.push_back(strip_brackets(boost::trim_copy(piece)));
  }
}

void add_prose_units(const std::string &line, std::vector<std::string> &default_units)
{
  for (const std::string opening : {" in ", "(", "["})
    for (std::size_t index = line.find(opening); index != std::string::npos; index = line.find(opening, index + 1))
    {
      const std::string rest = line.substr(index + opening.size(), max_clause_length);
      const std::size_t end = std::min({rest.find_first_of(",;:=\t\"()[]"), rest.find(" and "), rest.size()});
      const std::string unit = boost::trim_copy_if(rest.substr(0, end), boost::is_any_of(" ."));
      // "Gap [mm]: 2" is the unit of one setting, and "(C)" a copyright sign.
      const bool has_value =
          starts_with_number(boost::trim_left_copy_if(rest.substr(end), boost::is_any_of(",;:=\t\")] ")));
      if (unit.size() > 1 && unit != "in" && is_unit(unit) && !has_value)
        default_units.push_back(unit);
    }
}

void add_channel_units(const std::string &line, Header &header)
{
  const Cells cells = split_line(line, header.separator).cells;
  for (const std::size_t column : header.required_columns)
    if (Heading &heading = header.headings[column];
        heading.units.empty() && header.separator != ' ' && contains(cells, heading.text))
      for (const std::string &cell : cells)
        if (cell != heading.text && find_measure(strip_brackets(cell)).value_or(Measure::other) != Measure::other &&
            cell != "p")
          heading.units.push_back(strip_brackets(cell));
}

void add_unit_columns(const std::vector<BlockRow> &rows, Header &header, std::vector<std::string> &default_units)
{
  for (std::size_t column = 0; column < header.headings.size(); ++column)
  {
    const std::string name = boost::trim_right_copy_if(header.headings[column].name, boost::is_any_of("s 0123456789"));
    if (!boost::ends_with(name, "unit") && !boost::ends_with(name, "einheit"))
      continue;
    std::set<std::string> spellings;
    for (const BlockRow &row : rows)
      if (column < row.split.cells.size() && !is_filler(row.split.cells[column]) && !is_number(row.split.cells[column]))
        spellings.insert(strip_brackets(row.split.cells[column]));
    for (const std::string &spelling : spellings)
      (is_unit(spelling) || column == 0 ? default_units : header.headings[column - 1].units).push_back(spelling);
  }
}

std::optional<std::string> find_new_unit(const std::string &line, const HeaderParser &parser, const Header &header)
{
  Header labelled = header;
  add_units_below(line, parser, labelled);
  for (const std::size_t column : header.required_columns)
    if (const Cells &units = labelled.headings[column].units;
        !units.empty() && is_unit(units.back()) && !contains(header.headings[column].units, units.back()))
      return units.back();
  Cells prose_units;
  add_prose_units(line, prose_units);
  for (const std::string &unit : prose_units)
    if (find_measure(unit) != Measure::other &&
        std::none_of(header.headings.begin(), header.headings.end(),
                     [&](const Heading &heading) { return contains(heading.units, unit); }))
      return unit;
  return std::nullopt;
}
} // namespace dealpinn
