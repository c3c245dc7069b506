#include "plugin/workflow/identification.h"

#include "fe_reference/base/entry_errors.h"
#include "pinn/settings.h"

namespace dealpinn
{
namespace
{
std::string format_remarks(const Json &method)
{
  std::string note = fmt::format("It took {:.1f} s. ± is one standard error.", method["seconds"].get<double>());
  for (const Json &pair : method.value("inseparable", Json::array()))
    note += fmt::format(" The data can't separate {} from {}.", pair[0].get<std::string>(), pair[1].get<std::string>());
  if (method.contains("misfit"))
    note += fmt::format(" The readings are missed by {:.2g} times their deviations.", method["misfit"].get<double>());
  if (method.contains("peak_temperature"))
    note += fmt::format(" The peak temperature is {:.2f} K.", method["peak_temperature"].get<double>());
  return note;
}

} // namespace

const std::vector<UnknownParameter> &get_unknowns(const RunPlan &plan)
{
  return plan.get_options<PinnSettings>().equations.unknowns;
}

void require_unknowns(const RunPlan &plan, const std::string &path)
{
  if (get_unknowns(plan).empty())
    throw_entry_error(plan.input, {path}, "this needs PINN/Unknown parameters, as in 'Thermal conductivity = 60'.");
}

InverseProblem make_inverse_problem(const RunPlan &plan, const std::vector<UnknownParameter> &unknowns)
{
  const PaperScales &scales = plan.get_options<PinnSettings>().equations.paper_scales;
  return add_entry_context(plan.input, "PINN/Unknown parameters",
                           [&] { return select_unknowns(unknowns, *plan.problem, scales); });
}

double get_stated_value(const RunPlan &plan, const UnknownParameter &unknown)
{
  return get_stated_value(unknown, *plan.problem, plan.get_options<PinnSettings>().equations.paper_scales);
}

Json describe_estimates(const Estimates &estimates, const RunPlan &plan, const bool knows_truth)
{
  const std::vector<UnknownParameter> &unknowns = get_unknowns(plan);
  Json result = Json::object();
  for (std::size_t k = 0; k < unknowns.size(); ++k)
  {
    Json &entry = result["parameters"][unknowns[k].name] = {{"value", estimates.values[k]},
                                                            {"first_guess", unknowns[k].initial_guess}};
    if (!estimates.standard_errors.empty())
    {
      entry.update({{"standard_error", estimates.standard_errors[k]},
                    {"determined", static_cast<bool>(estimates.is_determined[k])}});
      for (std::size_t other = 0; other < unknowns.size(); ++other)
        entry["correlations"][unknowns[other].name] = estimates.correlations[k][other];
    }
    const double truth = get_stated_value(plan, unknowns[k]);
    if (knows_truth)
      entry["true_value"] = truth;
    if (knows_truth && truth != 0)
      entry["relative_error"] = std::abs(estimates.values[k] / truth - 1);
  }
  for (const auto &[a, b] : estimates.inseparable_pairs())
    result["inseparable"].push_back(Json::array({unknowns[a].name, unknowns[b].name}));
  return result;
}

std::string format_estimate(const Json &parameter)
{
  if (!parameter.value("determined", true))
    return "not determined";
  const std::string value = fmt::format("{:.6g}", parameter["value"].get<double>());
  return parameter.contains("standard_error")
             ? fmt::format("{} ± {:.2g}", value, parameter["standard_error"].get<double>())
             : value;
}

TextTable summarise_estimates(const std::string &title, const Json &method)
{
  TextTable table{
      title, {{"name", "first guess", "value", "stated value", "difference", "correlations"}}, format_remarks(method)};
  for (const auto &item : method["parameters"].items())
  {
    const Json &parameter = item.value();
    std::vector<double> correlations;
    for (const Json &correlation : parameter.value("correlations", Json::object()))
      correlations.push_back(correlation.is_number() ? correlation.get<double>() : 0);
    table.rows.push_back({item.key(), figure(parameter["first_guess"]), format_estimate(parameter),
                          figure(parameter.value("true_value", Json())),
                          percent(parameter.value("relative_error", Json())),
                          fmt::format("{:.2f}", fmt::join(correlations, ", "))});
  }
  return table;
}
} // namespace dealpinn
