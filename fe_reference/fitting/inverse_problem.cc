#include "fe_reference/fitting/inverse_problem.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/text.h"
#include "fe_reference/physics/thermal_flow.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// The parameter that an unknown stands for, and its value where the unknown is 1.
std::pair<std::string, double> resolve_name(const std::string &name, const Problem &problem, const PaperScales &scales)
{
  const bool is_inverse_peclet = canonical(name) == "1/pe";
  if (!is_inverse_peclet && canonical(name) != "br/pe")
    return {name, 1};
  const auto *flow = dynamic_cast<const ThermalFlow *>(&problem);
  if (flow == nullptr || !flow->with_flow)
    throw InputError(fmt::format("'{}' needs a problem with flow.", name));
  const double capacity = flow->material.volumetric_heat_capacity();
  if (is_inverse_peclet)
    return {"Thermal conductivity", capacity * scales.speed * scales.length};
  return {"Heating factor", capacity * scales.temperature / scales.pressure(flow->material)};
}

/// A name without a boundary means that entry on all boundaries. The letter case matters only between parameters that
/// differ in nothing else, as the constants k and K may.
UnknownTargets find_targets(const std::string &name, const Problem &problem, const PaperScales &scales)
{
  const auto [parameter_name, unit] = resolve_name(name, problem, scales);
  const ParameterSet parameters = problem.get_parameters();
  UnknownTargets targets{{}, unit};
  std::vector<std::string> names;
  for (ParameterId id = 0; id < parameters.size(); ++id)
  {
    if (names.emplace_back(parameters[id].name) == parameter_name)
      return {{id}, unit};
    if (boost::ends_with("/" + canonical(names.back()), "/" + canonical(parameter_name)))
      targets.ids.push_back(id);
  }
  if (contains<std::string>(names, "Heating factor"))
    names.insert(names.end(), {"1/Pe", "Br/Pe"});
  if (targets.ids.empty())
    throw InputError(
        fmt::format("'{}' is not a parameter of this problem. These are: {}.", name,
                    names.empty() ? "those of Function constants, which is empty" : boost::join(names, ", ")));
  for (const ParameterId id : targets.ids)
    if (parameters[id].value != parameters[targets.ids.front()].value)
      throw InputError(
          fmt::format("'{}' differs between the boundaries. Name one, as in '{}'.", name, parameters[id].name));
  return targets;
}

ParameterTransform
make_unknown_transform(const UnknownParameter &unknown, const ParameterInfo &parameter, const double unit)
{
  const Range range{parameter.range.lower / unit, parameter.range.upper / unit, parameter.range.includes_lower};
  if (!range.contains(unknown.initial_guess))
    throw InputError(fmt::format("the first guess of '{}' is {}, but must be {}.", unknown.name, unknown.initial_guess,
                                 range.describe()));
  ParameterTransform transform = make_transform(range, unknown.initial_guess, parameter.kind);
  if (unknown.scale > 0)
    transform.scale = unknown.scale;
  return transform;
}

ParameterValues get_target_values(const std::vector<UnknownTargets> &targets, const std::vector<double> &values)
{
  ParameterValues target_values;
  for (std::size_t k = 0; k < targets.size(); ++k)
    for (const ParameterId id : targets[k].ids)
      target_values[id] = targets[k].unit * values[k];
  return target_values;
}
} // namespace

std::shared_ptr<const Problem> InverseProblem::make_problem(const std::vector<double> &values) const
{
  return initial_problem->replace_parameters(get_target_values(targets, values));
}

std::shared_ptr<const Problem> InverseProblem::make_problem_at(const std::vector<double> &free) const
{
  return make_problem(make_estimates(transforms, free).values);
}

InverseProblem
select_unknowns(const std::vector<UnknownParameter> &unknowns, const Problem &problem, const PaperScales &scales)
{
  const ParameterSet parameters = problem.get_parameters();
  InverseProblem inverse;
  std::set<ParameterId> selected;
  for (const UnknownParameter &unknown : unknowns)
  {
    const UnknownTargets &targets = inverse.targets.emplace_back(find_targets(unknown.name, problem, scales));
    inverse.transforms.push_back(make_unknown_transform(unknown, parameters[targets.ids.front()], targets.unit));
    for (const ParameterId id : targets.ids)
      if (!selected.insert(id).second)
        throw InputError(fmt::format("'{}' is the same parameter as one before it.", unknown.name));
  }
  const std::vector<double> guesses = make_estimates(inverse.transforms, std::vector<double>(unknowns.size())).values;
  inverse.initial_problem = problem.replace_parameters(get_target_values(inverse.targets, guesses));

  // The dimensionless groups are defined by other parameters, whose true values must not get in this way.
  for (std::size_t k = 0; k < unknowns.size(); ++k)
    if (resolve_name(unknowns[k].name, *inverse.initial_problem, scales).second != inverse.targets[k].unit)
      throw InputError(
          fmt::format("'{}' is made of another unknown parameter. Name only one of them.", unknowns[k].name));
  return inverse;
}

double get_stated_value(const UnknownParameter &unknown, const Problem &problem, const PaperScales &scales)
{
  const UnknownTargets targets = find_targets(unknown.name, problem, scales);
  return problem.get_parameters()[targets.ids.front()].value / targets.unit;
}
} // namespace dealpinn
