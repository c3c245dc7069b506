#include "fe_reference/geometry/mesh_levels.h"

#include <deal.II/grid/cell_id.h>

#include <numeric>

namespace dealpinn
{
std::shared_ptr<const Mesh> refine_uniformly(const Mesh &mesh)
{
  if (mesh.refinement.local.empty())
    return std::make_shared<const Mesh>(mesh.geometry, Refinement{mesh.refinement.n_global + 1}, mesh.ranks);
  std::vector<std::size_t> cells(mesh.keys.size());
  std::iota(cells.begin(), cells.end(), 0);
  return mesh.refined(cells);
}

std::shared_ptr<const Mesh> coarsen_uniformly(const Mesh &mesh)
{
  // The coarser mesh splits the ancestors of each cell, up to its grandparent. Each round has those of one level.
  Refinement coarser{mesh.refinement.n_global - 1};
  for (const CellKey &key : mesh.keys)
  {
    const dealii::CellId id(key);
    const auto path = id.get_child_indices();
    for (unsigned level = coarser.n_global; level + 2 <= path.size(); ++level)
    {
      const dealii::CellId ancestor(id.get_coarse_cell_id(), level, path.data());
      coarser.local.resize(std::max<std::size_t>(coarser.local.size(), level - coarser.n_global + 1));
      coarser.local[level - coarser.n_global].insert(
          mesh.nodes.dim == 1 ? ancestor.to_binary<1>()
                              : (mesh.nodes.dim == 2 ? ancestor.to_binary<2>() : ancestor.to_binary<3>()));
    }
  }
  return std::make_shared<const Mesh>(mesh.geometry, coarser, mesh.ranks);
}
} // namespace dealpinn
