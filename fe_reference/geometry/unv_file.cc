#include "fe_reference/base/containers.h"
#include "fe_reference/base/text.h"
#include "fe_reference/geometry/mesh_readers.h"
#include "fe_reference/geometry/mesh_scanner.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr std::string_view delimiter = "-1";

std::vector<std::int64_t> read_integers(MeshScanner &scanner, const std::size_t count)
{
  std::vector<std::int64_t> values(count);
  for (std::int64_t &value : values)
    value = scanner.read_integer();
  return values;
}

/// Dataset 164. Its second record starts with the number of length units in a metre.
void parse_units(MeshScanner &scanner, ElementList &list)
{
  scanner.read_token();
  scanner.read_line();
  const double units_per_metre = parse_real(scanner.read_token());
  if (units_per_metre <= 0)
    throw MeshError(fmt::format("the length factor is {}, but must be positive.", units_per_metre));
  list.metres_per_unit = 1 / units_per_metre;
}

/// A record of dataset 2411.
void parse_node(MeshScanner &scanner, ElementList &list)
{
  const std::int64_t number = read_integers(scanner, 4).front();
  list.add_node(number, scanner.read_point());
}

/// For each node of a surface or volume element in VTK's order, its index in the file. Null for an unsupported shape.
const std::vector<unsigned> *find_node_order(const std::int64_t descriptor, const std::size_t node_count)
{
  // The last digit of a surface element's descriptor is its shape. UNV lists second-order nodes along the edges. For 9
  // and 27 nodes, Gmsh writes the descriptor of the linear shape and its own order.
  static const std::multimap<std::int64_t, std::vector<unsigned>> orders{
      {1, {0, 1, 2}},
      {2, {0, 2, 4, 1, 3, 5}},
      {2, {0, 2, 4, 1, 3, 5, 6}},
      {4, {0, 1, 2, 3}},
      {4, {0, 1, 2, 3, 4, 5, 6, 7, 8}},
      {5, {0, 2, 4, 6, 1, 3, 5, 7}},
      {5, {0, 2, 4, 6, 1, 3, 5, 7, 8}},
      {111, {0, 1, 2, 3}},
      {115, {0, 1, 2, 3, 4, 5, 6, 7}},
      {115, {0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 13, 9, 16, 18, 19, 17, 10, 12, 14, 15, 22, 23, 21, 24, 20, 25, 26}},
      {116, {0, 2, 4, 6, 12, 14, 16, 18, 1, 3, 5, 7, 13, 15, 17, 19, 8, 9, 10, 11}},
      {118, {0, 2, 4, 9, 1, 3, 5, 6, 7, 8}}};
  const auto [begin, end] = orders.equal_range(descriptor < 100 ? descriptor % 10 : descriptor);
  const auto entry = std::find_if(begin, end, [&](const auto &order) { return order.second.size() == node_count; });
  return descriptor < 40 || entry == end ? nullptr : &entry->second;
}

/// A record of dataset 2412.
void parse_element(MeshScanner &scanner, ElementList &list)
{
  const std::vector<std::int64_t> header = read_integers(scanner, 5);
  const std::int64_t number = header[0];
  const std::int64_t descriptor = header[1];
  const std::size_t node_count = scanner.read_count();
  if (descriptor > 10 && descriptor < 40)
  {
    read_integers(scanner, 3); // the orientation and the cross sections of a beam
    list.add_element(number, 1, read_integers(scanner, node_count));
    return;
  }
  if (descriptor / 10 == 8)
    throw MeshError(fmt::format("element {} has the axisymmetric FE descriptor {}, but 2D problems are plane.", number,
                                descriptor));
  const std::vector<unsigned> *order = find_node_order(descriptor, node_count);
  if (order == nullptr)
    throw MeshError(fmt::format("element {} has the FE descriptor {} and {} nodes, which is not a line, triangle, "
                                "quadrilateral, tetrahedron or hexahedron of first or second order.",
                                number, descriptor, node_count));
  const std::vector<std::int64_t> nodes = read_integers(scanner, node_count);
  std::vector<std::int64_t> ordered(node_count);
  std::transform(order->begin(), order->end(), ordered.begin(), [&](const unsigned index) { return nodes[index]; });
  list.add_element(number, descriptor < 100 ? 2 : 3, ordered);
}

/// A record of a dataset of groups. Its elements and its nodes become separate groups.
void parse_group(MeshScanner &scanner, const unsigned fields_per_member, ElementList &list)
{
  constexpr std::int64_t node_code = 7;
  constexpr std::int64_t element_code = 8;
  ElementGroup group{"", scanner.read_integer()};
  const std::string header = scanner.read_line();
  const std::int64_t member_count = parse_integer(header.substr(header.find_last_of(" \t") + 1));
  group.name = scanner.read_line();
  ElementGroup node_set{group.name};
  node_set.is_optional = true;
  std::vector<std::int64_t> element_numbers;
  for (std::int64_t k = 0; k < member_count; ++k)
  {
    const std::vector<std::int64_t> member = read_integers(scanner, fields_per_member);
    if (member[0] == element_code)
      element_numbers.push_back(member[1]);
    else if (member[0] == node_code)
      node_set.nodes.push_back(list.get_node_index(member[1]));
  }
  // Gmsh lists the elements of a Physical Point in its group, but does not define them.
  if (std::any_of(element_numbers.begin(), element_numbers.end(),
                  [&](const std::int64_t number) { return !list.find_range(false, number, number, 1).empty(); }))
    for (const std::int64_t number : element_numbers)
      group.elements.push_back(list.get_element_index(number));
  // By deal.II's convention, a name that is a number is the id.
  if (!group.name.empty() && group.name.size() < 10 && group.name.find_first_not_of("0123456789") == std::string::npos)
    for (const std::size_t element : group.elements)
      list.add_to_group(parse_integer(group.name), element).name = std::to_string(parse_integer(group.name));
  else
    list.groups.push_back(std::move(group));
  list.groups.push_back(std::move(node_set));
}

void parse_dataset(MeshScanner &scanner, ElementList &list)
{
  if (scanner.read_token() != delimiter)
    throw MeshError("expected the line '-1' that starts a dataset of a UNV file.");
  const std::int64_t dataset = scanner.read_integer();
  std::function<void()> parse_record;
  if (dataset == 164)
    parse_units(scanner, list);
  else if (dataset == 2411 || dataset == 781)
    parse_record = [&] { parse_node(scanner, list); };
  else if (dataset == 2412)
    parse_record = [&] { parse_element(scanner, list); };
  else if (contains(std::vector<std::int64_t>{2435, 2452, 2467, 2477}, dataset))
    parse_record = [&] { parse_group(scanner, 4, list); };
  else if (contains(std::vector<std::int64_t>{752, 2417, 2429, 2430, 2432}, dataset))
    parse_record = [&] { parse_group(scanner, 2, list); };
  while (parse_record && scanner.peek_token() != delimiter)
    parse_record();
  while (scanner.read_line() != delimiter)
    continue;
}
} // namespace

ElementList read_unv(const std::filesystem::path &file)
{
  MeshScanner scanner(read_mesh_text(file));
  ElementList list;
  while (!scanner.peek_token().empty())
    scanner.run_parser(file, [&] { parse_dataset(scanner, list); });
  return list;
}
} // namespace dealpinn
