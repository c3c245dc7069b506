#pragma once

#include "dealpinn/pinn.h"
#include "pinn/generic/residual_system.h"

namespace dealpinn
{
/// The initial guesses and the field scales of `pde`.
template <int dim>
Starts make_starts(const Pde<dim> &pde);

/// The equations of `pde`, which must outlive the result. Throws std::invalid_argument if they span no volume, or if a
/// residual does not depend on the fields.
template <int dim>
ResidualSystem make_residual_system(const Pde<dim> &pde);
} // namespace dealpinn
