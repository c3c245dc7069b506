#pragma once

#include "fe_reference/solvers/reference.h"
#include "fe_reference/solvers/solve_errors.h"

namespace dealpinn
{
struct AdvectionField;

/// One solve on one mesh.
struct NewtonOptions
{
  NodalFields start{};     ///< empty for a fluid at rest
  double tolerance = 1e-6; ///< on the last update; the remaining error is about a thousandth of it
  const AdvectionField *advection_field = nullptr;

  /// Problems that differ from the solved one very slightly. One step with its last factorisation solves each. With
  /// variations, the result has no balances.
  std::vector<std::shared_ptr<const Problem>> variations{};

  /// For the linear systems. If empty, multigrid solves those of large meshes in 3D, and MUMPS all others and those on
  /// which multigrid stagnates.
  std::optional<bool> uses_multigrid{};

  unsigned degree = 2; ///< the highest of any field
  unsigned max_step_count = 40;
  bool uses_pseudo_time = false; ///< follows the transient with growing implicit Euler steps, until it settles
};

/// The result of `solve(uses_multigrid)`, for the linear solver that `options` choose on `mesh`.
template <typename Solve>
auto solve_with_linear_solver(const NodalMesh &mesh, const NewtonOptions &options, const Solve &solve)
{
  // In 3D, multigrid is faster above the first count, and the factors outgrow the memory above the second.
  constexpr std::size_t min_multigrid_nodes = 5000;
  constexpr std::size_t max_factorised_nodes = 150000;
  if (options.uses_multigrid || mesh.dim < 3 || mesh.points.size() < min_multigrid_nodes || options.degree == 1)
    return solve(options.uses_multigrid.value_or(false));
  try
  {
    return solve(true);
  }
  catch (const Stagnation &)
  {
    if (mesh.points.size() > max_factorised_nodes)
      throw;
    return solve(false);
  }
}
} // namespace dealpinn
