#pragma once

#include "fe_reference/geometry/drawn_mesh.h"

namespace dealpinn
{
/// The id of a boundary that has none, or shares it with another.
inline constexpr unsigned no_boundary_id = std::numeric_limits<unsigned>::max();

/// A partition of the boundary faces of a mesh.
struct MeshBoundaries
{
  std::vector<std::string> names; ///< distinct, and valid as names of subsections
  std::vector<unsigned> ids;
  std::map<VertexSet, unsigned> index_of_face;
};

/// `requested` has the names or ids that get a condition. They select optional groups, and decide between groups that
/// overlap. Throws MeshError if the boundary of a face is ambiguous.
MeshBoundaries
assign_boundaries(const ElementList &list, const DrawnMesh &mesh, const std::vector<std::string> &requested);

/// Throws MeshError, with the names of the regions, if some group has only a part of the cells.
void require_single_region(const ElementList &list, unsigned dim);
} // namespace dealpinn
