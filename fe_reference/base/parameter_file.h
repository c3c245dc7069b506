#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace dealpinn
{
/// One `set` line, or one `--set`.
struct Assignment
{
  std::string path; ///< "Section/Subsection/Entry"
  std::string value;
  std::string origin;              ///< "file:line", for messages
  std::filesystem::path directory; ///< against which a relative file name in the value is resolved
  std::size_t nesting = 0;         ///< 1 in the parameter file, more in those that it includes, and 0 for --set
};

/// All that the user has set, in order. A later assignment overrides an earlier one.
struct Input
{
  std::vector<std::filesystem::path> files; ///< the parameter file, then those that it includes
  std::vector<Assignment> assignments;

  /// Adds "Section/Entry=value". Throws InputError.
  void set(const std::string &assignment, const std::string &origin = "--set");

  /// The assignment that holds for an entry, or null.
  const Assignment *find(const std::string &path) const;
};

bool can_name_subsection(const std::string &name);

/// Reads a file in the syntax of deal.II's ParameterHandler, and the files that it includes. Unlike that class it keeps
/// the line of each entry, includes relative to the file, and notices a cycle. Throws InputError.
Input read_parameter_file(const std::filesystem::path &file);
} // namespace dealpinn
