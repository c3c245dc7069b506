#pragma once

#include "fe_reference/base/errors.h"

namespace dealpinn
{
/// A Krylov solver has not converged.
class Stagnation : public SolveError
{
public:
  using SolveError::SolveError;
};

/// The discrete problem has no steady state within reach, and a finer mesh may have one.
class UnresolvedLayer : public SolveError
{
public:
  using SolveError::SolveError;
};

/// The temperature grows without bound, so there is no steady state.
class ThermalRunaway : public SolveError
{
public:
  using SolveError::SolveError;
};
} // namespace dealpinn
