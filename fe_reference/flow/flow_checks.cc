#include "fe_reference/base/entry_errors.h"
#include "fe_reference/flow/boundary_values.h"
#include "fe_reference/flow/flow_equation.h"
#include "fe_reference/flow/free_outlet.h"
#include "fe_reference/geometry/calender.h"
#include "fe_reference/physics/coefficients.h"

namespace dealpinn
{
namespace
{
/// The entries that a boundary's conditions can't do without.
std::vector<std::string> required_entries(FlowBoundary condition, const ThermalFlow &problem)
{
  std::vector<std::string> names;
  for (const Coefficient &coefficient : list_coefficients(condition, problem))
    if (coefficient.is_used && coefficient.name != "Pressure" &&
        (coefficient.name != "Speed" || condition.flow == FlowCondition::moving_wall))
      names.push_back(coefficient.name);
  if (problem.with_flow && (condition.flow == FlowCondition::velocity || condition.flow == FlowCondition::traction))
    names.emplace_back(condition.flow == FlowCondition::velocity ? "Velocity" : "Traction");
  return names;
}

/// The insulated default would leave the temperature of the inflow undefined.
void check_inlet(const FlowBoundary &condition, const ThermalFlow &problem, const EquationContext &context)
{
  const std::string section = "Boundary conditions/" + condition.name + "/";
  if (problem.with_flow && problem.with_heat && context.input.find(section + "Heat") == nullptr)
    throw_entry_error(
        context.input, {section + "Flow"},
        fmt::format("fluid enters through '{}', so it needs a Heat condition: an inflow temperature or, for a "
                    "thermally developed inflow, Heat = insulated.",
                    condition.name));
}

void check_boundary(const FlowBoundary &condition, const ThermalFlow &problem, const EquationContext &context)
{
  const Input &input = context.input;
  const std::string section = "Boundary conditions/" + condition.name + "/";
  const std::string kind = problem.with_flow ? "Flow" : "Heat";
  if (input.find(section + kind) == nullptr)
    throw_entry_error(input, {section + kind},
                      fmt::format("the boundary '{}' has no {} condition. The mesh's boundaries are: {}.{}",
                                  condition.name, kind, fmt::join(context.boundary_names, ", "),
                                  condition.name == "0" && !context.geometry->files().empty()
                                      ? " The faces with no id in the file are 0."
                                      : ""));
  for (const std::string &name : required_entries(condition, problem))
    if (const Assignment *given = input.find(section + name); given == nullptr || given->value.empty())
      throw_entry_error(input, {section + name},
                        fmt::format("the condition on '{}' needs the entry '{}'.", condition.name, name));
  for (const auto &[type_name, type] : heat_conditions())
    for (const Parameter &parameter : type.parameters)
      if (problem.with_heat && input.find(section + parameter.name) != nullptr &&
          input.find(section + "Heat") == nullptr)
        throw_entry_error(
            input, {section + parameter.name},
            fmt::format("'{}' has a {}, but no Heat condition that uses it.", condition.name, parameter.name));
  if (condition.flow == FlowCondition::flow_rate && condition.flow_rate > 0)
    check_inlet(condition, problem, context);
  // A melt at 200 to 250 °C passes the range of the entry.
  const double value = condition.temperature.constant;
  const auto is_near_as_celsius = [&](const FlowBoundary &other)
  { return other.states_temperature() && std::abs(value + 273.15 - other.temperature.constant) < 100; };
  if (problem.with_flow && problem.with_heat && condition.states_temperature() && !condition.temperature.formula &&
      value < 250 && problem.has_boundary(is_near_as_celsius))
    throw_entry_error(
        input, {section + "Temperature"},
        fmt::format("{} K is far below the other boundaries, and near them as °C. Temperatures are in K.", value));
  if (!problem.with_flow && condition.heat->depends_on_flow)
    throw_entry_error(input, {section + "Heat"}, "an inflow temperature needs a problem with flow.");
}

} // namespace

void FlowEquation::validate_conditions() const
{
  const ThermalFlow &problem = entry_values;
  if (problem.with_flow && context.dim == 1)
    throw_entry_error(context.input, {"Equations", "Geometry/Model name"},
                      "a flow needs a 2D or 3D geometry. In 1D, Equations may be 'heat conduction' or 'custom'.");
  for (const FlowBoundary &condition : problem.boundaries)
    check_boundary(condition, problem, context);
  if (has_free_outlet(*context.geometry) &&
      !(problem.with_flow && problem.boundaries[Calender::outlet_boundary].gives_normal_stress() &&
        problem.has_boundary(&FlowBoundary::slides)))
    throw_entry_error(context.input, {"Geometry/Calender/Outlet position"},
                      "the calender needs an Outlet position, unless its rolls move and its outlet is open.");
}

void FlowEquation::require_well_posed() const
{
  const ThermalFlow &problem = entry_values;
  const Input &input = context.input;
  for (const FlowBoundary &condition : problem.boundaries)
    for (const auto &[entry, is_unknown] :
         {std::pair("/Flow", problem.with_flow && condition.flow == FlowCondition::unknown),
          std::pair("/Heat", problem.with_heat && condition.has_unknown_heat())})
      if (is_unknown)
        throw_entry_error(
            input, {"Boundary conditions/" + condition.name + entry},
            fmt::format("the condition on '{}' is unknown, which only a network with measurements can make up for. Set "
                        "Steps = pinn and Sensors/Layout = file.",
                        condition.name));

  const auto has_flow_rate = [](const FlowBoundary &condition) { return condition.flow == FlowCondition::flow_rate; };
  const auto holds_temperature = [](const FlowBoundary &condition)
  {
    const auto is_formula = [](const auto &entry) { return static_cast<bool>(entry.second.formula); };
    return condition.states_temperature() &&
           (condition.fixes_temperature() ||
            std::any_of(condition.heat_coefficients.begin(), condition.heat_coefficients.end(), is_formula) ||
            condition.get_heat_flux({}, 1, -1).by_temperature > 0); // with some inflow
  };
  if (problem.with_flow && !problem.has_boundary(std::not_fn(&FlowBoundary::gives_traction)))
    throw_entry_error(input, {"Boundary conditions/"},
                      "no boundary is a wall or has a velocity, so the flow is not determined.");
  if (problem.with_flow && problem.has_boundary(has_flow_rate) && !problem.fixes_pressure_level())
    throw_entry_error(
        input, {"Boundary conditions/"},
        "a flow rate is given, but no boundary is open or has a pressure or a traction to take up the net inflow.");
  if (problem.with_heat && !problem.has_boundary(holds_temperature))
    throw_entry_error(input, {"Boundary conditions/"},
                      "no boundary has a temperature or convection, so the temperature is not determined.");
}

void FlowEquation::validate_on_mesh(const NodalMesh &mesh) const
{
  const ThermalFlow problem = make_flow();
  add_section_context(context.input, "", [&] { check_on_mesh(problem, mesh); });
  for (const unsigned boundary : find_inlets(problem, mesh))
    check_inlet(problem.boundaries[boundary], problem, context);
}
} // namespace dealpinn
