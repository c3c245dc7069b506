#pragma once

#include "pinn/generic/residual_system.h"

// Estimates of a field's magnitude from its residuals, without a solve.
namespace dealpinn
{
/// The constant value of the output `field` at which its row of `system.balances` sums to zero, or its offset in
/// `state` if the search from there finds none.
double find_lumped_value(const ResidualSystem &system, TypicalState state, std::size_t field);

/// The size at which variations of the output `field` change the one row of `set` by as much as that row is for a
/// constant field. It is zero if the row is then zero, or does not depend on the field.
double find_balancing_size(const ResidualSystem &system, const ResidualSet &set, TypicalState state, std::size_t field);

/// The size at which variations of the output `field` offset the net loss of its constant state, by a linearisation at
/// `trial_size`. A slender domain needs a larger size for that than for its local residuals.
double find_conducting_size(const ResidualSystem &system, TypicalState state, std::size_t field, double trial_size);
} // namespace dealpinn
