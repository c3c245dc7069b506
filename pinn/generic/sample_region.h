#pragma once

#include "fe_reference/geometry/nodal_mesh.h"
#include "pinn/sampling/collocation_point.h"

#include <memory>

namespace dealpinn
{
/// A cell of a mesh, or one of its faces.
struct MeshElement
{
  /// Maps the unit cube onto the element. A uniform distribution stays uniform if the element is affine. Also returns
  /// the element's measure, as the Jacobian at that point gives it.
  std::pair<CollocationPoint, double> map_point(const Point &uniform) const;

  std::shared_ptr<const NodalMesh> mesh;
  std::size_t cell;
  std::optional<unsigned> face{};
};

/// The set on which an equation holds.
struct SampleRegion
{
  /// `count` points. A region that has only fixed points, and no more than `count`, gives each once.
  CollocationPoints draw_points(std::size_t count, Random &random) const;

  /// A stratified Monte Carlo rule on the elements, with about `count` points. Its weights are `importance_weight`.
  CollocationPoints make_quadrature(std::size_t count) const;

  /// Appends the fixed points and the nodes of the elements' cells.
  void append_nodes(std::vector<Point> &nodes) const;

  std::vector<MeshElement> elements;
  CollocationPoints fixed_points{};
  std::vector<double> probabilities{}; ///< relative, of the elements and then the fixed points; missing ones are 1
};
} // namespace dealpinn
