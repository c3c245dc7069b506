#pragma once

#include "fe_reference/geometry/mesh.h"
#include "pinn/sampling/collocation_point.h"

namespace dealpinn
{
/// Draws collocation points in a mesh, which must outlive it.
class MeshSampler
{
public:
  /// Sets the `corner_weight` and the `sampling_density` of a point.
  using SetWeights = std::function<void(CollocationPoint &)>;

  /// `half_thickness` is empty or given at the nodes, in m.
  explicit MeshSampler(const Mesh &mesh, std::vector<double> half_thickness = {}, SetWeights set_weights = {});

  /// The collocation point at a position in the mesh.
  CollocationPoint locate_point(const Point &position) const;

  /// At most `count` interior points for a network with `weight_count` weights. For the adaptive distribution these are
  /// the candidates.
  CollocationPoints
  draw_interior(Distribution distribution, std::size_t count, std::size_t weight_count, Random &random) const;

  /// The index of the boundary that has the node nearest to `position`.
  std::size_t find_nearest_boundary(const Point &position) const;

  const Mesh &mesh;
  CollocationPoints nodes;
  std::vector<CollocationPoints> boundaries; ///< parallel to the nodes of each of the mesh's boundaries

private:
  CollocationPoint make_point(const Point &position, double local_half_thickness) const;
  CollocationPoint make_point(const Point &position, const Location &location) const;
  CollocationPoints draw_in_cells(const std::vector<double> &cell_weights, std::size_t count, Random &random) const;

  std::vector<double> half_thickness;
  SetWeights set_weights;
  std::vector<double> cell_volumes;
  std::vector<double> cell_densities; ///< the sampling density at each cell's centre
};

/// At most `count` of `points`, or exactly `count` if their sampling densities differ from 1.
CollocationPoints draw_by_density(const CollocationPoints &points, std::size_t count, Random &random);
} // namespace dealpinn
