#pragma once

#include "fe_reference/geometry/element_list.h"
#include "fe_reference/geometry/nodal_mesh.h"

#include <map>

namespace dealpinn
{
/// The sorted indices of the vertices of a face or a cell, among the points of the ElementList.
using VertexSet = std::vector<std::size_t>;

/// The validated cells of a mesh file: of one shape, positively oriented, connected, and in m.
struct DrawnMesh
{
  struct Face
  {
    std::size_t cell;
    Point normal; ///< of length 1, out of `cell`
    bool is_boundary;
    std::size_t neighbour = 0; ///< the other cell of an interior face
  };

  NodalMesh shapes;                               ///< each cell has points of its own, and may be curved
  std::vector<std::vector<std::size_t>> vertices; ///< of each cell, as indices of the points of the ElementList
  std::vector<std::int64_t> cell_numbers;         ///< in the file, for messages
  std::map<VertexSet, Face> faces;
};

VertexSet get_vertex_set(const Element &element);

/// The cells are the elements of the highest dimension. Turns those that are inside out, and drops duplicates. Throws
/// MeshError for a cell that is twisted or flat, for overlaps, for several pieces, and for a 2D mesh whose z varies.
DrawnMesh make_drawn_mesh(const ElementList &list, double metres_per_unit);
} // namespace dealpinn
