#pragma once

#include "fe_reference/base/small_matrix.h"

#include <functional>
#include <optional>

namespace dealpinn
{
/// A dense least-squares problem, linearised at its current iterate.
struct NormalEquations
{
  NormalEquations() = default;
  NormalEquations(const SmallMatrix &jacobian, const SmallVector &residuals)
      : information(ublas::prod(ublas::trans(jacobian), jacobian)), gradient(ublas::prod(residuals, jacobian)),
        chi_squared(ublas::inner_prod(residuals, residuals))
  {
  }

  SmallMatrix information; ///< JᵀJ
  SmallVector gradient;    ///< Jᵀr
  double chi_squared = 0;
};

/// Lengths are the largest change of a free variable. Those are of order one, and most are logarithms.
struct TrustRegionOptions
{
  double initial_radius = 0.7;
  double max_radius = 2;        ///< a longer step can shrink a term until it has no gradient
  double step_tolerance = 0.01; ///< the residuals follow a shorter step to first order, with an error of its square
  double min_damping = 0.1;     ///< keeps directions that the data do not determine near their start
  double damping_growth = 1.5;  ///< in the search for a step within the radius
  unsigned max_iterations = 60;
};

/// Levenberg-Marquardt with a trust region. `try_step` takes a step if that lowers χ², and then updates `current` and
/// returns true. The result is a last, short step that is not yet taken, or nothing if the iteration has not converged.
std::optional<SmallVector> minimise_least_squares(const NormalEquations &current,
                                                  const std::function<bool(const SmallVector &step)> &try_step,
                                                  const TrustRegionOptions &options = {});
} // namespace dealpinn
