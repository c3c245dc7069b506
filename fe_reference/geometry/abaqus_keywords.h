#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace dealpinn
{
/// A keyword line of an Abaqus input file, with its data lines.
struct AbaqusKeyword
{
  struct Line
  {
    std::size_t file; ///< an index of AbaqusDeck::files
    std::size_t number;
    std::string text;
  };

  bool has_parameter(const std::string &parameter) const { return parameters.count(parameter) != 0; }

  /// Empty if the parameter is missing.
  std::string get_parameter(const std::string &parameter) const
  {
    return has_parameter(parameter) ? parameters.at(parameter) : "";
  }

  Line line;
  std::string name;                              ///< in lower case, without the asterisk
  std::map<std::string, std::string> parameters; ///< by their names in lower case
  std::vector<Line> data;
};

/// The keywords of an input file and of the files that it includes.
class AbaqusDeck
{
public:
  /// Throws InputError.
  explicit AbaqusDeck(const std::filesystem::path &file) { read_file(file); }

  /// Calls `parse`, and rethrows its MeshError as an InputError with the file name and the number of `line`.
  void run_parser(const AbaqusKeyword::Line &line, const std::function<void()> &parse) const;

  std::vector<std::filesystem::path> files;
  std::vector<AbaqusKeyword> keywords;

private:
  void read_file(const std::filesystem::path &file);
  void add_keyword(const AbaqusKeyword::Line &line);
};

/// The comma-separated fields of a line, trimmed and unquoted, without trailing empty ones.
std::vector<std::string> split_abaqus_fields(const std::string &line);
} // namespace dealpinn
