#include "pinn/pinn.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/sensors/virtual_sensors.h"
#include "pinn/network/model_file.h"
#include "pinn/training/optimiser.h"
#include "plugin/output/csv.h"
#include "plugin/parameters/checks.h"
#include "plugin/report/run_report.h"
#include "plugin/runtime.h"
#include "plugin/stages/pinn_entries.h"
#include "plugin/workflow/identification.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
std::string get_stop_name(const Stop stop)
{
  return std::array{"convergence", "end of schedule", "maximum steps", "divergence", "stall"}.at(
      static_cast<std::size_t>(stop));
}

Json describe_verdict(const Pinn &pinn)
{
  const Diagnosis &diagnosis = pinn.diagnosis;
  Json result{{"result", pinn.verdict.get_result()},     {"explanation", pinn.verdict.explanation},
              {"fresh_loss", diagnosis.validation_loss}, {"noisy_misfit", diagnosis.noisy_misfit},
              {"residual", diagnosis.residual.size},     {"worst_residual_at", diagnosis.residual.worst},
              {"imbalances", diagnosis.imbalances}};
  for (const auto &[field, uncertainty] : diagnosis.uncertainties)
    result["uncertainties"][field.name] = uncertainty.size;
  for (const auto &[field, misfit] : diagnosis.leave_one_out_errors)
    result["held_back_misfits"][field.name] = misfit;
  for (const Field &field : pinn.verdict.undetermined_fields)
    result["undetermined"].push_back(field.name);
  return result;
}

std::vector<TextTable> summarise_pinn(const Json &pinn, const Comparison &comparison)
{
  std::vector<TextTable> tables{
      {"Training",
       {{"steps", "seconds", "weights", "loss", "stopped by"},
        {pinn["iterations"].dump(), fmt::format("{:.1f}", pinn["seconds"].get<double>()), pinn["weights"].dump(),
         fmt::format("{:.3g}", pinn["loss"].get<double>()), pinn["stopped_by"]}}}};
  if (pinn["stopped_by"] == "maximum steps")
    tables.back().note = "The loss was still falling.";
  if (pinn["stopped_by"] == "stall")
    tables.back().note = "The optimiser has stalled: the loss stopped decreasing, but this may not be its minimum.";
  if (pinn.contains("errors"))
    tables.push_back(summarise_errors("Errors of the PINN on the nodes", comparison.errors));
  if (!pinn.value("knows_pressure_level", true))
    tables.back().note += std::string(tables.back().note.empty() ? "" : " ") +
                          "The training saw only the gradient of the pressure, so its error is without the mean.";
  const Json &verdict = pinn["verdict"];
  TextTable &table = tables.emplace_back(TextTable{
      "Verdict: " + verdict["result"].get<std::string>(), {{"without the reference", "size"}}, verdict["explanation"]});
  for (const auto &[key, label] :
       {std::pair("uncertainties", "uncertainty over range, "),
        std::pair("held_back_misfits", "misfit at sensors held back, "), std::pair("imbalances", "imbalance of ")})
    if (verdict.contains(key))
      for (const auto &item : verdict[key].items())
        table.rows.push_back({label + item.key(), percent(item.value())});
  table.rows.push_back({"loss on new points", figure(verdict["fresh_loss"], 3)});
  return tables;
}

class NetworkSolution : public FieldSolution
{
public:
  /// `pinn_` must outlive this, and has its nodal values on `mesh_`.
  NetworkSolution(const Pinn &pinn_, std::shared_ptr<const Mesh> mesh_) : pinn(pinn_)
  {
    floating_fields = pinn.floating_fields;
    undetermined_fields = pinn.verdict.undetermined_fields;
    mesh = std::move(mesh_);
    nodal_uncertainty = pinn.uncertainty;
    nodal_arrays["residual"] = pinn.residual;
  }

  NodalFields evaluate_fields(const std::vector<Point> &points) const override { return pinn.evaluate_fields(points); }

  NodalFields evaluate_at_nodes(const Mesh &target) const override
  {
    return pinn.evaluate_fields(target.nodes.points, target.ranks);
  }

private:
  const Pinn &pinn;
};

