#pragma once

#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
/// Solves one problem on several meshes of its domain, each from the solution on another. All ranks use it together.
class MeshSequence
{
public:
  explicit MeshSequence(const Problem &problem) : solver(make_fe_solver(problem)) {}

  /// From `start` or, if that is null, from rest. Throws SolveError.
  MeshSolution solve_on(std::shared_ptr<const Mesh> mesh, const MeshSolution *start, NewtonOptions options);

  /// On the geometry's coarser meshes, on `mesh`, which must outlive the result, and on its adaptive refinements. Only
  /// the last solution is fully converged, and a coarser one may be missing. Throws SolveError.
  std::vector<MeshSolution> solve_levels(const Mesh &mesh, const Adaptivity &adaptivity);

  const std::unique_ptr<const FeSolver> solver;
  unsigned n_newton_steps = 0; ///< of all solves
};
} // namespace dealpinn
