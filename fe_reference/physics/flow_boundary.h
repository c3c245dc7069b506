#pragma once

#include "fe_reference/physics/heat_condition.h"
#include "fe_reference/problem/quantity.h"

namespace dealpinn
{
enum class FlowCondition
{
  no_slip,
  moving_wall, ///< slides along itself, toward +x, at `speed`
  navier_slip, ///< such a wall, whose shear stress is `slip_coefficient` × the slip
  symmetry,    ///< no flow through it, no shear stress
  velocity,    ///< `velocity` is given
  open,        ///< free of traction
  traction,    ///< σ n = `traction`
  pressure,    ///< no flow along it, and the normal stress is -`pressure`
  flow_rate,   ///< the same, with the one pressure that lets `flow_rate` in
  unknown      ///< for a network only
};

/// The conditions for the flow and for the heat on one boundary.
struct FlowBoundary
{
  std::string name;

  FlowCondition flow = FlowCondition::no_slip;
  Quantity speed{};            ///< m/s
  Quantity slip_coefficient{}; ///< Pa s/m
  Quantity pressure{};         ///< Pa
  ParameterValue flow_rate{};  ///< inward, m³/s (m²/s in 2D)
  VectorQuantity velocity{};   ///< m/s
  VectorQuantity traction{};   ///< Pa

  const HeatCondition *heat = &heat_conditions().at("insulated");
  Quantity temperature = 293.15;                       ///< K; the entry Temperature
  std::map<std::string, Quantity> heat_coefficients{}; ///< the other entries of heat conditions, by name

  bool slides() const { return flow == FlowCondition::moving_wall || flow == FlowCondition::navier_slip; }
  bool is_wall() const { return flow == FlowCondition::no_slip || slides(); }
  bool is_impermeable() const { return is_wall() || flow == FlowCondition::symmetry; }
  bool gives_velocity() const
  {
    return (is_wall() && flow != FlowCondition::navier_slip) || flow == FlowCondition::velocity;
  }
  bool gives_traction() const { return flow == FlowCondition::open || flow == FlowCondition::traction; }
  bool gives_normal_stress() const { return gives_traction() || flow == FlowCondition::pressure; }
  bool has_normal_flow() const { return flow == FlowCondition::pressure || flow == FlowCondition::flow_rate; }

  bool states_temperature() const { return heat->has_temperature; }
  bool fixes_temperature() const { return heat->kind == ConditionKind::value; }
  bool has_unknown_heat() const { return heat->kind == ConditionKind::unknown; }

  /// The value of the parameter of `heat` with this index.
  const Quantity &get_heat_coefficient(const std::size_t index) const
  {
    const std::string &entry = heat->parameters[index].name;
    return entry == temperature_entry ? temperature : heat_coefficients.at(entry);
  }

  /// `heat` with this boundary's coefficients at `point`. See HeatCondition::evaluate_flux.
  HeatFlux get_heat_flux(const Point &point, const double local_temperature, const double advection = 0) const
  {
    Values<double> values{};
    for (std::size_t k = 0; k < heat->parameters.size(); ++k)
      values[k] = get_heat_coefficient(k)(point);
    return heat->evaluate_flux(local_temperature, advection, values);
  }

  /// The same where the domain has the boundary's `temperature`: the value is the given flux, and the derivative by the
  /// temperature is the heat transfer coefficient.
  HeatFlux get_nominal_heat_flux(const Point &point, const double advection = 0) const
  {
    return get_heat_flux(point, temperature(point), advection);
  }

  /// In m/s: that of a wall or the given one, and else zero.
  Point velocity_at(const Point &point, const Point &normal) const;

  /// σ n in Pa where `gives_normal_stress()`, and else zero. With a pressure, only its normal part is given.
  Point traction_at(const Point &point, const Point &normal) const
  {
    if (flow == FlowCondition::traction)
      return value_at(traction, point);
    return add_scaled({}, flow == FlowCondition::pressure ? -pressure(point) : 0, normal);
  }
};

/// The unit vector along a wall that points most toward +x, or zero on a wall that is normal to x.
inline Point sliding_direction(const Point &normal)
{
  const Point along = add_scaled({1, 0, 0}, -normal[0], normal);
  return norm(along) > 1e-6 ? normalised(along) : Point{};
}

inline Point FlowBoundary::velocity_at(const Point &point, const Point &normal) const
{
  if (slides())
    return add_scaled({}, speed(point), sliding_direction(normal));
  return flow == FlowCondition::velocity ? value_at(velocity, point) : Point{};
}
} // namespace dealpinn
