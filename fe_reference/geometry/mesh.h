#pragma once

#include "fe_reference/base/ranks.h"
#include "fe_reference/geometry/geometry.h"
#include "fe_reference/geometry/locator.h"
#include "fe_reference/geometry/nodal_mesh.h"

#include <set>
#include <variant>

namespace dealpinn
{
template <int dim>
class CellMesh;

/// Names a cell on all ranks and in all refinements: deal.II's CellId in its binary form.
using CellKey = std::array<unsigned, 4>;

/// The way from a geometry's coarse mesh to a finer one.
struct Refinement
{
  unsigned n_global = 0;
  std::vector<std::set<CellKey>> local{}; ///< the cells that each further round splits
};

/// All ranks of MPI_COMM_WORLD.
Ranks get_world_ranks();

/// A meshed geometry in two forms: deal.II's cells for the solvers, and plain nodes for everything else. All ranks
/// make one together.
class Mesh
{
public:
  using Cells = std::variant<std::shared_ptr<const CellMesh<1>>,
                             std::shared_ptr<const CellMesh<2>>,
                             std::shared_ptr<const CellMesh<3>>>;

  explicit Mesh(const std::shared_ptr<const Geometry> &geometry_, const Ranks &ranks_ = get_world_ranks())
      : Mesh(geometry_, Refinement{geometry_->n_refinements()}, ranks_)
  {
  }
  Mesh(std::shared_ptr<const Geometry> geometry, Refinement refinement, Ranks ranks);

  /// With these cells of `nodes` split.
  std::shared_ptr<const Mesh> refined(const std::vector<std::size_t> &chosen) const;

  std::shared_ptr<const Geometry> geometry;
  Refinement refinement;
  Ranks ranks; ///< that share it
  NodalMesh nodes;
  std::vector<CellKey> keys; ///< of the cells of `nodes`
  Cells cells;
  Locator locator;

private:
  /// Also fills `nodes` and `keys`.
  Cells make_cells();
};

/// A pointer that does not own `mesh`, which must outlive it.
inline std::shared_ptr<const Mesh> borrow_mesh(const Mesh &mesh)
{
  return {std::shared_ptr<void>(), &mesh};
}
} // namespace dealpinn
