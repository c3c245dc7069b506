#include "fe_reference/geometry/abaqus_keywords.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/text.h"
#include "fe_reference/geometry/element_list.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace dealpinn
{
std::vector<std::string> split_abaqus_fields(const std::string &line)
{
  std::vector<std::string> fields(1);
  bool is_quoted = false;
  for (const char character : line)
    if (character == '"')
      is_quoted = !is_quoted;
    else if (character == ',' && !is_quoted)
      fields.emplace_back();
    else
      fields.back() += character;
  for (std::string &field : fields)
    boost::trim(field);
  while (!fields.empty() && fields.back().empty())
    fields.pop_back();
  return fields;
}

void AbaqusDeck::run_parser(const AbaqusKeyword::Line &line, const std::function<void()> &parse) const
{
  try
  {
    parse();
  }
  catch (const MeshError &error)
  {
    throw InputError(fmt::format("{}:{}: {}", files[line.file].string(), line.number, error.what()));
  }
}

void AbaqusDeck::read_file(const std::filesystem::path &file) // NOLINT(misc-no-recursion): files include files
{
  const std::size_t file_index = files.size();
  files.push_back(file);
  const std::vector<std::string> lines = read_lines(file, max_mesh_bytes);
  for (std::size_t k = 0; k < lines.size(); ++k)
  {
    AbaqusKeyword::Line line{file_index, k + 1, boost::trim_copy(lines[k])};
    if (line.text.empty() || boost::starts_with(line.text, "**"))
      continue;
    if (line.text.front() == '*')
    {
      while (line.text.back() == ',' && k + 1 < lines.size() &&
             std::isalpha(static_cast<unsigned char>(boost::trim_left_copy(lines[k + 1])[0])) != 0)
        line.text += boost::trim_copy(lines[++k]);
      run_parser(line, [&] { add_keyword(line); });
    }
    else if (keywords.empty())
      throw InputError(fmt::format("{}:{}: this is not an Abaqus input file, which starts with a keyword such as "
                                   "*Heading or *Node.",
                                   file.string(), line.number));
    else
      keywords.back().data.push_back(std::move(line));
  }
}

void AbaqusDeck::add_keyword(const AbaqusKeyword::Line &line)
{
  const std::vector<std::string> fields = split_abaqus_fields(line.text);
  AbaqusKeyword keyword{line, canonical(fields[0].substr(1)), {}, {}};
  for (auto field = fields.begin() + 1; field != fields.end(); ++field)
  {
    const std::size_t equals = field->find('=');
    keyword.parameters[canonical(field->substr(0, equals))] =
        equals == std::string::npos ? "" : boost::trim_copy(field->substr(equals + 1));
  }
  if (keyword.name != "include")
    keywords.push_back(keyword);
  const bool reads_input = keyword.name == "node" || keyword.name == "element" || keyword.name == "include";
  if (!reads_input || !keyword.has_parameter("input"))
    return;
  const std::filesystem::path file = files.front().parent_path() / keyword.get_parameter("input");
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    throw MeshError(fmt::format("there is no file '{}' to include.", file.string()));
  if (std::any_of(files.begin(), files.end(),
                  [&](const auto &other) { return std::filesystem::equivalent(file, other); }))
    throw MeshError(fmt::format("'{}' is included twice, or in a cycle.", file.string()));
  read_file(file);
}
} // namespace dealpinn
