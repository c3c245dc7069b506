#include "fe_reference/base/text.h"
#include "fe_reference/geometry/mesh_readers.h"
#include "fe_reference/geometry/mesh_scanner.h"

#include <fmt/format.h>

#include <map>

namespace dealpinn
{
namespace
{
void parse_element(MeshScanner &scanner, ElementList &list)
{
  static const std::map<std::string, std::pair<unsigned, unsigned>> dims_and_node_counts{
      {"pt", {0, 1}},  {"line", {1, 2}}, {"tri", {2, 3}},   {"quad", {2, 4}},
      {"tet", {3, 4}}, {"pyr", {3, 5}},  {"prism", {3, 6}}, {"hex", {3, 8}}};
  const std::int64_t number = scanner.read_integer();
  const std::int64_t id = scanner.read_integer();
  const std::string name = canonical(std::string(scanner.read_token()));
  const auto type = dims_and_node_counts.find(name);
  if (type == dims_and_node_counts.end())
    throw MeshError(fmt::format("element {} has the unknown UCD type '{:.40}'.", number, name));
  std::vector<std::int64_t> nodes(type->second.second);
  for (std::int64_t &node : nodes)
    node = scanner.read_integer();
  list.add_to_group(id, list.add_element(number, type->second.first, nodes));
}

void parse_ucd(MeshScanner &scanner, ElementList &list)
{
  while (scanner.peek_token().substr(0, 1) == "#")
    scanner.read_line();
  const std::size_t node_count = scanner.read_count();
  const std::size_t element_count = scanner.read_count();
  const bool has_data = scanner.read_line().find_first_not_of("0 \t") != std::string::npos;
  for (std::size_t k = 0; k < node_count; ++k)
  {
    const std::int64_t number = scanner.read_integer();
    list.add_node(number, scanner.read_point());
  }
  for (std::size_t k = 0; k < element_count; ++k)
    parse_element(scanner, list);
  if (!has_data && parse_number(scanner.peek_token()))
    throw MeshError(fmt::format("the header states {} elements, but more follow.", element_count));
}
} // namespace

ElementList read_ucd(const std::filesystem::path &file)
{
  MeshScanner scanner(read_mesh_text(file));
  ElementList list;
  scanner.run_parser(file, [&] { parse_ucd(scanner, list); });
  return list;
}
} // namespace dealpinn
