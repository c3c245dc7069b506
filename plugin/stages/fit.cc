#include "fe_reference/base/statistics.h"
#include "fe_reference/fitting/parameter_fit.h"
#include "plugin/workflow/identification.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
/// Its uncertainty is the covariance of the parameters, propagated to first order.
class FittedSolution : public FiniteElementSolution
{
public:
  FittedSolution(const Problem &problem, ParameterFit fit_)
      : FiniteElementSolution(problem, fit_.mesh, fit_.fields), fit(std::move(fit_))
  {
  }

  NodalFields evaluate_uncertainty(const std::vector<Point> &points) const override
  {
    return fit.estimates.standard_errors.empty() ? NodalFields() : fit.get_uncertainty(points);
  }

  ParameterFit fit;
};

class FitRun : public StageRun
{
public:
  explicit FitRun(const RunContext &context_) : StageRun(context_) { announce_solution("fit"); }

  void execute() override
  {
    context.get_files().log.line("\nFitting the parameters with the finite elements");
    const SharedData &data = context.data;
    Measurements readings; // virtual boundary data are exact, and would outweigh the sensors
    std::copy_if(data.measurements.begin(), data.measurements.end(), std::back_inserter(readings),
                 [&](const Measurement &row)
                 { return row.kind == MeasurementKind::sensor || data.has_real_measurements; });
    const auto solution = std::make_shared<FittedSolution>(
        *plan.problem, fit_parameters(make_inverse_problem(plan, get_unknowns(plan)), *data.mesh, readings,
                                      plan.get_options<ErrorControl>()));
    const PublishedSolution &published = context.publish_solution({"fit", solution});

    const ParameterFit &fit = solution->fit;
    results = {{"seconds", fit.seconds}, {"solves", fit.n_solves}};
    if (fit.misfit)
      results["misfit"] = *fit.misfit;
    if (published.fields.count(Field::T) != 0)
      results["peak_temperature"] = maximum(published.fields.at(Field::T));
    if (context.has_truth())
      results["errors"] = describe_errors(published.comparison.errors);
    results.update(describe_estimates(fit.estimates, plan, context.has_truth()));
    context.set_results("fit", results);
  }

  void finish() override
  {
    if (results.contains("parameters"))
      show_tables({summarise_estimates("Parameters by the finite element fit", results)});
  }

private:
  Json results;
};

/// Identifies the unknown parameters with the finite elements.
class FitStage : public Stage
{
public:
  StageTraits get_traits(const RunPlan & /*plan*/) const override
  {
    StageTraits traits{{measurement_data}};
    traits.needs_measurements = traits.solves_problem = true;
    return traits;
  }

  void validate_plan(const RunPlan &plan) const override { require_unknowns(plan, "Steps"); }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<FitRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(FitStage, "fit")
} // namespace
} // namespace dealpinn
