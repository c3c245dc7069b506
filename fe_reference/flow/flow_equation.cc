#include "fe_reference/flow/flow_equation.h"

#include "fe_reference/base/entry_errors.h"
#include "fe_reference/physics/coefficients.h"

namespace dealpinn
{
namespace
{
/// No text means zero.
Syntax<VectorQuantity> vector_quantity(const unsigned dim, const Constants &constants)
{
  const auto components = list_of(quantity(any_value, constants), 0, ';');
  const auto parse = [=](const std::string &given)
  {
    std::vector<Quantity> values = components.parse(given);
    if (!values.empty() && values.size() != dim)
      throw BadValue(fmt::format("must be {} formulas, separated by semicolons", dim));
    values.resize(3);
    return VectorQuantity{values[0], values[1], values[2]};
  };
  return {"a formula for each component, separated by semicolons", parse, [=](const VectorQuantity &vector) {
            return components.show({vector.begin(), vector.begin() + dim});
          }};
}

Syntax<std::array<Point, 3>> anisotropy()
{
  using Tensor = std::array<Point, 3>;
  const auto numbers = list_of(number(any_value), 2);
  const auto parse = [=](const std::string &given)
  {
    std::vector<double> v = numbers.parse(given);
    if (v.size() == 2)
      v.push_back(1);
    if (v.size() != 3 && v.size() != 6)
      throw BadValue("must have 2, 3 or 6 numbers");
    v.resize(6);
    const Tensor tensor{{{v[0], v[3], v[4]}, {v[3], v[1], v[5]}, {v[4], v[5], v[2]}}};
    if (v[0] <= 0 || v[0] * v[1] <= v[3] * v[3] || dot(tensor[0], cross(tensor[1], tensor[2])) <= 0)
      throw BadValue("must be positive definite, or heat would flow from cold to hot");
    return tensor;
  };
  return {"2, 3 or 6 numbers", parse, [=](const Tensor &t) {
            return numbers.show({t[0][0], t[1][1], t[2][2], t[0][1], t[0][2], t[1][2]});
          }};
}

void declare_coefficients(const Section &section,
                          const std::vector<Coefficient> &coefficients,
                          const Constants &constants)
{
  for (const Coefficient &coefficient : coefficients)
    if (coefficient.quantity != nullptr)
      section.add(coefficient.name, *coefficient.quantity, quantity(coefficient.range, constants),
                  coefficient.description);
    else
      section.add(coefficient.name, *coefficient.value, number(coefficient.range), coefficient.description);
}

/// Each law gets a subsection under its own name.
void declare_laws(const Section &section, const LawRegistry &registry, std::map<std::string, BoundLaw> &laws)
{
  for (const auto &[name, law] : registry)
  {
    BoundLaw &bound = laws[name] = {&law};
    for (std::size_t i = 0; i < law.parameters.size(); ++i)
      bound.values.at(i) = law.parameters[i].default_value;
    declare_coefficients(section.subsection(section_of(name)), list_coefficients(bound), {});
  }
}

void declare_boundary(const Section &section,
                      FlowBoundary &condition,
                      const ThermalFlow &problem,
                      const EquationContext &context)
{
  section.add("Flow", condition.flow,
              choice<FlowCondition>({{"no slip", FlowCondition::no_slip},
                                     {"moving wall", FlowCondition::moving_wall},
                                     {"Navier slip", FlowCondition::navier_slip},
                                     {"symmetry", FlowCondition::symmetry},
                                     {"velocity", FlowCondition::velocity},
                                     {"flow rate", FlowCondition::flow_rate},
                                     {"open", FlowCondition::open},
                                     {"traction", FlowCondition::traction},
                                     {"pressure", FlowCondition::pressure},
                                     {"unknown", FlowCondition::unknown}}),
              "Must be set in a problem with flow. See reference.md.");
  std::vector<std::pair<std::string, const HeatCondition *>> heat_choices;
  for (const auto &[name, heat_condition] : heat_conditions())
    heat_choices.emplace_back(name, &heat_condition);
  section.add("Heat", condition.heat, choice(heat_choices), "Must be set in a problem of heat conduction.");
  declare_coefficients(section, list_coefficients(condition, problem), context.constants);
  section.add("Velocity", condition.velocity, vector_quantity(context.dim, context.constants),
              "For Flow = velocity, in m/s.");
  section.add("Traction", condition.traction, vector_quantity(context.dim, context.constants),
              "For Flow = traction: the force on the fluid, in Pa.");
}

template <bool with_flow, bool with_heat>
struct FlowEquationChoice : FlowEquation
{
  explicit FlowEquationChoice(EquationContext context_) : FlowEquation(std::move(context_), with_flow, with_heat) {}
};

using FlowAndHeat = FlowEquationChoice<true, true>;
using IsothermalFlow = FlowEquationChoice<true, false>;
using HeatConduction = FlowEquationChoice<false, true>;
DEALPINN_REGISTER_EQUATION(FlowAndHeat, "flow and heat")
DEALPINN_REGISTER_EQUATION(IsothermalFlow, "flow")
DEALPINN_REGISTER_EQUATION(HeatConduction, "heat conduction")
} // namespace

FlowEquation::FlowEquation(EquationContext context_, const bool with_flow, const bool with_heat)
    : Equation(std::move(context_))
{
  entry_values.with_flow = with_flow;
  entry_values.with_heat = with_heat;
  for (const std::string &name : context.boundary_names)
    entry_values.boundaries.push_back({name});
  require_choice(context.input, "Material/", "Viscosity model", viscosity_models(), viscosity_model);
  require_choice(context.input, "Material/", "Temperature model", temperature_models(), temperature_model);
}

void FlowEquation::declare_entries(const Section &top)
{
  top.add("Inertia", entry_values.with_inertia, yes_or_no(), "Without it the flow is creeping.");
  const Section section = top.subsection("Material");
  Material &material = entry_values.material;
  declare_coefficients(section, list_coefficients(entry_values), context.constants);
  section.add("Body force", entry_values.body_force, vector_quantity(context.dim, context.constants), "In N/m³.");
  section.add("Anisotropy", material.anisotropy, anisotropy(),
              "The conductivity's tensor over Thermal conductivity: its entries xx, yy; or xx, yy, zz; or xx, yy, zz, "
              "xy, xz, yz.");
  section.add("Minimum shear rate", material.minimum_shear_rate, number(positive),
              "The laws see sqrt(γ² + this²), which keeps the viscosity finite at rest. In 1/s.");
  section.add("Viscosity model", viscosity_model, name_in(viscosity_models()), "The viscosity over the shear rate.");
  section.add("Temperature model", temperature_model, name_in(temperature_models()),
              "The factor on the viscosity over the temperature.");
  declare_laws(section, viscosity_models(), viscosity_laws);
  declare_laws(section, temperature_models(), temperature_laws);
  for (FlowBoundary &boundary : entry_values.boundaries)
    declare_boundary(top.subsection("Boundary conditions").subsection(boundary.name), boundary, entry_values, context);
}

ThermalFlow FlowEquation::make_flow() const
{
  ThermalFlow flow = entry_values;
  flow.material.viscosity = viscosity_laws.at(viscosity_model);
  flow.material.temperature_factor = temperature_laws.at(temperature_model);
  return flow;
}

std::shared_ptr<const Problem> FlowEquation::make_problem() const
{
  return make_flow().replace_parameters({});
}

void FlowEquation::set_laws(const Material &material)
{
  viscosity_laws.at(viscosity_model) = material.viscosity;
  temperature_laws.at(temperature_model) = material.temperature_factor;
}
} // namespace dealpinn