class PinnRun : public StageRun
{
public:
  explicit PinnRun(const RunContext &context_) : StageRun(context_)
  {
    if (context.data.has_real_measurements)
      add_entry_context(plan.input, "PINN/Boundary knowledge",
                        [&] { select_training_data(settings, context.data.measurements); });
    announce_solution("pinn");
    file_names.insert(file_names.end(), {"training.csv", "model.pt", checkpoint_name});
  }

  void execute() override
  {
    RunFiles &files = context.get_files();
    files.log.line("\nTraining the PINN");
    const auto train = [&](const Checkpointing &checkpointing)
    {
      pinn = train_pinn(
          *plan.problem, *context.data.mesh, context.data.measurements, settings, plan.seed, context.ranks,
          [&](const StepRecord &record) { files.log.progress(record); }, checkpointing);
    };
    context.run_training("pinn", train);
    files.write("training.csv", [&](std::ostream &out) { write_history(out, pinn, get_unknowns(plan)); });
    results = {{"seconds", pinn.seconds},
               {"iterations", pinn.n_steps},
               {"stopped_by", get_stop_name(pinn.stop)},
               {"weights", pinn.model.parameters.size()}};
    context.set_results("pinn", results);
    if (pinn.stop == Stop::diverged)
      throw SolveError(fmt::format("The training diverged: its loss is not finite at step {}.", pinn.n_steps));

    const PublishedSolution &published =
        context.publish_solution({"pinn", std::make_shared<NetworkSolution>(pinn, context.data.mesh),
                                  Publication::Detail::errors_and_truth, "PINN"});
    add_results(published);
    write_model();
    show_tables(summarise_pinn(results, published.comparison));
    if (!pinn.verdict.is_accepted())
      throw SolveError(pinn.verdict.explanation);
  }

  void finish() override
  {
    if (results.contains("parameters"))
      show_tables({summarise_estimates("Parameters by the PINN", results)});
  }

  void write_figures(Report &report) const override
  {
    const std::size_t min_record_count = 3; // of a failed training, for a curve that shows a trend
    if (pinn.history.empty() || (tables.empty() && pinn.history.size() < min_record_count))
      return;
    report.heading("Training");
    const auto make_series = [&](const std::string &label, const auto &value_of)
    {
      Series series{label};
      for (const StepRecord &record : pinn.history)
      {
        series.x.push_back(record.step);
        series.y.push_back(value_of(record));
      }
      return series;
    };
    Panel loss{
        "", "step", "loss", {make_series("total", [](const StepRecord &record) { return total(record.loss); })}, true};
    for (const auto &part : pinn.history.front().loss)
      loss.series.push_back(
          make_series(part.first, [&](const StepRecord &record) { return record.loss.at(part.first); }));
    report.figure({{loss}, 1, 1100, 420}, "The loss and its parts, before each step.");

    const std::vector<UnknownParameter> &unknowns = get_unknowns(plan);
    std::vector<Panel> panels;
    for (std::size_t k = 0; k < unknowns.size(); ++k)
    {
      panels.push_back({unknowns[k].name,
                        "step",
                        "",
                        {make_series("estimate", [&](const StepRecord &record) { return record.unknowns[k]; })}});
      const double truth = get_stated_value(plan, unknowns[k]);
      if (context.has_truth())
        panels.back().series.push_back(
            {"true value", {0, static_cast<double>(pinn.history.back().step)}, {truth, truth}, Series::Style::dashes});
    }
    if (!panels.empty())
      report.figure({panels, 2, 640, 320}, "The unknown parameters over the training.");
    report.plot_points({{"collocation points", pinn.collocation_points}},
                       fmt::format("The {} collocation points of the last step.", pinn.collocation_points.size()));
    report.plot_density(pinn.collocation_points, "Their density along x.");
  }

private:
  void add_results(const PublishedSolution &published)
  {
    results.update({{"retries", pinn.n_retries},
                    {"restarts", pinn.n_restarts},
                    {"start", settings.starts_from_finite_elements ? "finite elements" : "random"},
                    {"loss", pinn.loss},
                    {"verdict", describe_verdict(pinn)}});
    if (contains(plan.problem->get_fields(plan.geometry->dimension()), Field::p))
      results["knows_pressure_level"] = contains(pinn.fields, Field::p) && !contains(pinn.floating_fields, Field::p);
    if (published.fields.count(Field::T) != 0 && !contains(pinn.verdict.undetermined_fields, Field::T))
      results["peak_temperature"] = maximum(published.fields.at(Field::T));
    if (context.has_truth())
      results["errors"] = describe_errors(published.comparison.errors);
    results.update(describe_estimates(pinn.estimates, plan, context.has_truth()));
    context.set_results("pinn", results);
  }

