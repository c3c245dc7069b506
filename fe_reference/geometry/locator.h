#pragma once

#include "fe_reference/geometry/nodal_mesh.h"

#include <memory>
#include <optional>

namespace dealpinn
{
/// A place in a mesh, as the weights of the nodes around it.
struct Location
{
  Location(const NodalMesh &mesh, std::size_t cell, const Point &unit);

  const std::vector<unsigned> *nodes;
  std::vector<double> weights;

  double interpolate(const std::vector<double> &nodal_values) const;
};

/// Finds the cell around a point. The mesh must outlive it.
class Locator
{
public:
  static constexpr double default_tolerance = 0.05;

  explicit Locator(const NodalMesh &mesh);
  ~Locator();

  /// Nothing for a point outside the mesh. A point within a twentieth of a cell of it, as on a curved wall, counts as
  /// on it.
  std::optional<Location> find(const Point &point, double tolerance_in_cells = default_tolerance) const;

  /// For a point that may lie further outside, as that of a finer mesh of a curved domain.
  Location nearest(const Point &point) const;

private:
  struct Index;
  const NodalMesh &mesh;
  std::unique_ptr<Index> index;
};
} // namespace dealpinn
