#pragma once

#include "fe_reference/physics/material.h"
#include "fe_reference/physics/plate.h"

#include <memory>

namespace dealpinn
{

enum class PlateElement
{
  five_point, ///< bilinear elements with the trapezoid rule, which gives the five-point differences
  bilinear    ///< the same, integrated exactly
};

/// The equation of one node for steady conduction, assembled from the four cells around it. Its centre is 1.
Stencil conduction_stencil(const Material &material, PlateElement element);

/// Solves square plates of one size, all with one factorisation, on this rank alone.
class PlateSolver
{
public:
  /// Throws SolveError.
  PlateSolver(const Stencil &stencil, unsigned size);
  ~PlateSolver();

  /// The plates with their inner nodes filled in.
  Plates solve(Plates plates);

private:
  Stencil stencil;
  unsigned size;
  struct System;
  std::unique_ptr<System> system;
};
} // namespace dealpinn
