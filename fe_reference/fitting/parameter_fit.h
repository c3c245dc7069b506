#pragma once

#include "fe_reference/fitting/inverse_problem.h"
#include "fe_reference/sensors/measurements.h"
#include "fe_reference/solvers/error_control.h"
#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// Parameters that make the finite element solution fit measurements.
struct ParameterFit
{
  Estimates estimates;
  NodalFields fields;
  std::optional<double> misfit; ///< the RMS of the misfits over their stated deviations, if some are stated
  unsigned n_solves = 0;        ///< on all meshes together
  double seconds = 0;
  std::shared_ptr<const Mesh> mesh{};            ///< that the fields are on: the given one, or its refinement
  std::vector<NodalFields> slopes{};             ///< the derivatives of the fields by the free variables
  std::vector<std::vector<double>> covariance{}; ///< of the free variables

  /// One standard deviation of each field at `points`, to first order.
  NodalFields get_uncertainty(const std::vector<Point> &points) const;
};

/// Gauss-Newton from the transforms' starts: on the geometry's coarser meshes, on `mesh`, and on the refinement that
/// `control` requires for the fitted problem. Readings with no deviation count by their field's range, and the misfit
/// then gives the errors. All ranks call this together. Throws SolveError.
ParameterFit fit_parameters(const InverseProblem &family,
                            const Mesh &mesh,
                            const Measurements &measurements,
                            const ErrorControl &control = {std::nullopt});
} // namespace dealpinn
