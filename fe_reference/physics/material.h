#pragma once

#include "fe_reference/base/point.h"
#include "fe_reference/physics/law.h"

namespace dealpinn
{
/// A generalised Newtonian fluid. Its viscosity is viscosity(γ) × temperature_factor(T), where γ is regularised as
/// sqrt(2 ε:ε + minimum_shear_rate²).
struct Material
{
  ParameterValue density = 1000;       ///< kg/m³
  ParameterValue heat_capacity = 1000; ///< J/kg/K
  ParameterValue conductivity = 20;    ///< W/m/K
  ParameterValue heating_factor = 1;   ///< the heat released for each unit of viscous work
  double minimum_shear_rate = 0.01;    ///< 1/s
  std::array<Point, 3> anisotropy{
      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; ///< the tensor of the conductivity, over its value
  BoundLaw viscosity;
  BoundLaw temperature_factor;

  /// ρ c, in J/m³/K.
  double volumetric_heat_capacity() const { return density * heat_capacity; }
};

/// The laws see no temperature below this one, in K. Only iterates far from a solution get there.
inline constexpr double lowest_law_temperature = 100;
} // namespace dealpinn
