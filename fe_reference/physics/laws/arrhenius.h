#pragma once

#include "fe_reference/physics/law.h"

namespace dealpinn
{
/// The built-in law, which a loaded library can replace in the registry, but not here.
extern const Law arrhenius_law;
} // namespace dealpinn