  /// The stored model lacks the undetermined fields.
  void write_model() const
  {
    const ModelVerdict verdict{results["verdict"]["result"], pinn.verdict.explanation, pinn.verdict.is_accepted()};
    Model model = pinn.model;
    model.fields.clear();
    for (std::size_t k = 0; k < pinn.fields.size(); ++k)
      if (!contains(pinn.verdict.undetermined_fields, pinn.fields[k]))
        model.fields.push_back(pinn.model.fields[k]);
    context.get_files().write("model.pt", [&](std::ostream &out) { save_model(StoredModel{model, verdict}, out); });
  }

  const PinnSettings &settings = plan.get_options<PinnSettings>();
  Pinn pinn;
  Json results;
};

void check_optimiser_memory(const PinnSettings &settings, const Problem &problem, const Input &input)
{
  const unsigned rank_count = get_ranks_per_machine();
  const std::size_t n_parameters = count_parameters(settings, problem);
  if (contains(settings.training.optimisers, OptimiserKind::gauss_newton))
    require_memory(rank_count * gauss_newton_bytes(n_parameters),
                   fmt::format("Gauss-Newton on {} parameters{}", n_parameters,
                               rank_count > 1 ? fmt::format(", with a matrix for each of {} ranks,", rank_count) : ""),
                   input, {"PINN/Network/Patch width", "PINN/Network/Width", "PINN/Network/Depth", "PINN/Optimiser"},
                   " Take a smaller network, or Adam or L-BFGS.");
}

/// Trains a physics-informed network on the problem and the measurements.
class PinnStage : public Stage
{
public:
  void declare_entries(const Section &top, RunPlan &plan) const override
  {
    declare_pinn(top.subsection("PINN"), plan.get_options<PinnSettings>(), plan.get_options<PinnEntries>());
  }

  StageTraits get_traits(const RunPlan &plan) const override
  {
    const auto &settings = plan.get_options<PinnSettings>();
    StageTraits traits{{measurement_data}};
    traits.needs_measurements = settings.task != Task::forward;
    traits.needs_well_posed_problem = settings.task == Task::forward;
    traits.solves_problem = settings.starts_from_finite_elements;
    traits.switch_entries = {"PINN/Task", "PINN/Method", "PINN/Paper settings"};
    return traits;
  }

  Input get_defaults(RunPlan &plan) const override
  {
    auto &settings = plan.get_options<PinnSettings>();
    settings = PinnSettings(settings.task);
    const auto &entries = plan.get_options<PinnEntries>();
    Input defaults;
    if (!entries.uses_paper_method)
      return defaults;
    for (const std::string &assignment : list_paper_defaults(settings.task))
      defaults.set("PINN/" + assignment);
    for (const std::string &assignment : entries.paper_settings)
      defaults.set("PINN/" + assignment, plan.input.find("PINN/Paper settings")->origin);
    return defaults;
  }

  void amend_plan(RunPlan &plan) const override
  {
    auto &settings = plan.get_options<PinnSettings>();
    if (plan.input.find("PINN/Least gain") == nullptr)
      settings.apply_material_defaults(*plan.problem);
    settings.training.adam_schedule = plan.get_options<PinnEntries>().adam_schedule.make_schedule(plan.input);
  }

  void validate_plan(const RunPlan &plan) const override
  {
    const auto &settings = plan.get_options<PinnSettings>();
    if (settings.task == Task::identify)
      require_unknowns(plan, "PINN/Task");
    else if (!get_unknowns(plan).empty())
      throw_entry_error(plan.input, {"PINN/Unknown parameters"}, "unknown parameters need Task = identify.");
    const bool reads_sensor_file =
        has_output(plan, measurement_data) && plan.get_options<SensorSettings>().own_layout() == file_layout;
    add_section_context(
        plan.input, "",
        [&] { validate_pinn_settings(settings, *plan.problem, plan.geometry->dimension(), reads_sensor_file); });
    check_optimiser_memory(settings, *plan.problem, plan.input);
  }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<PinnRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(PinnStage, "pinn")
} // namespace
} // namespace dealpinn
