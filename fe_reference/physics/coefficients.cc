#include "fe_reference/physics/coefficients.h"

namespace dealpinn
{
std::vector<Coefficient> list_coefficients(ThermalFlow &problem)
{
  Material &material = problem.material;
  const bool carries_heat = problem.with_flow && problem.with_heat;
  return {
      {{"Density", 0, positive, "In kg/m³."}, material.density, carries_heat || problem.with_inertia},
      {{"Heat capacity", 0, positive, "In J/kg/K."}, material.heat_capacity, carries_heat},
      {{"Thermal conductivity", 0, positive, "In W/m/K."}, material.conductivity, problem.with_heat},
      {{"Heating factor", 0, non_negative, "The heat released for each unit of viscous work."},
       material.heating_factor,
       carries_heat},
      {{"Heat source", 0, any_value, "In W/m³."}, problem.heat_source, problem.with_heat, ParameterKind::heat_source}};
}

std::vector<Coefficient> list_coefficients(BoundLaw &law)
{
  std::vector<Coefficient> coefficients;
  for (const Parameter &parameter : law.law->parameters)
    coefficients.emplace_back(parameter, law.values.at(coefficients.size()),
                              coefficients.empty() ? &law.first_parameter : nullptr);
  return coefficients;
}

std::vector<Coefficient> list_coefficients(FlowBoundary &boundary, const ThermalFlow &problem)
{
  const auto has_flow_condition = [&](const FlowCondition kind) { return problem.with_flow && boundary.flow == kind; };
  const auto has_heat_parameter = [&](const std::string &name)
  {
    const std::vector<Parameter> &parameters = boundary.heat->parameters;
    return problem.with_heat && std::any_of(parameters.begin(), parameters.end(),
                                            [&](const Parameter &parameter) { return parameter.name == name; });
  };
  std::vector<Coefficient> coefficients{
      {{"Speed", 0, any_value, "Of a moving or slipping wall, along itself toward +x, in m/s."},
       boundary.speed,
       problem.with_flow && boundary.slides(),
       ParameterKind::speed},
      {{"Slip coefficient", 0, non_negative,
        "For Flow = Navier slip: the shear stress over the slip velocity, in Pa s/m."},
       boundary.slip_coefficient,
       has_flow_condition(FlowCondition::navier_slip)},
      {{"Pressure", 0, any_value, "For Flow = pressure, in Pa."},
       boundary.pressure,
       has_flow_condition(FlowCondition::pressure),
       ParameterKind::pressure},
      {{"Flow rate", 0, any_value, "For Flow = flow rate: inward, in m³/s, or in m²/s in 2D."},
       boundary.flow_rate,
       has_flow_condition(FlowCondition::flow_rate),
       ParameterKind::flow_rate},
      {{temperature_entry, 0, problem.temperature_range(), temperature_parameter.description},
       boundary.temperature,
       has_heat_parameter(temperature_entry),
       ParameterKind::temperature}};
  std::set<std::string> names{temperature_entry};
  for (const auto &[type_name, type] : heat_conditions())
    for (const Parameter &parameter : type.parameters)
      if (names.insert(parameter.name).second)
        coefficients.emplace_back(
            parameter, boundary.heat_coefficients.emplace(parameter.name, parameter.default_value).first->second,
            has_heat_parameter(parameter.name),
            parameter.name == heat_flux_entry ? ParameterKind::heat_flux : ParameterKind::material);
  return coefficients;
}
} // namespace dealpinn
