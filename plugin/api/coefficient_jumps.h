#pragma once

#include "pinn/generic/residual_system.h"

namespace dealpinn
{
/// A position at which a coefficient of a second derivative in `set` is discontinuous, if the search finds one.
std::optional<Point>
find_coefficient_jump(const ResidualSystem &system, const ResidualSet &set, const TypicalState &state);
} // namespace dealpinn
