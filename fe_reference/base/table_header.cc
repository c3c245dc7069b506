#include "fe_reference/base/table_header.h"

#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/text.h"
#include "fe_reference/base/unicode.h"

#include <boost/algorithm/string.hpp>

#include <utility>

namespace dealpinn
{
namespace
{
constexpr std::size_t max_heading_length = 200;
constexpr std::size_t max_words_per_name = 4;

/// The same for "Shear rate", "shear_rate" and "ShearRate". A name with digits is exact, since U1 is not U_1.
std::string get_loose_name(std::string name)
{
  if (name.find_first_of("0123456789") == std::string::npos)
    name.erase(std::remove_if(name.begin(), name.end(), boost::is_any_of(" _-:()[]")), name.end());
  return name;
}

/// A heading, split into the text in its outermost brackets and the rest.
struct Brackets
{
  std::string outside;
  std::string without_units; ///< the heading with those brackets that hold no known unit
  std::vector<std::string> units;
  std::vector<std::string> others;

  /// `group` includes its brackets. It may hold a unit and a condition, as "(mPa s, 25 °C)" does.
  void add_group(const std::string &group)
  {
    const std::string inside = boost::trim_copy(group.substr(1, group.size() - 2));
    const std::string first_part = boost::trim_copy(inside.substr(0, inside.find_first_of(",;@")));
    if (is_unit(first_part))
      units.push_back(first_part);
    else
    {
      others.push_back(inside);
      without_units += group;
    }
  }
};

Brackets split_brackets(const std::string &text)
{
  Brackets result;
  std::string group;
  int depth = 0;
  for (const char character : text)
  {
    depth += character == '(' || character == '[' ? 1 : 0;
    if (depth == 0)
    {
      result.outside += character;
      result.without_units += character;
      continue;
    }
    group += character;
    if ((character == ')' || character == ']') && --depth == 0)
      result.add_group(std::exchange(group, ""));
  }
  result.outside += group;
  result.without_units += group;
  return result;
}

bool is_unit_after(const std::string &link, const std::string &before, const std::string &unit)
{
  const std::optional<Measure> measure = find_measure(unit);
  // The subscripts in T_c, T_f and eta_p would change the values as °C, °F or poise.
  if (link == "_")
    return measure && measure != Measure::other && unit != "c" && unit != "f" && unit != "p";
  // "Sensor C", "T in" and "at 25 °C" have no unit.
  if (link == " ")
    return measure && unit.size() > 1 && !boost::iequals(unit, "in") &&
           !(measure == Measure::temperature && (boost::contains(before, "@") || boost::icontains(before, " at ")) &&
             std::isdigit(static_cast<unsigned char>(before.back())) != 0);
  return measure.has_value();
}

/// Removes the unit from the end of "p/bar", "x in mm", "T_C", "Temp, °C" or "X mm".
std::optional<std::string> extract_trailing_unit(std::string &text)
{
  for (std::size_t index = 1; index < text.size(); ++index)
    for (const std::string link : {"/", " in ", "_", ",", " "})
      if (text.compare(index, link.size(), link) == 0)
        if (const std::string unit = boost::trim_copy(text.substr(index + link.size()));
            is_unit_after(link, text.substr(0, index), unit))
        {
          text.resize(index);
          return unit;
        }
  return std::nullopt;
}

/// Such as "x1000", "× 10^3" and "1e-3".
bool is_scale_factor(const std::string &text)
{
  const std::string number =
      boost::trim_left_copy_if(boost::replace_first_copy(text, "×", "x"), boost::is_any_of("xX*/ "));
  return boost::starts_with(number, "10^") || boost::istarts_with(number, "1e") ||
         (number != text && boost::starts_with(number, "10"));
}

/// Removes "@ t=1" or "at 25 °C".
std::string strip_condition(const std::string &text)
{
  return boost::trim_copy(text.substr(0, std::min(text.find('@'), boost::to_lower_copy(text).find(" at "))));
}

std::vector<std::string> get_quoted_strings(const std::string &line)
{
  const std::vector<std::string> pieces = split_list(line, '"');
  std::vector<std::string> quoted;
  for (std::size_t i = 1; i < pieces.size(); i += 2)
    quoted.push_back(pieces[i]);
  return quoted;
}

/// The headings of formats whose header is not separated as their rows are. Empty for any other line.
std::vector<std::string> get_format_headings(const std::string &line)
{
  // #DaVis 8.4.0 2D-vector 16 5 9 "position" "mm" "position" "mm" "velocity" "m/s"
  if (const std::vector<std::string> labels = get_quoted_strings(line); is_davis_header(line) && labels.size() >= 6)
  {
    const std::string speed_unit = " [" + labels.back() + "]";
    std::vector<std::string> headings{"x [" + labels[1] + "]", "y [" + labels[3] + "]", "u" + speed_unit,
                                      "v" + speed_unit};
    if (boost::contains(line, "3D-vector"))
    {
      headings.insert(headings.begin() + 2, "z [" + labels[labels.size() - 3] + "]");
      headings.push_back("w" + speed_unit);
    }
    return headings;
  }
  // Tecplot: VARIABLES = "X mm", "Y mm", "U m/s"
  const std::string upper = boost::to_upper_copy(line);
  const std::size_t start = std::min(upper.find("VARIABLES="), upper.find("VARIABLES ="));
  if (start == std::string::npos)
    return {};
  return get_quoted_strings(line.substr(start, upper.find("ZONE ", start) - start));
}
} // namespace

bool is_davis_header(const std::string &line)
{
  return boost::starts_with(line, "#DaVis") && boost::contains(line, "D-vector");
}

HeaderParser::HeaderParser(std::vector<std::string> required_, const Table::Aliases &aliases)
    : required(std::move(required_))
{
  for (const auto &[alias, name] : aliases)
    names.emplace(fold_name(alias), fold_name(name));
  for (const auto &[alias, name] : aliases)
    names.emplace(fold_name(name), fold_name(name));
  for (const std::string &alternatives : required)
    for (const std::string &name : split_list(alternatives, '|'))
      names.emplace(fold_name(name), fold_name(name));
  for (const auto &[alias, name] : names)
    loose_names.emplace(get_loose_name(alias), name);
}

std::optional<std::string> HeaderParser::find_name(const std::string &text) const
{
  const std::string folded = fold_name(text);
  if (const auto found = names.find(folded); found != names.end())
    return found->second;
  const auto found = loose_names.find(get_loose_name(folded));
  return found == loose_names.end() ? std::nullopt : std::optional(found->second);
}

Heading HeaderParser::parse_heading(const std::string &text) const
{
  // A header that was a comment keeps its marker when a spreadsheet reorders the columns.
  const std::string normalised =
      normalise_unicode(text.substr(boost::starts_with(text, "% ") || boost::starts_with(text, "# ") ? 2 : 0));
  if (normalised.size() > max_heading_length)
    return {text, fold_name(text), {}};
  Brackets brackets = split_brackets(normalised);
  Heading heading{text, "", brackets.units};
  // A scale factor makes the unit an unknown one.
  if (const auto factor = std::find_if(brackets.others.begin(), brackets.others.end(), is_scale_factor);
      factor != brackets.others.end() && !heading.units.empty())
    heading.units = {*factor + " " + heading.units.front()};
  // A heading that is listed with its unit, as in Renamed columns, keeps that unit.
  if (const auto found = names.find(fold_name(text)); found != names.end() && !heading.units.empty())
    return {text, found->second, heading.units};
  if (const std::optional<std::string> name = find_name(strip_condition(brackets.without_units));
      name && (!heading.units.empty() || strip_condition(normalised) == normalised))
    return {text, *name, heading.units};

  boost::trim(brackets.outside);
  for (std::string part : {brackets.outside, strip_condition(brackets.outside)})
    if (const std::optional<std::string> unit = heading.units.empty() ? extract_trailing_unit(part) : std::nullopt)
    {
      heading.units.push_back(*unit);
      brackets.outside = brackets.without_units = part;
    }
  if (heading.units.empty())
    heading.units = brackets.others;
  // An unknown unit after a condition must not be dropped with it.
  if (const std::size_t link = brackets.outside.rfind(" in ");
      heading.units.empty() && link != std::string::npos && link > strip_condition(brackets.outside).size())
    heading.units.push_back(brackets.outside.substr(link + 4));
  const std::string name = strip_condition(brackets.outside);
  heading.name = find_name(name).value_or(fold_name(name));
  return heading;
}

std::vector<std::string> HeaderParser::join_words(const std::vector<std::string> &words) const
{
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < words.size(); ++i)
  {
    const std::string last = cells.empty() ? "" : cells.back();
    const bool is_open =
        boost::ends_with(last, "@") || boost::ends_with(last, ",") ||
        (last.find_first_of("([") != std::string::npos && last.find_first_of(")]") == std::string::npos);
    const bool follows_name = words[i].find_first_of("([@") == 0 && last.find_first_of("([") != 0;
    if (!last.empty() && (is_open || follows_name))
    {
      cells.back() += " " + words[i];
      continue;
    }
    cells.push_back(words[i]);
    std::string phrase = words[i];
    for (std::size_t k = i + 1, end = std::min(words.size(), i + max_words_per_name);
         k < end && phrase.find_first_of("([") == std::string::npos; ++k)
    {
      phrase += " " + words[k];
      if (names.count(fold_name(phrase.substr(0, phrase.find_first_of("([")))) != 0 &&
          words[k].find_first_of("([") != 0)
        std::tie(cells.back(), i) = std::pair(phrase, k);
    }
  }
  return cells;
}

