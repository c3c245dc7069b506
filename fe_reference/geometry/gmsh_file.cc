#include "fe_reference/base/errors.h"
#include "fe_reference/base/scratch_directory.h"
#include "fe_reference/geometry/mesh_readers.h"
#include "fe_reference/geometry/mesh_scanner.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <gmsh.h>

#include <bitset>
#include <fstream>
#include <regex>

namespace dealpinn
{
namespace
{
namespace gmesh = gmsh::model::mesh;

/// By dimension and tag.
using PhysicalNames = std::map<std::pair<std::int64_t, std::int64_t>, std::string>;

struct MshHeader
{
  double version = 0;
  PhysicalNames names;
};

/// Gmsh's parser of format 4 needs line feeds, and no whitespace around the name of a section.
std::string read_normalised(const std::filesystem::path &file)
{
  const std::regex binary_header(R"(\$MeshFormat\s+[0-9.]+ 1 |^\()"); // or Fluent's, which has the same suffix
  if (std::regex_search(read_mesh_bytes(file, 4096), binary_header))
    return read_mesh_bytes(file);
  std::string text;
  for (MeshScanner scanner(read_mesh_text(file)); !scanner.peek_token().empty();)
    text.append(scanner.read_line()).push_back('\n');
  return text;
}

/// Gmsh ignores the elements of a text file of format 2 that follow the stated number of them.
void check_element_count(MeshScanner &scanner)
{
  while (scanner.read_line() != "$Elements")
    continue;
  const std::size_t stated_count = scanner.read_count();
  std::size_t line_count = 0;
  for (std::string line; (line = scanner.read_line()) != "$EndElements";)
    line_count += line.empty() ? 0 : 1;
  if (line_count != stated_count)
    throw MeshError(fmt::format("$Elements states {} elements, but has {} lines.", stated_count, line_count));
}

/// Gmsh moves the name of the tag 0, which meshio writes, to another tag. The section is text in binary files too.
void parse_physical_names(MeshScanner &scanner, PhysicalNames &names)
{
  while (scanner.read_line() != "$PhysicalNames")
    continue;
  for (std::size_t remaining = scanner.read_count(); remaining > 0; --remaining)
  {
    const std::int64_t dim = scanner.read_integer();
    const std::int64_t tag = scanner.read_integer();
    names[{dim, tag}] = boost::trim_copy_if(scanner.read_line(), boost::is_any_of("\""));
  }
}

/// Gmsh runs what it does not recognise as a script, and also a file of options beside a mesh. So it gets a copy in an
/// empty directory, which starts with the header.
MshHeader copy_from_header(const std::filesystem::path &file, const std::filesystem::path &copy)
{
  const std::string contents = read_normalised(file);
  MeshScanner scanner(contents);
  MshHeader header;
  scanner.run_parser(file,
                     [&]
                     {
                       while (scanner.peek_token() == "$Comments")
                         while (scanner.read_line() != "$EndComments")
                           continue;
                       if (scanner.peek_token().empty() || scanner.read_token() != "$MeshFormat")
                         throw MeshError("this is not a Gmsh mesh of format 2 or 4, which starts with $MeshFormat. To "
                                         "mesh a .geo file, run gmsh -2 or gmsh -3 on it. In meshio, choose the "
                                         "format gmsh22.");
                       header.version = parse_real(scanner.read_token());
                     });
  // Gmsh accepts a file whose last number is cut short.
  if (contents.find("$EndElements") == std::string::npos)
    throw MeshError("the mesh can't be read: it has no $EndElements, so the file is truncated.");
  if (header.version < 3 && scanner.peek_token() == "0")
    scanner.run_parser(file, [&] { check_element_count(scanner); });
  // In format 2.0 a name has no dimension, and Gmsh reads it.
  if (MeshScanner names(contents); header.version > 2 && boost::contains(contents, "\n$PhysicalNames"))
    names.run_parser(file, [&] { parse_physical_names(names, header.names); });
  std::ofstream stream(copy, std::ios::binary);
  if (!(stream << std::string_view(contents).substr(contents.find("$MeshFormat"))).flush())
    throw std::runtime_error("the temporary file " + copy.string() + " can't be written.");
  return header;
}

/// The reference coordinates of the nodes of a second-order element, from those of its vertices.
std::vector<double>
get_quadratic_coordinates(const int dim, const int vertex_count, const std::vector<double> &vertices)
{
  std::vector<double> coordinates;
  for (const std::bitset<8> mask : get_node_masks(dim, vertex_count == dim + 1))
  {
    Point mean{};
    for (int vertex = 0; vertex < vertex_count; ++vertex)
      for (int axis = 0; axis < dim && mask[vertex]; ++axis)
        mean[axis] += vertices[vertex * dim + axis] / static_cast<double>(mask.count());
    coordinates.insert(coordinates.end(), mean.begin(), mean.end());
  }
  return coordinates;
}

/// Adds an entity's elements of one type. Curved cells of any order are sampled at the nodes of the second order.
void add_elements(const int type, const int entity, const int mesh_dim, ElementList &list)
{
  std::string name;
  int dim = 0;
  int order = 0;
  int node_count = 0;
  int vertex_count = 0;
  std::vector<double> reference_coordinates;
  gmesh::getElementProperties(type, name, dim, order, node_count, reference_coordinates, vertex_count);
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> nodes;
  gmesh::getElementsByType(type, numbers, nodes, entity);
  const std::size_t first = list.elements.size();
  for (std::size_t k = 0; k < numbers.size(); ++k)
    list.add_element(static_cast<std::int64_t>(numbers[k]), dim,
                     {&nodes[k * node_count], &nodes[k * node_count] + vertex_count});
  if (order < 2 || dim < mesh_dim)
    return;

  const std::vector<double> samples = get_quadratic_coordinates(dim, vertex_count, reference_coordinates);
  std::vector<double> jacobians;
  std::vector<double> determinants;
  std::vector<double> positions;
  gmesh::getJacobians(type, samples, jacobians, determinants, positions, entity);
  for (std::size_t k = 0; k < numbers.size(); ++k)
    for (std::size_t node = vertex_count; node < samples.size() / 3; ++node)
    {
      list.elements[first + k].nodes.push_back(list.points.size());
      std::copy_n(&positions[k * samples.size() + 3 * node], 3, list.points.emplace_back().begin());
    }
}

void add_nodes(ElementList &list)
{
  std::vector<std::size_t> numbers;
  std::vector<double> positions;
  std::vector<double> parameters;
  gmesh::getNodes(numbers, positions, parameters, -1, -1, false, false);
  for (std::size_t k = 0; k < numbers.size(); ++k)
    list.add_node(static_cast<std::int64_t>(numbers[k]),
                  {positions[3 * k], positions[3 * k + 1], positions[3 * k + 2]});
}

ElementList read_open_model(const MshHeader &header)
{
  ElementList list;
  add_nodes(list);
  std::vector<int> types;
  gmesh::getElementTypes(types, 3);
  const int mesh_dim = types.empty() ? 2 : 3;
  gmsh::vectorpair entities;
  gmsh::model::getEntities(entities);
  std::map<std::pair<int, int>, ElementGroup> groups; // by dimension and tag
  for (const auto &[dim, entity] : entities)
  {
    if (dim < mesh_dim - 1)
      continue;
    const std::size_t first = list.elements.size();
    gmesh::getElementTypes(types, dim, entity);
    for (const int type : types)
      add_elements(type, entity, mesh_dim, list);
    std::vector<int> tags{entity};
    if (header.version >= 3)
      gmsh::model::getPhysicalGroupsForEntity(dim, entity, tags);
    for (const int tag : tags) // a negative one stands for the reversed entity
      for (std::size_t element = first; element < list.elements.size(); ++element)
        groups[{dim, std::abs(tag)}].elements.push_back(element);
  }
  for (auto &[key, group] : groups)
  {
    group.id = key.second;
    if (const auto name = header.names.find(key); name != header.names.end())
      group.name = name->second;
    else if (header.names.empty())
      gmsh::model::getPhysicalName(key.first, key.second, group.name);
    list.groups.push_back(std::move(group));
  }
  return list;
}

ElementList read_with_gmsh(const std::filesystem::path &copy, const MshHeader &header)
{
  std::string cause;
  try
  {
    gmsh::initialize(0, nullptr, false);
    gmsh::option::setNumber("General.NumThreads", 1); // OpenMP's thread pool does not survive a fork
    // Format 2 tags each element, but Gmsh tags whole entities, and meshio puts all elements into the entity 0. With
    // the two tags exchanged, each physical group is an entity.
    gmsh::option::setNumber("Mesh.SwitchElementTags", header.version < 3 ? 1 : 0);
    gmsh::open(copy);
    return read_open_model(header);
  }
  catch (const MeshError &)
  {
    throw;
  }
  catch (const std::runtime_error &error)
  {
    cause = error.what();
  }
  catch (const std::string &message) // Gmsh's own, up to 4.11
  {
    cause = message;
  }
  throw MeshError(fmt::format("the mesh can't be read, so the file is corrupt or truncated. Gmsh says: {}.",
                              boost::replace_all_copy(cause, copy.string(), "the file")));
}
} // namespace

ElementList read_gmsh(const std::filesystem::path &file)
{
  const ScratchDirectory scratch;
  const std::filesystem::path copy = scratch.path / "mesh.msh";
  const MshHeader header = copy_from_header(file, copy);
  return read_in_subprocess(file, [&] { return read_with_gmsh(copy, header); });
}
} // namespace dealpinn
