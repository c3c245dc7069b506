#include "plugin/surrogate/results.h"

#include "fe_reference/base/statistics.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
std::vector<double> bounds_over_errors(const std::vector<double> &bounds, const PlateErrors &errors)
{
  std::vector<double> ratios(bounds.size());
  std::transform(bounds.begin(), bounds.end(), errors.greatest.begin(), ratios.begin(), std::divides<>());
  return ratios;
}

Json describe(const TrainedSurrogate &model)
{
  Json result{{"supervision", name_of(model.supervision)},
              {"seconds", model.seconds},
              {"iterations", model.n_steps},
              {"loss", total(model.history.back().record.loss)},
              {"weights", model.surrogate.n_weights()},
              {"mape", model.errors.mape},
              {"mean_absolute_error", model.errors.mean_absolute_error},
              {"max_error", maximum(model.errors.greatest)},
              {"mean_error_over_range", model.errors.mean_error_over_range},
              {"published_plates_mape", model.published_mape},
              {"seconds_per_plate", model.seconds_per_plate}};
  if (model.surrogate.design.architecture == Architecture::multigrid)
    result["passes"] = model.surrogate.design.n_passes;
  if (model.error_bounds)
  {
    const std::vector<double> ratios = bounds_over_errors(*model.error_bounds, model.errors);
    result["bound"] = {{"least_over_error", minimum(ratios)},
                       {"median_over_error", median(ratios)},
                       {"seconds_per_plate", model.bound_seconds_per_plate}};
  }
  return result;
}
} // namespace

std::string name_of(const Supervision supervision)
{
  return supervision == Supervision::kernel ? "kernel" : "labels";
}

Json describe_surrogate_results(const SurrogateOutcome &outcome)
{
  Json surrogate{{"kernel", outcome.kernel.stencil},
                 {"kernel_uncertainty", outcome.kernel.uncertainty},
                 {"singular_values", outcome.kernel.singular_values}};
  if (outcome.kernel_error)
    surrogate["kernel_error"] = *outcome.kernel_error;
  if (!outcome.is_complete)
    return surrogate;
  surrogate.update(describe(outcome.models.front()));
  if (outcome.models.size() > 1)
    surrogate["baseline"] = describe(outcome.models.back());
  surrogate["direct_solver"] = {{"factorisation_seconds", outcome.factorisation_seconds},
                                {"seconds_per_plate", outcome.solve_seconds_per_plate}};
  return surrogate;
}

TextTable summarise_kernel(const SurrogateOutcome &outcome)
{
  const LearnedKernel &kernel = outcome.kernel;
  TextTable table{
      "Learned kernel",
      {{"", "i - 1", "i", "i + 1"}},
      fmt::format("From {} patches. Its uncertainty, the last singular value over the one before, is {:.2g}.",
                  kernel.n_patches, kernel.uncertainty)};
  for (const auto &[row, name] : {std::pair(2, "j + 1"), std::pair(1, "j"), std::pair(0, "j - 1")})
  {
    table.rows.push_back({name});
    for (const double entry : kernel.stencil.at(row))
      table.rows.back().push_back(fmt::format("{:.9f}", std::round(entry * 1e9) / 1e9 + 0.0));
  }
  if (outcome.kernel_error)
    table.note += fmt::format(" It is within {:.2g} of the reference's stencil.", *outcome.kernel_error);
  return table;
}

std::vector<TextTable> summarise_surrogates(const SurrogateOutcome &outcome)
{
  TextTable errors{"Errors on the inner nodes of new plates",
                   {{"trained by", "steps", "seconds", "weights", "mean percentage", "mean / range", "mean", "largest",
                     "median bound / largest"}}};
  TextTable times{"Time for one plate",
                  {{"method", "ms"}, {"direct solver", fmt::format("{:.3g}", 1e3 * outcome.solve_seconds_per_plate)}},
                  fmt::format("The direct solver first takes {:.3g} s to factorise.", outcome.factorisation_seconds)};
  for (const TrainedSurrogate &model : outcome.models)
  {
    errors.rows.push_back(
        {name_of(model.supervision), std::to_string(model.n_steps), fmt::format("{:.1f}", model.seconds),
         std::to_string(model.surrogate.n_weights()), percent(model.errors.mape),
         percent(model.errors.mean_error_over_range), fmt::format("{:.3g}", model.errors.mean_absolute_error),
         fmt::format("{:.3g}", maximum(model.errors.greatest)),
         model.error_bounds ? fmt::format("{:.2f}", median(bounds_over_errors(*model.error_bounds, model.errors)))
                            : "-"});
    times.rows.push_back(
        {"network trained by the " + name_of(model.supervision), fmt::format("{:.3g}", 1e3 * model.seconds_per_plate)});
    if (model.error_bounds)
      times.rows.push_back({"its error bound", fmt::format("{:.3g}", 1e3 * model.bound_seconds_per_plate)});
  }
  return {errors, times};
}

void write_surrogate_history(std::ostream &out, const SurrogateOutcome &outcome)
{
  out << "supervision,step,seconds,loss,mape,mean_error_over_range\n";
  for (const TrainedSurrogate &model : outcome.models)
    for (const auto &[record, errors, example] : model.history)
      out << fmt::format("{},{},{:.3f},{:.6g},{:.6g},{:.6g}\n", name_of(model.supervision), record.step, record.seconds,
                         total(record.loss), errors.mape, errors.mean_error_over_range);
}
} // namespace dealpinn
