#include "fe_reference/geometry/vtk_grid.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/text.h"
#include "fe_reference/geometry/mesh_scanner.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/ranges.h>

#include <cstring>

namespace dealpinn
{
namespace
{
/// Arrays of deal.II, Gmsh and meshio, in which the id 0 or -1 means that an element is in no group.
const std::vector<std::string> standard_id_arrays{"MaterialID", "CellEntityIds",   "gmsh:physical", "cell_tags",
                                                  "medit:ref",  "avsucd:material", "nastran:ref",   "su2:tag"};

std::int64_t convert_to_integer(const double value, const std::string &array)
{
  if (!(std::abs(value) < 1e15) || value != std::floor(value))
    throw MeshError(fmt::format("the array '{}' has the value {}, but must hold integers.", array, value));
  return static_cast<std::int64_t>(value);
}

void add_cell(const std::int64_t number, const std::int64_t type, std::vector<std::int64_t> nodes, ElementList &list)
{
  constexpr std::int64_t pixel = 8;
  constexpr std::int64_t voxel = 11;
  // The dimension and the possible node counts of each type. A polyline is a line only if it has one segment.
  static const std::map<std::int64_t, std::pair<unsigned, std::vector<std::size_t>>> types{
      {1, {0, {1}}},     {3, {1, {2}}},     {4, {1, {2}}},     {5, {2, {3}}},      {7, {2, {3, 4}}},
      {pixel, {2, {4}}}, {9, {2, {4}}},     {10, {3, {4}}},    {voxel, {3, {8}}},  {12, {3, {8}}},
      {13, {3, {6}}},    {14, {3, {5}}},    {21, {1, {3}}},    {22, {2, {6}}},     {23, {2, {8}}},
      {24, {3, {10}}},   {25, {3, {20}}},   {28, {2, {9}}},    {29, {3, {27}}},    {34, {2, {7}}},
      {68, {1, {2, 3}}}, {69, {2, {3, 6}}}, {70, {2, {4, 9}}}, {71, {3, {4, 10}}}, {72, {3, {8}}}};
  const auto entry = types.find(type);
  if (entry == types.end() || !contains(entry->second.second, nodes.size()))
    throw MeshError(fmt::format("element {} has the VTK cell type {} and {} nodes, which is not a line, triangle, "
                                "quadrilateral, tetrahedron or hexahedron of first or second order.",
                                number, type, nodes.size()));
  if (type == pixel || type == voxel)
    for (std::size_t v = 2; v < nodes.size(); v += 4)
      std::swap(nodes[v], nodes[v + 1]);
  list.add_element(number, entry->second.first, nodes);
}

/// Returns the name of the array, or an empty string if there is none.
std::string select_id_array(const VtkGrid &grid, const std::string &requested)
{
  std::vector<std::string> names;
  std::vector<std::string> candidates;
  for (const auto &[name, array] : grid.cell_arrays)
  {
    names.push_back(name);
    if (array.is_integer && !boost::starts_with(name, "vtk") && !boost::starts_with(name, "gmsh:") &&
        name != "ManifoldID")
      candidates.push_back(name);
  }
  if (contains(names, requested))
    return requested;
  if (canonical(requested) == "none")
    return "";
  if (!requested.empty())
    throw MeshError(fmt::format("Id array is '{}', but the file's cell arrays are: {}.", requested,
                                names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
  for (const std::string &standard : standard_id_arrays)
    for (const std::string &name : names)
      if (boost::iequals(name, standard))
        return name;
  if (candidates.size() > 1)
    throw MeshError(fmt::format("any of the cell arrays {} may hold the ids of boundaries and regions. Set "
                                "Geometry/File/Id array to one of them, or to none.",
                                fmt::join(candidates, ", ")));
  return candidates.empty() ? "" : candidates.front();
}

/// Gmsh negates the tag of a reversed entity, so -1 is either no group or the reversed group 1. Only a file of all
/// elements, which has points with -1 too, has elements in no group. In any other, -1 stays a group of its own.
void add_gmsh_groups(const std::vector<double> &ids, ElementList &list)
{
  bool has_ungrouped_elements = false;
  for (std::size_t element = 0; element < ids.size(); ++element)
    has_ungrouped_elements |= ids[element] == -1 && list.elements[element].dim == 0;
  for (std::size_t element = 0; element < ids.size(); ++element)
    if (const std::int64_t id = convert_to_integer(ids[element], "CellEntityIds"); id != -1 || !has_ungrouped_elements)
      list.add_to_group(id == -1 ? id : std::abs(id), element);
}

void add_groups(const VtkGrid &grid, const std::string &array, ElementList &list)
{
  const std::vector<double> &ids = grid.cell_arrays.at(array).values;
  if (ids.size() != list.elements.size())
    throw MeshError(fmt::format("the array '{}' has {} values for {} cells.", array, ids.size(), list.elements.size()));
  if (array == "CellEntityIds")
    return add_gmsh_groups(ids, list);
  for (std::size_t element = 0; element < ids.size(); ++element)
    if (ids[element] != -1 || array == "cell_tags") // MED's families of elements are negative
      list.add_to_group(convert_to_integer(ids[element], array), element);
  if (std::any_of(standard_id_arrays.begin(), standard_id_arrays.end(),
                  [&](const std::string &standard) { return boost::iequals(array, standard); }))
    return;
  // meshio stores cell sets as their indices, in an array whose name joins their names with hyphens. If a name has a
  // hyphen of its own, there are more pieces than indices, and the groups keep their indices as names.
  const std::vector<std::string> set_names = split_list(array, '-');
  const auto [min_id, max_id] = std::minmax_element(ids.begin(), ids.end());
  const bool holds_sets = grid.is_from_meshio && set_names.size() > 1 && !ids.empty() && *min_id >= -1 &&
                          *max_id + 1 == static_cast<double>(set_names.size());
  for (ElementGroup &group : list.groups) // with a name, the id 0 is a group like any other
    group.name = holds_sets ? set_names[group.id] : std::to_string(group.id);
}

template <typename Value, typename Bits>
double decode_bits(const std::uint64_t bits)
{
  const auto narrow = static_cast<Bits>(bits);
  Value value{};
  std::memcpy(&value, &narrow, sizeof(value));
  return static_cast<double>(value);
}
} // namespace

VtkScalarType::VtkScalarType(const std::string &name)
{
  // The legacy format writes vtkIdType with 32 bits.
  static const std::map<std::string, unsigned> byte_counts{
      {"char", 1},  {"signed_char", 1}, {"int8", 1},    {"short", 2}, {"int16", 2}, {"int", 4},    {"vtkidtype", 4},
      {"int32", 4}, {"float", 4},       {"float32", 4}, {"long", 8},  {"int64", 8}, {"double", 8}, {"float64", 8}};
  std::string base = canonical(name);
  const auto remove_prefix = [&](const std::string &prefix)
  {
    const bool has_prefix = boost::starts_with(base, prefix);
    base.erase(0, has_prefix ? prefix.size() : 0);
    return has_prefix;
  };
  remove_prefix("vtktype");
  is_signed = !remove_prefix("unsigned_") && !remove_prefix("u");
  is_integer = base != "double" && !boost::starts_with(base, "float");
  if (byte_counts.count(base) == 0)
    throw MeshError(fmt::format("'{:.40}' is not a numeric VTK type.", name));
  byte_count = byte_counts.at(base);
}

std::vector<double> VtkScalarType::decode_binary(const std::string_view bytes, const bool is_big_endian) const
{
  std::vector<double> values(bytes.size() / byte_count);
  const unsigned padding_bits = 64 - 8 * byte_count;
  for (std::size_t k = 0; k < values.size(); ++k)
  {
    std::uint64_t bits = 0;
    for (unsigned byte = 0; byte < byte_count; ++byte)
      bits = bits << 8U |
             static_cast<unsigned char>(bytes[k * byte_count + (is_big_endian ? byte : byte_count - 1 - byte)]);
    if (!is_integer)
      values[k] = byte_count == 4 ? decode_bits<float, std::uint32_t>(bits) : decode_bits<double, std::uint64_t>(bits);
    else if (is_signed)
      values[k] = static_cast<double>(static_cast<std::int64_t>(bits << padding_bits) >> padding_bits);
    else
      values[k] = static_cast<double>(bits);
  }
  return values;
}

double parse_vtk_value(const std::string_view token)
{
  const bool is_special = token.find_first_of("nN") != std::string_view::npos &&
                          (boost::icontains(token, "nan") || boost::icontains(token, "inf"));
  return is_special ? NAN : parse_real(token);
}

ElementList convert_vtk_grid(const VtkGrid &grid, const std::string &id_array)
{
  ElementList list;
  for (std::size_t k = 0; k + 2 < grid.coordinates.size(); k += 3)
    list.add_node(static_cast<std::int64_t>(k / 3),
                  {grid.coordinates[k], grid.coordinates[k + 1], grid.coordinates[k + 2]});
  if (grid.cell_types.size() != grid.end_offsets.size())
    throw MeshError(fmt::format("there are {} cell types for {} cells, so the file is corrupt or truncated.",
                                grid.cell_types.size(), grid.end_offsets.size()));
  std::size_t position = 0;
  for (std::size_t cell = 0; cell < grid.cell_types.size(); ++cell)
  {
    const auto end = static_cast<std::size_t>(convert_to_integer(grid.end_offsets[cell], "offsets"));
    if (end < position || end > grid.connectivity.size())
      throw MeshError(fmt::format("element {} ends at the offset {}, which is out of range.", cell, end));
    std::vector<std::int64_t> nodes;
    for (; position < end; ++position)
      nodes.push_back(convert_to_integer(grid.connectivity[position], "connectivity"));
    add_cell(static_cast<std::int64_t>(cell), convert_to_integer(grid.cell_types[cell], "types"), nodes, list);
  }
  if (position != grid.connectivity.size())
    throw MeshError(fmt::format("the cells use {} of {} node indices.", position, grid.connectivity.size()));
  if (const std::string array = select_id_array(grid, id_array); !array.empty())
    add_groups(grid, array, list);
  return list;
}
} // namespace dealpinn
