#include "fe_reference/geometry/element_list.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr std::size_t duplicate_index = std::numeric_limits<std::size_t>::max();
} // namespace

void ElementList::add_node(const std::int64_t number, const Point &point)
{
  if (!std::isfinite(dot(point, point)))
    throw MeshError(fmt::format("node {} has the coordinates ({}, {}, {}), which are out of range.", number, point[0],
                                point[1], point[2]));
  if (!node_indices.emplace(std::pair(numbering_scope, number), points.size()).second)
    throw MeshError(fmt::format("node {} is defined twice.", number));
  points.push_back(point);
}

std::size_t
ElementList::add_element(const std::int64_t number, const unsigned dim, const std::vector<std::int64_t> &node_numbers)
{
  Element element{number, dim, {}};
  for (const std::int64_t node : node_numbers)
  {
    const auto entry = node_indices.find({numbering_scope, node});
    if (entry == node_indices.end())
      throw MeshError(fmt::format("element {} refers to node {}, which is not among the {} nodes of the file.", number,
                                  node, points.size()));
    element.nodes.push_back(entry->second);
  }
  if (dim == 1 && element.nodes.size() < 2)
    throw MeshError(fmt::format("the line element {} has fewer than 2 nodes.", number));
  if (dim > 1)
    count_vertices(element);
  // UCD files often number cells and faces separately, so a duplicate is an error only if a group refers to it.
  if (const auto [entry, is_new] = element_indices.emplace(std::pair(numbering_scope, number), elements.size());
      !is_new)
    entry->second = duplicate_index;
  elements.push_back(std::move(element));
  return elements.size() - 1;
}

std::size_t ElementList::get_node_index(const std::int64_t number) const
{
  const auto entry = node_indices.find({numbering_scope, number});
  if (entry == node_indices.end())
    throw MeshError(fmt::format("a group refers to node {}, which is not defined.", number));
  return entry->second;
}

std::size_t ElementList::get_element_index(const std::int64_t number) const
{
  const auto entry = element_indices.find({numbering_scope, number});
  if (entry == element_indices.end() || entry->second == duplicate_index)
    throw MeshError(fmt::format("a group refers to element {}, which is {}.", number,
                                entry == element_indices.end() ? "not defined" : "defined twice"));
  return entry->second;
}

std::vector<std::size_t> ElementList::find_range(const bool has_nodes,
                                                 const std::int64_t first,
                                                 const std::int64_t last,
                                                 const std::int64_t step) const
{
  const Indices &indices = has_nodes ? node_indices : element_indices;
  const auto end = indices.upper_bound({numbering_scope, last});
  std::vector<std::size_t> found;
  for (auto entry = indices.lower_bound({numbering_scope, first}); entry != end; ++entry)
    if (const std::int64_t number = entry->first.second; (number - first) % step == 0)
      found.push_back(has_nodes ? entry->second : get_element_index(number));
  return found;
}

ElementGroup &ElementList::add_to_group(const std::int64_t id, const std::size_t element)
{
  const auto [entry, is_new] = group_indices.emplace(id, groups.size());
  if (is_new)
    groups.push_back({"", id});
  groups[entry->second].elements.push_back(element);
  return groups[entry->second];
}

unsigned count_vertices(const Element &element)
{
  static const std::map<std::pair<unsigned, std::size_t>, unsigned> vertex_counts{
      {{2, 3}, 3}, {{2, 6}, 3},  {{2, 7}, 3}, {{2, 4}, 4},  {{2, 8}, 4}, {{2, 9}, 4},
      {{3, 4}, 4}, {{3, 10}, 4}, {{3, 8}, 8}, {{3, 20}, 8}, {{3, 27}, 8}};
  const auto entry = vertex_counts.find({element.dim, element.nodes.size()});
  if (entry == vertex_counts.end())
    throw MeshError(fmt::format("element {} has {} nodes, but {}.", element.number, element.nodes.size(),
                                element.dim == 2 ? "a surface element must be a triangle or a quadrilateral"
                                                 : "a 3D mesh must be all tetrahedra or all hexahedra. Prisms and "
                                                   "pyramids are not supported"));
  return entry->second;
}

const std::vector<unsigned> &get_node_masks(const unsigned dim, const bool is_simplex)
{
  static const std::array<std::vector<unsigned>, 4> masks{
      {{1, 2, 4, 8, 0x3, 0x6, 0xC, 0x9, 0xF},
       {1, 2, 4, 0x3, 0x6, 0x5},
       {1,    2,    4,    8,    0x10, 0x20, 0x40, 0x80, 0x03, 0x06, 0x0C, 0x09, 0x30, 0x60,
        0xC0, 0x90, 0x11, 0x22, 0x44, 0x88, 0x99, 0x66, 0x33, 0xCC, 0x0F, 0xF0, 0xFF},
       {1, 2, 4, 8, 0x3, 0x6, 0x5, 0x9, 0xA, 0xC}}};
  return masks.at(2 * (dim - 2) + (is_simplex ? 1 : 0));
}
} // namespace dealpinn
