#pragma once

#include "fe_reference/physics/law.h"
#include "fe_reference/problem/boundary_condition.h"
#include "fe_reference/problem/compiled_expressions.h"

namespace dealpinn
{
/// The parameter of a heat condition that is a temperature toward which it drives the domain, in K.
inline constexpr const char *temperature_entry = "Temperature";
inline const Parameter temperature_parameter{temperature_entry, 293.15, absolute_temperature,
                                             "Of the boundary, the coolant or the inflow, in K."};

/// The parameter that is a given inward flux, in W/m². Continuation scales it with the other heat loads.
inline constexpr const char *heat_flux_entry = "Heat flux";

/// The heat flux that is conducted outward, in W/m², and its partial derivatives.
struct HeatFlux
{
  double value = 0;
  double by_temperature = 0;
  double by_advection = 0;
  Values<double> by_parameter{};
};

/// A BoundaryCondition for the temperature of a ThermalFlow, compiled. One of the kind `value` prescribes its parameter
/// Temperature.
struct HeatCondition : BoundaryCondition
{
  explicit HeatCondition(const BoundaryCondition &condition);

  /// `advection` is ρ c u·n, and `values` are those of the parameters. The result is zero unless the kind is `flux`.
  HeatFlux evaluate_flux(double temperature, double advection, const Values<double> &values) const;

  bool has_temperature = false; ///< among its parameters
  bool depends_on_flow = false;
  bool is_linear = true; ///< in the temperature

private:
  CompiledExpressions kernel;
};

/// The choices of the entry Heat.
Registry<HeatCondition> &heat_conditions();
} // namespace dealpinn

#define DEALPINN_REGISTER_HEAT_CONDITION(Model, name)                                                                  \
  [[maybe_unused]] static const bool registered_heat_condition_##Model =                                               \
      dealpinn::heat_conditions()                                                                                      \
          .insert_or_assign(name, dealpinn::HeatCondition(dealpinn::BoundaryCondition::describe_model<Model>()))       \
          .second;
