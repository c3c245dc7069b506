#pragma once

#include "fe_reference/physics/flow_boundary.h"
#include "fe_reference/physics/material.h"
#include "fe_reference/problem/problem.h"

#include <vector>

namespace dealpinn
{
/// Steady flow, heat, or both:
///
///     ρ u·grad u = div(2 η ε(u)) - grad p + f,   div u = 0,   ρ c u·grad T = div(λ grad T) + η γ² + q.
///
/// It has a hand-written finite element solver in fe_reference/flow, and a hand-written formulation in pinn/flow.
struct ThermalFlow : Problem
{
  bool with_flow = true;
  bool with_heat = true;     ///< without heat the temperature factor is 1
  bool with_inertia = false; ///< without it the flow is creeping
  Material material;
  std::vector<FlowBoundary> boundaries; ///< in the order of the mesh's boundaries
  VectorQuantity body_force;            ///< f, in N/m³
  Quantity heat_source;                 ///< q, in W/m³

  static constexpr const char *kind = "thermal flow";

  std::string get_kind() const override { return kind; }
  std::vector<Field> get_fields(unsigned dim) const override;
  ParameterSet get_parameters() const override;

  /// In the result, each ParameterValue and BoundLaw in use has its index in the ParameterSet.
  std::shared_ptr<const Problem> replace_parameters(const ParameterValues &values) const override;

  std::vector<Field> get_floating_fields() const override;
  bool has_boundary_data(const Field &field, std::size_t boundary) const override;
  std::vector<double> get_stated_values(const Field &field, const NodalMesh &mesh) const override;
  double estimate_pressure_scale(const NodalMesh &mesh, const NodalFields &fields) const override;
  double estimate_cell_bytes(unsigned dim) const override;

  template <typename Predicate>
  bool has_boundary(const Predicate &predicate) const
  {
    return std::any_of(boundaries.begin(), boundaries.end(),
                       [&](const FlowBoundary &condition) { return std::invoke(predicate, condition); });
  }

  /// The mean over the walls of their speed along themselves at a point, in m/s.
  double mean_wall_speed(const Point &point) const
  {
    double sum = 0;
    double count = 0;
    for (const FlowBoundary &condition : boundaries)
    {
      sum += condition.slides() ? condition.speed(point) : 0;
      count += condition.is_wall() ? 1 : 0;
    }
    return sum / std::max(count, 1.0);
  }

  bool knows_some_of(const std::size_t boundary) const
  {
    return (with_flow && boundaries[boundary].flow != FlowCondition::unknown) ||
           (with_heat && !boundaries[boundary].has_unknown_heat());
  }

  /// Whether the boundary conditions fix the level of the pressure, and not only its gradient.
  bool fixes_pressure_level() const { return has_boundary(&FlowBoundary::gives_normal_stress); }

  /// Conduction is linear, so its temperatures may be in any one unit.
  Range temperature_range() const { return with_flow ? absolute_temperature : any_value; }
};
} // namespace dealpinn
