#pragma once

#include "fe_reference/physics/material.h"

namespace dealpinn
{
/// The scales of Nguyen et al., which also define 1/Pe and Br/Pe.
struct PaperScales
{
  double length = 0.01;             ///< m
  double speed = 0.5;               ///< m/s
  double base_temperature = 393.15; ///< K
  double temperature = 83.6;        ///< K

  /// K u₀ / L₀, where K is the viscosity at a shear rate of 1/s.
  double pressure(const Material &material) const { return material.viscosity(1).value * speed / length; }
};
} // namespace dealpinn
