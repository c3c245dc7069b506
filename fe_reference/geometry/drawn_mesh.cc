#include "fe_reference/geometry/drawn_mesh.h"

#include "fe_reference/base/statistics.h"

#include <boost/pending/disjoint_sets.hpp>
#include <fmt/ranges.h>

#include <bitset>
#include <set>

namespace dealpinn
{
namespace
{
/// The position of the second-order node between the vertices in `mask`. One that the element lacks follows from the
/// serendipity interpolation: the mean of those vertices, plus a fraction of the curvature of their edges.
Point get_node_position(const ElementList &list, const Element &element, const unsigned mask)
{
  const unsigned vertex_count = count_vertices(element);
  const std::vector<unsigned> &masks = get_node_masks(element.dim, vertex_count == element.dim + 1);
  const auto count_bits = [](const unsigned bits) { return static_cast<double>(std::bitset<8>(bits).count()); };
  const auto compute_mean = [&](const unsigned bits)
  {
    Point mean{};
    for (unsigned vertex = 0; vertex < vertex_count; ++vertex)
      if ((bits >> vertex & 1U) != 0)
        mean = add_scaled(mean, 1 / count_bits(bits), list.points[element.nodes[vertex]]);
    return mean;
  };
  Point position = compute_mean(mask);
  for (std::size_t k = vertex_count; k < std::min(masks.size(), element.nodes.size()); ++k)
    if (masks[k] == mask)
      return list.points[element.nodes[k]];
    else if (count_bits(masks[k]) == 2 && (masks[k] & mask) == masks[k])
      position = add_scaled(position, 2 / count_bits(mask),
                            add_scaled(list.points[element.nodes[k]], -1, compute_mean(masks[k])));
  return position;
}

/// Adds the part of an element that has the given ones of its vertices, in the order of the shape.
void add_cell(const ElementList &list,
              const Element &element,
              const CellShape &shape,
              const std::vector<unsigned> &corners,
              DrawnMesh &mesh)
{
  mesh.cell_numbers.push_back(element.number);
  std::vector<std::size_t> &vertices = mesh.vertices.emplace_back();
  for (std::size_t v = 0; v < shape.vertices.size(); ++v)
    vertices.push_back(element.nodes[corners[v]]);
  const bool is_curved_quadrilateral = shape.dim == 2 && element.nodes.size() >= 8;
  std::vector<unsigned> &cell = mesh.shapes.cells.emplace_back();
  for (const Point &unit : shape.nodes)
  {
    const std::vector<double> weights = shape.linear_weights(unit);
    unsigned mask = 0;
    for (std::size_t v = 0; v < weights.size(); ++v)
      mask |= weights[v] > 0 ? 1U << corners[v] : 0;
    if (is_curved_quadrilateral && mask == 0x5) // its diagonal passes through its centre
      mask = 0xF;
    cell.push_back(mesh.shapes.points.size());
    mesh.shapes.points.push_back(get_node_position(list, element, mask));
  }
}

DrawnMesh collect_cells(const ElementList &list)
{
  unsigned dim = 0;
  for (const Element &element : list.elements)
    dim = std::max(dim, element.dim);
  if (dim < 2)
    throw MeshError("it has no cells. Once there are physical groups, Gmsh saves only their elements, so the domain "
                    "needs a Physical Surface or Volume too.");
  const auto is_simplex = [&](const Element &element)
  { return element.dim == dim && count_vertices(element) == dim + 1; };
  const CellShape &shape = CellShape::of(dim, std::any_of(list.elements.begin(), list.elements.end(), is_simplex));
  DrawnMesh mesh;
  mesh.shapes.dim = dim;
  std::set<VertexSet> known_cells;
  for (const Element &element : list.elements)
  {
    if (element.dim != dim || !known_cells.insert(get_vertex_set(element)).second)
      continue;
    if (!shape.is_simplex)
      add_cell(list, element, shape, {0, 1, 3, 2, 4, 5, 7, 6}, mesh);
    else if (is_simplex(element))
      add_cell(list, element, shape, {0, 1, 2, 3}, mesh);
    else if (dim == 2) // a quadrilateral among triangles
    {
      add_cell(list, element, shape, {0, 1, 2}, mesh);
      add_cell(list, element, shape, {0, 2, 3}, mesh);
    }
    else
      throw MeshError(fmt::format("element {} is a hexahedron among tetrahedra, but a 3D mesh must be all tetrahedra "
                                  "or all hexahedra.",
                                  element.number));
  }
  return mesh;
}

void project_to_plane(std::vector<Point> &points)
{
  double size = 0;
  for (const Point &point : points)
    size = std::max(size, distance(point, points.front()));
  const auto [lowest, highest] =
      std::minmax_element(points.begin(), points.end(), [](const Point &a, const Point &b) { return a[2] < b[2]; });
  if ((*highest)[2] - (*lowest)[2] > 1e-6 * size) // allows for single precision
    throw MeshError(fmt::format("the file has only surface cells, and they do not lie in one plane of constant z: z "
                                "ranges from {:g} to {:g} m. Rotate a plane mesh into the xy plane. For a 3D mesh, "
                                "mesh the volume too (in Gmsh with -3 and a Physical Volume).",
                                (*lowest)[2], (*highest)[2]));
  for (Point &point : points)
    point[2] = 0;
}

/// Exchanges the first two unit coordinates.
void mirror_cell(DrawnMesh &mesh, const std::size_t cell)
{
  const CellShape &shape = mesh.shapes.shape();
  const auto get_node = [&](const Point &unit) -> Point &
  {
    const auto index = std::find(shape.nodes.begin(), shape.nodes.end(), unit) - shape.nodes.begin();
    return mesh.shapes.points[mesh.shapes.cells[cell][index]];
  };
  for (const Point &unit : shape.nodes)
    if (unit[0] < unit[1])
      std::swap(get_node(unit), get_node({unit[1], unit[0], unit[2]}));
  std::vector<std::size_t> &vertices = mesh.vertices[cell];
  std::swap(vertices[1], vertices[2]);
  if (vertices.size() == 8)
    std::swap(vertices[5], vertices[6]);
}

void orient_cells(DrawnMesh &mesh)
{
  for (std::size_t cell = 0; cell < mesh.vertices.size(); ++cell)
  {
    std::vector<double> determinants;
    for (const Point &unit : mesh.shapes.shape().nodes)
      determinants.push_back(cell_frame(mesh.shapes, cell, unit).determinant);
    const std::set<std::size_t> distinct(mesh.vertices[cell].begin(), mesh.vertices[cell].end());
    if (distinct.size() != mesh.vertices[cell].size() ||
        !(minimum(determinants) * maximum(determinants) > 1e-9 * std::pow(root_mean_square(determinants), 2)))
      throw MeshError(fmt::format("element {}, at ({:g}) m, is flat, twisted or not convex. Mesh that area again.",
                                  mesh.cell_numbers[cell],
                                  fmt::join(mesh.shapes.points[mesh.shapes.cells[cell][0]], ", ")));
    if (determinants[0] < 0)
      mirror_cell(mesh, cell);
  }
}

/// Two cells on one face must lie on its two sides. Returns the other cell, or else `cell`.
std::size_t add_face(DrawnMesh &mesh, const std::size_t cell, const CellShape::Face &face)
{
  const CellShape &shape = mesh.shapes.shape();
  VertexSet vertices;
  Point centre{};
  for (const auto &[node, weight] : face.nodes)
  {
    centre = add_scaled(centre, weight, shape.nodes[node]);
    if (const auto vertex = std::find(shape.vertices.begin(), shape.vertices.end(), node);
        vertex != shape.vertices.end())
      vertices.push_back(mesh.vertices[cell][vertex - shape.vertices.begin()]);
  }
  std::sort(vertices.begin(), vertices.end());
  const CellFrame frame = cell_frame(mesh.shapes, cell, centre);
  const Point normal = normalised(frame.gradient(face.vector_area));
  const auto [entry, is_new] = mesh.faces.try_emplace(vertices, DrawnMesh::Face{cell, normal, true});
  DrawnMesh::Face &known = entry->second;
  if (is_new)
    return cell;
  const bool is_same_side = dot(known.normal, normal) > 0;
  if (is_same_side || !known.is_boundary)
    throw MeshError(fmt::format("the elements {} and {} overlap at ({:g}) m, so the mesh is folded there.",
                                mesh.cell_numbers[is_same_side ? known.cell : known.neighbour], mesh.cell_numbers[cell],
                                fmt::join(frame.position, ", ")));
  known.is_boundary = false;
  known.neighbour = cell;
  return known.cell;
}

/// Faces must join all cells.
void connect_cells(DrawnMesh &mesh)
{
  const CellShape &shape = mesh.shapes.shape();
  boost::disjoint_sets_with_storage<> pieces(mesh.vertices.size());
  for (std::size_t cell = 0; cell < mesh.vertices.size(); ++cell)
    for (const CellShape::Face &face : shape.faces)
      pieces.union_set(cell, add_face(mesh, cell, face));
  for (std::size_t cell = 0; cell < mesh.vertices.size(); ++cell)
    if (pieces.find_set(cell) != pieces.find_set(0U))
      throw MeshError(fmt::format("the mesh has several pieces: element {}, at ({:g}) m, is not joined to element {}. "
                                  "Merge coincident nodes; in Gmsh, BooleanFragments or Coherence joins shapes that "
                                  "touch.",
                                  mesh.cell_numbers[cell],
                                  fmt::join(cell_frame(mesh.shapes, cell, shape.centre).position, ", "),
                                  mesh.cell_numbers[0]));
}
} // namespace

VertexSet get_vertex_set(const Element &element)
{
  VertexSet vertices(element.nodes.begin(), element.nodes.begin() + count_vertices(element));
  std::sort(vertices.begin(), vertices.end());
  return vertices;
}

DrawnMesh make_drawn_mesh(const ElementList &list, const double metres_per_unit)
{
  DrawnMesh mesh = collect_cells(list);
  for (Point &point : mesh.shapes.points)
    point = add_scaled({}, metres_per_unit, point);
  if (mesh.shapes.dim == 2)
    project_to_plane(mesh.shapes.points);
  orient_cells(mesh);
  connect_cells(mesh);
  return mesh;
}
} // namespace dealpinn
