#include "fe_reference/base/entries.h"

#include "fe_reference/base/errors.h"

#include <boost/algorithm/string.hpp>

#include <cmath>
#include <numeric>
#include <utility>

namespace dealpinn
{
namespace
{
std::filesystem::path path_in(const Assignment &assignment)
{
  return assignment.value.empty() ? "" : assignment.directory / assignment.value;
}

std::string whole_path(const std::filesystem::path &path)
{
  return path.empty() ? "" : std::filesystem::weakly_canonical(std::filesystem::absolute(path)).string();
}

std::vector<std::filesystem::path> paths_in(const Assignment &assignment)
{
  std::vector<std::filesystem::path> paths;
  for (const std::string &piece : split_list(assignment.value, ';'))
    paths.push_back(assignment.directory / piece);
  return paths;
}

std::string whole_paths(const std::vector<std::filesystem::path> &paths)
{
  std::vector<std::string> pieces(paths.size());
  std::transform(paths.begin(), paths.end(), pieces.begin(), whole_path);
  return boost::join(pieces, "; ");
}

/// Levenshtein's distance.
std::size_t edit_distance(const std::string &a, const std::string &b)
{
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a)
  {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}
} // namespace

Syntax<double> number(const Range &range)
{
  const auto parse = [range](const std::string &given)
  {
    const std::optional<double> value = parse_number(given);
    if (!value)
      throw BadValue("must be " + range.describe() + ", with a decimal point and no unit");
    if (!range.contains(*value))
      throw BadValue("must be " + range.describe());
    return *value;
  };
  return {range.describe(), parse, [](const double value) { return fmt::format("{}", value); }};
}

Syntax<unsigned> whole_number(const unsigned least, const unsigned greatest)
{
  const std::string allowed = fmt::format("a whole number from {} to {}", least, greatest);
  const auto parse = [=](const std::string &given)
  {
    const std::optional<double> value = parse_number(given);
    if (!value || *value != std::floor(*value) || !between(least, greatest).contains(*value))
      throw BadValue("must be " + allowed);
    return static_cast<unsigned>(*value);
  };
  return {allowed, parse, [](const unsigned value) { return std::to_string(value); }};
}

Syntax<std::string> text(const std::string &allowed)
{
  const auto same = [](const std::string &value) { return value; };
  return {allowed, same, same};
}

Syntax<bool> yes_or_no()
{
  return choice<bool>({{"true", true}, {"false", false}, {"yes", true}, {"no", false}});
}

void Section::add_file(const std::string &name, std::filesystem::path &variable, const std::string &description) const
{
  entries.push_back({prefix + name, description, "a path, relative to the parameter file",
                     [&variable](const Assignment &assignment) { variable = path_in(assignment); },
                     [&variable] { return whole_path(variable); },
                     [](const Assignment &assignment) { return whole_path(path_in(assignment)); }});
}

void Section::add_files(const std::string &name,
                        std::vector<std::filesystem::path> &variable,
                        const std::string &description) const
{
  entries.push_back({prefix + name, description, "paths relative to the parameter file, separated by semicolons",
                     [&variable](const Assignment &assignment) { variable = paths_in(assignment); },
                     [&variable] { return whole_paths(variable); },
                     [](const Assignment &assignment) { return whole_paths(paths_in(assignment)); }});
}

void apply(const Assignment &assignment, const std::vector<Entry> &entries)
{
  const std::string path = canonical(assignment.path);
  const auto entry =
      std::find_if(entries.begin(), entries.end(), [&](const Entry &known) { return canonical(known.path) == path; });
  if (entry == entries.end())
  {
    const auto nearest = std::min_element(entries.begin(), entries.end(),
                                          [&](const Entry &a, const Entry &b)
                                          {
                                            return edit_distance(path.substr(0, 200), canonical(a.path)) <
                                                   edit_distance(path.substr(0, 200), canonical(b.path));
                                          });
    throw InputError(fmt::format("{}: there is no entry '{}'. The nearest one is '{}'.", assignment.origin,
                                 assignment.path, nearest->path));
  }
  try
  {
    entry->assign(assignment);
  }
  catch (const BadValue &error)
  {
    throw InputError(fmt::format("{}: {} is '{}', but {}.", assignment.origin, entry->path, assignment.value,
                                 boost::trim_right_copy_if(std::string(error.what()), boost::is_any_of("."))));
  }
}

std::string print_as_parameter_file(const std::vector<Entry> &entries, const bool with_descriptions)
{
  std::string out;
  std::vector<std::string> open;
  const auto print = [&](const std::string &line)
  { out += std::string(2 * open.size(), ' ') + boost::trim_right_copy(line) + '\n'; };
  const auto enter = [&](const std::vector<std::string> &sections)
  {
    while (open.size() > sections.size() || !std::equal(open.begin(), open.end(), sections.begin()))
    {
      open.pop_back();
      print("end");
    }
    while (open.size() < sections.size())
    {
      print((open.empty() ? "\nsubsection " : "subsection ") + sections[open.size()]);
      open.push_back(sections[open.size()]);
    }
  };
  for (const Entry &entry : entries)
  {
    const std::vector<std::string> names = split_list(entry.path, '/');
    enter({names.begin(), names.end() - 1});
    if (with_descriptions)
      print(fmt::format("# {} ({})", entry.description, entry.allowed));
    print(fmt::format("set {} = {}", names.back(), boost::replace_all_copy(entry.show(), "#", "\\#")));
  }
  enter({});
  return out;
}

std::string print_as_markdown(const std::vector<Entry> &entries)
{
  const auto cell = [](const std::string &content) { return boost::replace_all_copy(content, "|", "\\|"); };
  std::string out;
  std::string last_section;
  for (const Entry &entry : entries)
  {
    const std::size_t slash = entry.path.rfind('/');
    const std::string section = slash == std::string::npos ? "Top level" : entry.path.substr(0, slash);
    if (section != std::exchange(last_section, section))
      out += fmt::format("\n## {}\n\n| Entry | Default | Meaning | Allowed |\n|---|---|---|---|\n", section);
    const std::string value = entry.show();
    out += fmt::format("| `{}` | {} | {} | {} |\n", entry.path.substr(slash + 1),
                       value.empty() ? "" : "`" + value + "`", cell(entry.description), cell(entry.allowed));
  }
  return out;
}
} // namespace dealpinn
