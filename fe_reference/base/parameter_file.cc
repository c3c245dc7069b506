#include "fe_reference/base/parameter_file.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/errors.h"
#include "fe_reference/base/text.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr std::uintmax_t max_file_bytes = 1U << 20U;
constexpr std::size_t max_files = 100;

/// The line up to its comment, trimmed. `\#` is a plain `#`.
std::string without_comment(const std::string &line)
{
  std::size_t end = line.find('#');
  while (end != std::string::npos && end > 0 && line[end - 1] == '\\')
    end = line.find('#', end + 1);
  return boost::trim_copy(boost::replace_all_copy(line.substr(0, end), "\\#", "#"));
}

/// The first word of a line in canonical form, and the rest.
std::pair<std::string, std::string> split_keyword(const std::string &line)
{
  const std::size_t blank = std::min(line.find_first_of(" \t"), line.size());
  return {canonical(line.substr(0, blank)), boost::trim_copy(line.substr(blank))};
}

/// The line at `index` with its continuation lines, to the last of which `index` advances.
std::string join_continued_lines(const std::vector<std::string> &lines, std::size_t &index, const std::string &origin)
{
  std::string line = without_comment(lines[index]);
  while (boost::ends_with(line, "\\"))
  {
    line.pop_back();
    if (index + 1 == lines.size())
      break;
    const std::string next = without_comment(lines[++index]);
    const auto [keyword, rest] = split_keyword(next);
    if ((keyword == "set" && boost::contains(rest, "=")) || (keyword == "end" && rest.empty()) ||
        ((keyword == "subsection" || keyword == "include") && !rest.empty()))
      throw InputError(fmt::format("{}: the line ends in '\\', which would append the statement '{}' to it. Remove the "
                                   "backslash.",
                                   origin, next));
    line += next;
  }
  return boost::trim_copy(line);
}

Assignment parse_assignment(const std::string &text,
                            const std::string &origin,
                            const std::filesystem::path &directory,
                            const std::size_t nesting)
{
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError(fmt::format("{}: '{}' has no '='. Write 'Entry = value'.", origin, text));
  return {boost::join(split_list(text.substr(0, equals), '/'), "/"), boost::trim_copy(text.substr(equals + 1)), origin,
          directory, nesting};
}

class Reader
{
public:
  void read(const std::filesystem::path &file) // NOLINT(misc-no-recursion): files include files
  {
    const std::vector<std::string> lines = read_lines(file, max_file_bytes);
    input.files.push_back(file);
    open_files.push_back(std::filesystem::canonical(file));
    const std::size_t outer_depth = sections.size();
    for (std::size_t i = 0; i < lines.size(); ++i)
    {
      const std::string origin = fmt::format("{}:{}", file.string(), i + 1);
      const std::string line = join_continued_lines(lines, i, origin);
      const auto [keyword, rest] = split_keyword(line);
      if (keyword == "set")
        input.assignments.push_back(parse_assignment(prefix() + rest, origin, file.parent_path(), open_files.size()));
      else if (keyword == "subsection" && !rest.empty() && !boost::contains(rest, "="))
        sections.emplace_back(rest, origin);
      else if (keyword == "end" && rest.empty() && sections.size() > outer_depth)
        sections.pop_back();
      else if (keyword == "include")
        read(checked_include(file.parent_path() / rest, origin));
      else if (keyword == "end" && rest.empty())
        throw InputError(origin + ": this 'end' closes no subsection.");
      else if (!line.empty())
        throw InputError(fmt::format("{}: '{}' is not 'set Entry = value', 'subsection Name', 'end' or 'include FILE'.",
                                     origin, line));
    }
    if (sections.size() > outer_depth)
      throw InputError(
          fmt::format("{}: the subsection '{}' has no 'end'.", sections.back().second, sections.back().first));
    open_files.pop_back();
  }

  Input input;

private:
  std::string prefix() const
  {
    std::string path;
    for (const auto &[name, origin] : sections)
      path += name + "/";
    return path;
  }

  std::filesystem::path checked_include(const std::filesystem::path &file, const std::string &origin) const
  {
    if (!std::filesystem::is_regular_file(file))
      throw InputError(fmt::format("{}: there is no file '{}' to include.", origin, file.string()));
    if (contains(open_files, std::filesystem::canonical(file)))
      throw InputError(fmt::format("{}: including '{}' makes a cycle.", origin, file.string()));
    if (input.files.size() >= max_files)
      throw InputError(fmt::format("{}: more than {} files are included.", origin, max_files));
    return file;
  }

  std::vector<std::filesystem::path> open_files;
  std::vector<std::pair<std::string, std::string>> sections; ///< name and origin
};
} // namespace

void Input::set(const std::string &assignment, const std::string &origin)
{
  if (assignment.find_first_of("\r\n") != std::string::npos)
    throw InputError(origin + ": a value must be one line.");
  assignments.push_back(parse_assignment(assignment, origin, {}, 0));
}

const Assignment *Input::find(const std::string &path) const
{
  const auto found =
      std::find_if(assignments.rbegin(), assignments.rend(),
                   [&](const Assignment &assignment) { return canonical(assignment.path) == canonical(path); });
  return found == assignments.rend() ? nullptr : &*found;
}

bool can_name_subsection(const std::string &name)
{
  return !canonical(name).empty() && name.find_first_of("/#=\\") == std::string::npos;
}

Input read_parameter_file(const std::filesystem::path &file)
{
  Reader reader;
  reader.read(file);
  return reader.input;
}
} // namespace dealpinn
