#include "fe_reference/physics/heat_condition.h"

#include <stdexcept>

namespace dealpinn
{
namespace
{
constexpr Variable temperature_variable{Variable::Kind::field, 0};
constexpr Variable advection_variable{Variable::Kind::field, 1};
} // namespace

HeatCondition::HeatCondition(const BoundaryCondition &condition) : BoundaryCondition(condition)
{
  if (parameters.size() > max_law_parameters)
    throw std::length_error("A heat condition has too many parameters.");
  std::vector<Expression> values;
  for (unsigned k = 0; k < parameters.size(); ++k)
  {
    values.emplace_back(Variable{Variable::Kind::parameter, k});
    has_temperature |= parameters[k].name == temperature_entry;
  }
  const Expression flux =
      kind == ConditionKind::flux ? get_data({temperature_variable, 0, advection_variable}, values) : 0;
  std::vector<Expression> results{flux, flux.differentiate(temperature_variable),
                                  flux.differentiate(advection_variable)};
  for (unsigned k = 0; k < parameters.size(); ++k)
    results.push_back(flux.differentiate({Variable::Kind::parameter, k}));
  depends_on_flow = flux.get_variables().count(advection_variable) != 0;
  is_linear = results[1].get_variables().count(temperature_variable) == 0;
  kernel = CompiledExpressions(results);
}

HeatFlux
HeatCondition::evaluate_flux(const double temperature, const double advection, const Values<double> &values) const
{
  thread_local std::vector<double> results;
  const auto get_input = [&](const Variable &variable, std::size_t /*point*/)
  {
    if (variable.kind == Variable::Kind::parameter)
      return values[variable.index];
    return variable == temperature_variable ? temperature : advection;
  };
  kernel.evaluate(1, get_input, results);
  HeatFlux flux{results[0], results[1], results[2]};
  std::copy_n(results.data() + 3, parameters.size(), flux.by_parameter.begin());
  return flux;
}

Registry<HeatCondition> &heat_conditions()
{
  static Registry<HeatCondition> registry;
  return registry;
}
} // namespace dealpinn
