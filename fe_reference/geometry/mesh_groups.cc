#include "fe_reference/geometry/mesh_groups.h"

#include "fe_reference/base/parameter_file.h"
#include "fe_reference/base/text.h"

#include <boost/pending/disjoint_sets.hpp>
#include <fmt/ranges.h>

#include <set>

namespace dealpinn
{
namespace
{
/// A group that has boundary faces.
struct FaceGroup
{
  const ElementGroup *source;
  std::set<VertexSet> faces;
  std::string name{};
  unsigned id = no_boundary_id;
  bool is_requested = false;
};

std::string describe_group(const ElementGroup &group)
{
  return group.name.empty() ? std::to_string(group.id) : group.name;
}

/// In most formats the id 0 is the default of an element in no group.
bool is_default_group(const ElementGroup &group)
{
  return group.name.empty() && group.id == 0;
}

/// The boundary faces among a group's elements. Elements inside the domain or apart from it are left out.
std::set<VertexSet> collect_element_faces(const ElementGroup &group,
                                          const ElementList &list,
                                          const DrawnMesh &mesh,
                                          const std::vector<bool> &is_vertex)
{
  std::set<VertexSet> faces;
  for (const std::size_t index : group.elements)
  {
    const Element &element = list.elements[index];
    if (element.dim + 1 != mesh.shapes.dim)
      continue;
    // Formats differ in where a line has its middle node, but that node is no vertex of a cell.
    VertexSet vertices;
    std::copy_if(element.nodes.begin(), element.nodes.end(), std::back_inserter(vertices),
                 [&](const std::size_t node) { return is_vertex[node]; });
    std::sort(vertices.begin(), vertices.end());
    const auto face = mesh.faces.find(vertices);
    if (face == mesh.faces.end() && vertices.size() >= (element.dim == 1 ? 2 : count_vertices(element)))
      throw MeshError(
          fmt::format("element {} of the group '{}' joins vertices of cells, but is not a face of any cell.",
                      element.number, describe_group(group)));
    if (face != mesh.faces.end() && face->second.is_boundary)
      faces.insert(vertices);
  }
  return faces;
}

/// The boundary faces whose vertices are all in a node set. A smooth patch of them that has no vertex of its own, such
/// as an inlet of one face between two walls, may or may not be meant.
std::set<VertexSet> collect_node_set_faces(const ElementGroup &group, const DrawnMesh &mesh)
{
  const std::set<std::size_t> nodes(group.nodes.begin(), group.nodes.end());
  std::vector<VertexSet> faces;
  std::map<std::size_t, std::vector<std::size_t>> faces_at_vertex;
  for (const auto &[vertices, face] : mesh.faces)
    if (face.is_boundary &&
        std::all_of(vertices.begin(), vertices.end(), [&](const std::size_t v) { return nodes.count(v) != 0; }))
    {
      for (const std::size_t vertex : vertices)
        faces_at_vertex[vertex].push_back(faces.size());
      faces.push_back(vertices);
    }
  boost::disjoint_sets_with_storage<> patches(faces.size());
  for (const auto &[vertex, adjacent] : faces_at_vertex)
    for (const std::size_t a : adjacent)
      for (const std::size_t b : adjacent)
        if (dot(mesh.faces.at(faces[a]).normal, mesh.faces.at(faces[b]).normal) > min_smooth_cosine)
          patches.union_set(a, b);
  std::set<std::size_t> determined_patches;
  for (const auto &[vertex, adjacent] : faces_at_vertex)
    if (const std::size_t patch = patches.find_set(adjacent.front()); std::all_of(
            adjacent.begin(), adjacent.end(), [&](const std::size_t k) { return patches.find_set(k) == patch; }))
      determined_patches.insert(patch);
  for (std::size_t k = 0; k < faces.size(); ++k)
    if (determined_patches.count(patches.find_set(k)) == 0)
      throw MeshError(fmt::format("the node set '{}' does not determine whether a face of element {} belongs to it. "
                                  "Define the boundary as a surface or a group of faces.",
                                  group.name, mesh.cell_numbers[mesh.faces.at(faces[k]).cell]));
  return {faces.begin(), faces.end()};
}

std::vector<FaceGroup>
collect_face_groups(const ElementList &list, const DrawnMesh &mesh, std::set<std::string> missing_names)
{
  std::vector<bool> is_vertex(list.points.size());
  for (const std::vector<std::size_t> &vertices : mesh.vertices)
    for (const std::size_t vertex : vertices)
      is_vertex[vertex] = true;
  std::vector<FaceGroup> groups;
  for (const bool is_optional : {false, true})
    for (const ElementGroup &group : list.groups)
    {
      if (group.is_optional != is_optional || is_default_group(group) ||
          (is_optional && missing_names.count(canonical(group.name)) == 0))
        continue;
      std::set<VertexSet> faces = group.nodes.empty() ? collect_element_faces(group, list, mesh, is_vertex)
                                                      : collect_node_set_faces(group, mesh);
      if (faces.empty())
        continue;
      groups.push_back({&group, std::move(faces)});
      missing_names.erase(canonical(group.name));
    }
  return groups;
}

/// The first of "unnamed", "unnamed 2" and so on that is not in `used_names`, to which it is added.
std::string reserve_fallback_name(std::set<std::string> &used_names)
{
  std::string name = "unnamed";
  for (unsigned suffix = 2; !used_names.insert(name).second; ++suffix)
    name = fmt::format("unnamed {}", suffix);
  return name;
}

/// A group keeps its name if that is valid and unique, and else goes by its id. Names take precedence over ids.
void name_groups(std::vector<FaceGroup> &groups, const std::set<std::string> &requested)
{
  std::map<std::string, unsigned> name_counts;
  std::map<std::int64_t, unsigned> id_counts;
  for (const FaceGroup &group : groups)
  {
    ++name_counts[canonical(group.source->name)];
    ++id_counts[group.source->id];
  }
  // If an id is ambiguous, the error message for it must list the groups by their names.
  const bool are_ids_unique =
      std::all_of(id_counts.begin(), id_counts.end(),
                  [](const auto &entry) { return entry.first == no_group_id || entry.second == 1; });
  std::set<std::string> used_names;
  for (FaceGroup &group : groups)
    if (can_name_subsection(group.source->name) && name_counts[canonical(group.source->name)] == 1)
      used_names.insert(canonical(group.name = group.source->name));
  for (FaceGroup &group : groups)
  {
    const std::int64_t id = group.source->id;
    const std::string id_text = id == no_group_id ? "" : std::to_string(id);
    const bool is_id_usable =
        !id_text.empty() && used_names.count(id_text) == 0 && (id_counts[id] == 1 || is_default_group(*group.source));
    if (is_id_usable && id >= 0 && id < no_boundary_id)
      group.id = static_cast<unsigned>(id);
    const bool is_requested_by_id = is_id_usable && requested.count(id_text) != 0;
    const bool is_requested_by_name = requested.count(canonical(group.name)) != 0;
    const bool prefers_id =
        group.source->is_reported_as_requested && are_ids_unique && is_requested_by_id && !is_requested_by_name;
    if (is_id_usable && (group.name.empty() || prefers_id))
      used_names.insert(group.name = id_text);
    if (group.name.empty())
      group.name = reserve_fallback_name(used_names);
    group.is_requested = is_requested_by_id || requested.count(canonical(group.name)) != 0;
  }
}

/// Gives each face to the one group that has it or, among several, to the one that is requested.
std::map<VertexSet, const FaceGroup *> partition_faces(const std::vector<FaceGroup> &groups)
{
  std::map<VertexSet, const FaceGroup *> owners;
  for (const bool is_requested : {true, false})
    for (const FaceGroup &group : groups)
      for (auto face = group.faces.begin(); group.is_requested == is_requested && face != group.faces.end(); ++face)
        if (const auto [entry, is_new] = owners.emplace(*face, &group);
            !is_new && entry->second->is_requested == is_requested)
          throw MeshError(fmt::format("the groups '{}' and '{}' share a face of the boundary, which can have only one "
                                      "condition. Give a condition to exactly one of them.",
                                      entry->second->name, group.name));
  return owners;
}
} // namespace

MeshBoundaries
assign_boundaries(const ElementList &list, const DrawnMesh &mesh, const std::vector<std::string> &requested)
{
  std::set<std::string> requested_names;
  for (const std::string &name : requested)
    if (can_name_subsection(name))
      requested_names.insert(canonical(name));
  std::vector<FaceGroup> groups = collect_face_groups(list, mesh, requested_names);

  const ElementGroup default_group{"", 0};
  std::set<VertexSet> remaining_faces;
  for (const auto &[vertices, face] : mesh.faces)
    if (face.is_boundary)
      remaining_faces.insert(vertices);
  for (const FaceGroup &group : groups)
    for (const VertexSet &face : group.faces)
      remaining_faces.erase(face);
  if (!remaining_faces.empty())
    groups.insert(groups.begin(), {&default_group, std::move(remaining_faces)});
  // By id. The id of a group that has none is the greatest as an unsigned number.
  std::stable_sort(groups.begin(), groups.end(),
                   [](const FaceGroup &a, const FaceGroup &b)
                   { return static_cast<std::uint64_t>(a.source->id) < static_cast<std::uint64_t>(b.source->id); });
  name_groups(groups, requested_names);

  const std::map<VertexSet, const FaceGroup *> owners = partition_faces(groups);
  MeshBoundaries boundaries;
  for (const FaceGroup &group : groups)
  {
    const std::size_t assigned_count = boundaries.index_of_face.size();
    for (const VertexSet &face : group.faces)
      if (owners.at(face) == &group)
        boundaries.index_of_face.emplace(face, boundaries.names.size());
    if (boundaries.index_of_face.size() == assigned_count)
      continue;
    boundaries.names.push_back(group.name);
    boundaries.ids.push_back(group.id);
  }
  return boundaries;
}

void require_single_region(const ElementList &list, const unsigned dim)
{
  constexpr std::size_t max_listed_regions = 10;
  // By their vertices, since Gmsh's format 2 repeats a cell for each of its groups.
  std::set<VertexSet> all_cells;
  for (const Element &element : list.elements)
    if (element.dim == dim)
      all_cells.insert(get_vertex_set(element));
  std::set<VertexSet> covered_cells;
  std::vector<std::string> names;
  for (const ElementGroup &group : list.groups)
  {
    std::set<VertexSet> cells;
    for (const std::size_t element : group.elements)
      if (group.can_be_region && list.elements[element].dim == dim)
        cells.insert(get_vertex_set(list.elements[element]));
    if (cells.empty() || cells.size() == all_cells.size())
      continue;
    covered_cells.merge(cells);
    names.push_back("'" + describe_group(group) + "'");
  }
  if (names.empty())
    return;
  if (const std::size_t count = names.size(); count > max_listed_regions)
  {
    names.resize(max_listed_regions);
    names.push_back(fmt::format("{} more", count - max_listed_regions));
  }
  if (covered_cells.size() < all_cells.size())
    names.emplace_back("the remaining cells");
  throw MeshError(fmt::format("the mesh has several regions ({}), but a problem has one material. If all of them are "
                              "that material, set Geometry/File/Merge regions = true.",
                              fmt::join(names, ", ")));
}
} // namespace dealpinn
