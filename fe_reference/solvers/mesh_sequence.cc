#include "fe_reference/solvers/mesh_sequence.h"

#include "fe_reference/solvers/error_indicator.h"

namespace dealpinn
{
namespace
{
constexpr double coarse_tolerance = 1e-2;

/// A failure on a mesh with this many nodes is no artefact of the mesh, so finer ones are not tried.
constexpr std::size_t min_conclusive_nodes = 5000;
} // namespace

MeshSolution MeshSequence::solve_on(std::shared_ptr<const Mesh> mesh, const MeshSolution *start, NewtonOptions options)
{
  if (start != nullptr && solver->needs_start())
    options.start = transfer(start->reference.fields, *start->mesh, mesh->nodes);
  Reference reference = solver->solve_on(*mesh, options, n_newton_steps);
  return {std::move(mesh), std::move(reference)};
}

std::vector<MeshSolution> MeshSequence::solve_levels(const Mesh &mesh, const Adaptivity &adaptivity)
{
  std::vector<MeshSolution> levels;
  const auto add_level = [&](std::shared_ptr<const Mesh> next, const bool is_last)
  {
    NewtonOptions options;
    options.tolerance = is_last ? options.tolerance : coarse_tolerance;
    levels.push_back(solve_on(std::move(next), levels.empty() ? nullptr : &levels.back(), options));
  };
  const std::shared_ptr<const Mesh> borrowed = borrow_mesh(mesh);
  for (const std::shared_ptr<const Mesh> &next : solver->needs_start() ? list_mesh_levels(mesh) : std::vector{borrowed})
    try
    {
      add_level(next, next == borrowed && adaptivity.n_rounds == 0);
    }
    catch (const SolveError &)
    {
      if (next == borrowed || next->nodes.points.size() >= min_conclusive_nodes)
        throw;
    }
  for (unsigned round = 1; round <= adaptivity.n_rounds; ++round)
  {
    const MeshSolution &last = levels.back();
    add_level(last.mesh->refined(mark_cells(last.mesh->nodes, last.reference.fields, adaptivity.refinement_fraction)),
              round == adaptivity.n_rounds);
  }
  return levels;
}
} // namespace dealpinn
