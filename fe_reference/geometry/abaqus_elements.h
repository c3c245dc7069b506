#pragma once

#include "fe_reference/geometry/element_list.h"

namespace dealpinn
{
/// The shape of an Abaqus element type, such as C3D10 or CPS4R.
struct AbaqusElementType
{
  /// Throws MeshError for an unknown or axisymmetric type.
  explicit AbaqusElementType(const std::string &name);

  unsigned dim = 0;
  std::size_t node_count = 0; ///< 0 for points and lines, whose data lines have no continuation
};

/// Reorders the nodes of a 27-node hexahedron. Those of the other shapes are in VTK's order already.
void convert_abaqus_node_order(std::vector<std::int64_t> &nodes);

/// Adds the elements that a face label of *Surface, such as S2, selects on an element, and returns their indices. An
/// empty label selects the element and all its faces. Throws MeshError.
std::vector<std::size_t> add_abaqus_faces(std::size_t element, const std::string &label, ElementList &list);
} // namespace dealpinn
