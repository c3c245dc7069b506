#include "pinn/flow/fluid_at_point.h"

namespace dealpinn
{
namespace
{
// The weights of the conditions, each on a residual over its scale. Those for the heat match the weight of the
// energy equation, or else heat leaks through the boundary.
constexpr double velocity_weight = 5;
constexpr double traction_weight = 1;
constexpr double temperature_weight = 30;
constexpr double heat_flux_weight = 6;
constexpr double stream_function_weight = 1.25;

template <typename Number>
Number along(const Vector3<Number> &vector, const Point &direction)
{
  return Number(vector[0] * direction[0] + vector[1] * direction[1] + vector[2] * direction[2]);
}

template <typename Number>
Vector3<Number> get_velocity(const FluidAtPoint<Number> &fluid)
{
  return {fluid.velocity(0), fluid.velocity(1), fluid.dim == 3 ? fluid.velocity(2) : Number(0.0)};
}

/// σ n less the stated traction, in Pa.
template <typename Number>
Vector3<Number>
get_excess_traction(const FluidAtPoint<Number> &fluid, const std::size_t boundary, const CollocationPoint &collocation)
{
  const FlowEquations &equations = fluid.equations;
  const FlowBoundary &condition = equations.problem.boundaries[boundary];
  Number pressure = 0.0;
  if (condition.flow == FlowCondition::pressure)
    pressure = fluid.coefficient(condition.pressure, collocation.point);
  else if (condition.flow == FlowCondition::flow_rate)
    pressure = equations.scales.base_pressure +
               equations.scales.pressure * fluid.unknown(equations.pressure_unknown(boundary));
  const Point given =
      condition.flow == FlowCondition::traction ? value_at(condition.traction, collocation.point) : Point{};
  Vector3<Number> excess = fluid.traction(collocation.normal);
  for (unsigned i = 0; i < fluid.dim; ++i)
    excess[i] += pressure * collocation.normal[i] - given[i];
  return excess;
}

/// Each condition gives either the velocity or the traction, across the boundary and along it.
template <typename Number>
void append_flow_residuals(const FluidAtPoint<Number> &fluid,
                           const std::size_t boundary,
                           const CollocationPoint &collocation,
                           std::vector<Number> &rows)
{
  const FlowEquations &equations = fluid.equations;
  const FlowBoundary &condition = equations.problem.boundaries[boundary];
  const double slip_weight = velocity_weight * collocation.get_relaxed_corner_weight() / equations.scales.speed;
  const Point given = condition.slides() ? sliding_direction(collocation.normal)
                                         : condition.velocity_at(collocation.point, collocation.normal);
  const Number speed = condition.slides() ? fluid.coefficient(condition.speed, collocation.point) : Number(1.0);
  Vector3<Number> slip = get_velocity(fluid);
  for (unsigned i = 0; i < fluid.dim; ++i)
    slip[i] = (slip[i] - speed * given[i]) * slip_weight;

  Vector3<Number> load{0.0, 0.0, 0.0};
  if (!condition.gives_velocity())
  {
    // With much friction, the residual turns into that of a wall without slip.
    const double weight = traction_weight * collocation.corner_weight /
                          (equations.stress_scale(collocation) * equations.scales.temperature_factor);
    const Number friction =
        condition.flow == FlowCondition::navier_slip
            ? Number(fluid.coefficient(condition.slip_coefficient, collocation.point) * weight / slip_weight)
            : Number(0.0);
    load = get_excess_traction(fluid, boundary, collocation);
    for (unsigned i = 0; i < fluid.dim; ++i)
      load[i] = (load[i] * weight + friction * slip[i]) / (1.0 + friction);
  }

  const Vector3<Number> &across = condition.gives_velocity() || condition.is_impermeable() ? slip : load;
  const Vector3<Number> &tangential = condition.gives_velocity() || condition.has_normal_flow() ? slip : load;
  const Number correction = along(across, collocation.normal) - along(tangential, collocation.normal);
  for (unsigned i = 0; i < fluid.dim; ++i)
    rows.emplace_back(tangential[i] + correction * collocation.normal[i]);
}

/// The heat flux that a condition conducts outward, in W/m².
template <typename Number>
Number
get_outward_flux(const FluidAtPoint<Number> &fluid, const FlowBoundary &condition, const CollocationPoint &collocation)
{
  const HeatCondition &heat = *condition.heat;
  const Number temperature = fluid(Field::T);
  Number advection = 0.0;
  if (heat.depends_on_flow && fluid.equations.problem.with_flow)
    advection = fluid.volumetric_heat_capacity() * along(get_velocity(fluid), collocation.normal);
  Values<double> values{};
  for (std::size_t k = 0; k < heat.parameters.size(); ++k)
    values[k] = value_of(fluid.coefficient(condition.get_heat_coefficient(k), collocation.point));
  const HeatFlux flux = heat.evaluate_flux(value_of(temperature), value_of(advection), values);
  Number result = flux.value;
  if constexpr (std::is_same_v<Number, Dual>)
  {
    // Each difference has the value zero, and carries the derivatives of one argument.
    result +=
        flux.by_temperature * (temperature - temperature.val()) + flux.by_advection * (advection - advection.val());
    for (std::size_t k = 0; k < heat.parameters.size(); ++k)
      result +=
          flux.by_parameter[k] * (fluid.coefficient(condition.get_heat_coefficient(k), collocation.point) - values[k]);
  }
  return result;
}

/// In W/m²/K: the heat transfer coefficient of a condition, for an inflow at the typical speed.
double get_typical_transfer(const FlowEquations &equations, const FlowBoundary &condition, const Point &position)
{
  const double advection = -equations.problem.material.volumetric_heat_capacity() * equations.scales.speed;
  return std::abs(condition.get_nominal_heat_flux(position, advection).by_temperature);
}

template <typename Number>
Number get_heat_residual(const FluidAtPoint<Number> &fluid,
                         const FlowBoundary &condition,
                         const CollocationPoint &collocation,
                         const double typical_transfer)
{
  const Scales &scales = fluid.equations.scales;
  if (condition.fixes_temperature())
    return Number(temperature_weight * collocation.get_relaxed_corner_weight() *
                  (fluid(Field::T) - fluid.coefficient(condition.temperature, collocation.point)) / scales.temperature);

  const Number outward_flux = get_outward_flux(fluid, condition, collocation);
  // The flux is divided by the current conductivity, so that a smaller one does not lower the residual by itself.
  const Number conductivity = fluid.coefficient(fluid.material.conductivity);
  return Number(collocation.get_relaxed_corner_weight() *
                (outward_flux / conductivity + fluid.conducting_slope(collocation.normal)) /
                (scales.temperature *
                 (1 / (heat_flux_weight * scales.length) + typical_transfer / (temperature_weight * conductivity))));
}

/// The stream function on a piece of impermeable boundary, in m²/s.
template <typename Number>
Number get_boundary_level(const FluidAtPoint<Number> &fluid, const std::size_t piece)
{
  return Number(fluid.equations.stream_function.value().scale * fluid.unknown(fluid.equations.level_unknown(piece)));
}

double get_flow_rate_weight(const Scales &scales)
{
  return stream_function_weight / (scales.speed * scales.thinnest);
}
} // namespace

ResidualBlockPointer
make_condition_block(const Equations &equations, const std::size_t boundary, CollocationPoints points)
{
  const FlowBoundary &condition = equations->problem.boundaries[boundary];
  const bool has_flow = equations->problem.with_flow && condition.flow != FlowCondition::unknown;
  const bool has_heat = equations->problem.with_heat && !condition.has_unknown_heat();
  std::vector<std::string> names(has_flow ? equations->dim : 0, "flow conditions");
  names.insert(names.end(), has_heat ? 1 : 0, "heat conditions");
  std::vector<Point> positions = get_positions(points);
  const unsigned order = has_flow || !condition.fixes_temperature() ? 1 : 0;
  std::vector<double> transfers(points.size());
  for (std::size_t i = 0; i < points.size() && has_heat && !condition.fixes_temperature(); ++i)
    transfers[i] = get_typical_transfer(*equations, condition, positions[i]);
  return make_flow_block(equations, names, order, std::move(positions),
                         [=, points = std::move(points)](const auto &fluid, const std::size_t i, auto &rows)
                         {
                           if (has_flow)
                             append_flow_residuals(fluid, boundary, points[i], rows);
                           if (has_heat)
                             rows.push_back(get_heat_residual(fluid, fluid.equations.problem.boundaries[boundary],
                                                              points[i], transfers[i]));
                           for (auto &row : rows)
                             row /= std::sqrt(static_cast<double>(points.size()));
                         });
}

ResidualBlockPointer
make_normal_stress_block(const Equations &equations, const std::size_t boundary, CollocationPoints points)
{
  std::vector<Point> positions = get_positions(points);
  return make_flow_block(equations, {"normal stress"}, 1, std::move(positions),
                         [boundary, points = std::move(points)](const auto &fluid, const std::size_t i, auto &rows)
                         { rows.push_back(along(get_excess_traction(fluid, boundary, points[i]), points[i].normal)); });
}

ResidualBlockPointer make_streamline_block(const Equations &equations, CollocationPoints points)
{
  std::vector<Point> positions = get_positions(points);
  return make_flow_block(
      equations, {"flow rate"}, 0, std::move(positions),
      [points = std::move(points)](const auto &fluid, const std::size_t i, auto &rows)
      {
        const FlowEquations &flow = fluid.equations;
        rows.emplace_back(
            (fluid(flow.stream_function.value()) - get_boundary_level(fluid, flow.piece_of_node.at(points[i].node))) *
            (get_flow_rate_weight(flow.scales) / std::sqrt(static_cast<double>(points.size()))));
      });
}

ResidualBlockPointer make_flow_rate_block(const Equations &equations,
                                          const std::size_t from,
                                          const std::size_t to,
                                          const FlowRate &rate,
                                          const CollocationPoint &anywhere)
{
  return make_flow_block(equations, {"flow rate"}, 0, {anywhere.point},
                         [=](const auto &fluid, std::size_t /*point*/, auto &rows)
                         {
                           auto &row = rows.emplace_back(get_boundary_level(fluid, to) -
                                                         get_boundary_level(fluid, from) - rate.value);
                           if (rate.boundary)
                             row += fluid.coefficient(fluid.equations.problem.boundaries[*rate.boundary].flow_rate);
                           row *= rate.weight * get_flow_rate_weight(fluid.equations.scales) / 2;
                         });
}

ResidualBlockPointer make_throughput_block(const Equations &equations,
                                           const NodalMesh &mesh,
                                           const std::size_t boundary,
                                           std::vector<double> outflows)
{
  const std::vector<BoundaryNode> &nodes = mesh.boundaries[boundary].nodes;
  double area = 0;
  double flow_rate = 0;
  std::vector<Point> positions;
  for (std::size_t i = 0; i < nodes.size(); ++i)
  {
    area += nodes[i].area;
    flow_rate += nodes[i].area * outflows[i];
    positions.push_back(mesh.points[nodes[i].node]);
  }
  const double weight = velocity_weight / 2 / equations->scales.speed;
  return make_flow_block(
      equations, {"flow rate"}, equations->stream_function ? 1 : 0, std::move(positions),
      [=, outflows = std::move(outflows)](const auto &fluid, const std::size_t i, auto &rows)
      {
        const auto inflow = fluid.coefficient(fluid.equations.problem.boundaries[boundary].flow_rate);
        rows.emplace_back((along(get_velocity(fluid), nodes[i].normal) - outflows[i] + (flow_rate + inflow) / area) *
                          (weight * std::sqrt(nodes[i].area / area)));
      });
}
} // namespace dealpinn
