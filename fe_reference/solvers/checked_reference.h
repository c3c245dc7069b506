#pragma once

#include "fe_reference/solvers/error_control.h"
#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
/// A reference with an estimate of the discretisation error of each reported number.
struct CheckedReference
{
  std::shared_ptr<const Mesh> user_mesh; ///< the given one, after the user's adaptive refinements
  std::shared_ptr<const Mesh> mesh;      ///< that `reference` is on: the same, or its automatic refinement
  Reference reference;
  PathIntegrals history;
  std::string history_failure; ///< why there is no `history`, although it was requested
  std::vector<ReportedNumber> numbers;
  unsigned n_refinements = 0; ///< automatic ones
  std::string limit;          ///< if the tolerance is not met: the least accurate number, and what ended the refinement
  double estimate_seconds = 0; ///< the part of `reference.seconds` that only the error estimate of `mesh` needs
};

/// Solves, and refines until the main numbers are within the tolerance. With a `scorch_law` it also finds the path
/// integrals. `mesh` must outlive the result. All ranks call it together. Throws SolveError.
CheckedReference solve_to_tolerance(const Problem &problem,
                                    const Mesh &mesh,
                                    const Adaptivity &adaptivity,
                                    const ErrorControl &control,
                                    const std::optional<ScorchLaw> &scorch_law);
} // namespace dealpinn