void HeaderParser::add_headings(Header &header, const std::vector<std::string> &cells) const
{
  std::multimap<std::string, std::size_t> columns;
  for (const std::string &cell : cells)
    columns.emplace(header.headings.emplace_back(parse_heading(cell)).name, columns.size());
  for (const std::string &alternatives : required)
  {
    const std::size_t found_count = header.required_columns.size();
    const std::vector<std::string> choices = split_list(alternatives, '|');
    for (const std::string &name : choices)
      if (const auto found = columns.find(fold_name(name)); found != columns.end())
        header.required_columns.push_back(found->second);
    if (header.required_columns.size() == found_count && !choices.empty())
      header.missing_names.push_back(choices.front());
  }
}

std::vector<Header> HeaderParser::parse_line(const std::string &line, const std::size_t line_index) const
{
  const std::vector<std::string> format_headings = get_format_headings(line);
  const std::string text = is_comment(line) ? strip_comment_marker(line) : line;
  std::vector<Header> headers;
  for (const char separator : {',', ';', '\t', ' '})
  {
    SplitLine split{format_headings, format_headings.size()};
    if (format_headings.empty())
      split = split_line(text, separator);
    if (format_headings.empty() && separator == ' ')
    {
      split.cells = join_words(split.cells);
      split.full_count = split.cells.size();
    }
    add_headings(headers.emplace_back(Header{line_index, separator, is_comment(line), split.full_count, {}, {}, {}}),
                 split.cells);
  }
  return headers;
}
} // namespace dealpinn
