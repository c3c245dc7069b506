#include "fe_reference/base/stopwatch.h"
#include "fe_reference/flow/plate_solver.h"
#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/sensors/plate_files.h"
#include "pinn/settings.h"
#include "pinn/surrogate/published_plates.h"
#include "plugin/parameters/checks.h"
#include "plugin/parameters/entry_syntax.h"
#include "plugin/report/run_report.h"
#include "plugin/surrogate/report.h"
#include "plugin/surrogate/results.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
constexpr std::size_t example_index = 5; // the published plate of the paper's Table 4
constexpr std::size_t validation_plate_count = 10;
constexpr unsigned max_plates = 1000000;

/// What the surrogate's kernel is learned from.
struct KernelSettings
{
  unsigned n_plates = 400;
  unsigned plate_size = 8;
  std::vector<std::filesystem::path> files; ///< if there are some, no plates are solved
  double tolerance = 0.01;
};

struct SurrogateSettings
{
  KernelSettings kernel;
  PlateElement element = PlateElement::five_point;
  SurrogateDesign design; ///< without its kernel
  SurrogateTraining training;
  std::vector<Supervision> supervisions{Supervision::kernel};
  unsigned n_test_plates = 100;
  bool uses_paper_method = false;
  std::map<Supervision, ScheduleEntries> schedules;
};

void declare_kernel(const Section &section, KernelSettings &kernel)
{
  section.add("Plates", kernel.n_plates, whole_number(1, max_plates),
              "The solved plates that the kernel is learned from.");
  section.add("Plate size", kernel.plate_size, whole_number(3, max_plate_size), "Their nodes along an edge.");
  section.add_files("File names", kernel.files, "Your own fields, to learn from in their place.");
  section.add("Tolerance", kernel.tolerance, number(between(0, 1)),
              "Fields that leave the kernel more uncertain are refused.");
}

void declare_surrogate(const Section &section, SurrogateSettings &surrogate)
{
  SurrogateDesign &design = surrogate.design;
  SurrogateTraining &training = surrogate.training;
  section.add("Method", surrogate.uses_paper_method, choice<bool>({{"default", false}, {"paper", true}}),
              "A set of defaults that other entries override. See surrogate.md.");
  section.add("Plate size", design.plate_size, whole_number(3, max_plate_size), "The nodes along an edge.");
  section.add("Edges", design.plates.edges,
              choice<EdgeKind>({{"constant", EdgeKind::constant}, {"profiles", EdgeKind::profiles}}),
              "Of the random plates, for the training and the test.");
  section.add("Lowest temperature", design.plates.coldest, number(between(-1e9, 1e9)), "Of those plates, in any unit.");
  section.add("Highest temperature", design.plates.hottest, number(between(-1e9, 1e9)), "In the same unit.");
  section.add(
      "Element", surrogate.element,
      choice<PlateElement>({{"five-point", PlateElement::five_point}, {"bilinear", PlateElement::bilinear}}),
      "Of the reference: bilinear, with the trapezoid rule or integrated exactly. It also takes Material/Anisotropy.");
  section.add("Test plates", surrogate.n_test_plates, whole_number(1, max_plates),
              "The new plates that the errors are taken on.");
  section.add("Supervision", surrogate.supervisions,
              list_of(choice<Supervision>({{"kernel", Supervision::kernel}, {"labels", Supervision::labels}}), 1),
              "What teaches the network. With both, two networks start from the same weights.");
  section.add("Network", design.architecture,
              choice<Architecture>({{"multigrid", Architecture::multigrid}, {"paper", Architecture::paper}}),
              "A small linear U-Net for any range and any edges, or the paper's.");
  section.add("Width", design.width, whole_number(1, max_unet_width),
              "The channels on the first level of the paper's network.");
  section.add("Tolerance", training.tolerance, number(between(1e-10, 1)),
              "The multigrid network gets the fewest passes that keep its error, over the range, below this.");
  section.add(
      "Loss", training.loss,
      choice<SurrogateLoss>({{"all grids", SurrogateLoss::all_grids}, {"mean square", SurrogateLoss::mean_square}}),
      "The logarithm of the mean square, for the kernel summed over ever coarser grids; or the plain mean square.");
  section.add("Training plates", training.n_plates, whole_number(1, max_plates), "An epoch takes each of them once.");
  section.add("Batch size", training.batch_size, whole_number(2, 4096), "The plates in one step.");
  section.add("Maximum steps", training.max_steps, whole_number(1, max_step_count), "Cuts a schedule short.");
  declare_kernel(section.subsection("Kernel"), surrogate.kernel);
  for (const auto &[supervision, name] :
       {std::pair(Supervision::kernel, "Schedule"), std::pair(Supervision::labels, "Schedule with labels")})
    surrogate.schedules[supervision].declare_entries(section.subsection(name), "Epochs",
                                                     training.schedules[supervision]);
}

std::vector<std::string> list_paper_defaults()
{
  return {"Network = paper",
          "Loss = mean square",
          "Training plates = 5000",
          "Batch size = 128",
          "Schedule/Epochs = 600, 1000, 200, 200, 200, 200",
          "Schedule/Learning rates = 1e-3, 8e-4, 5e-4, 1e-4, 5e-5, 1e-5",
          "Schedule with labels/Epochs = 300, 2500, 1000, 200, 200, 200",
          "Schedule with labels/Learning rates = 1e-3, 8e-4, 2e-4, 1e-4, 1e-5, 1e-6"};
}

SolvedPlates solve_plates(PlateSolver &solver, const Plates &edges)
{
  return {edges, solver.solve(edges)};
}

std::string get_model_name(const std::size_t index)
{
  return index == 0 ? "model.pt" : "baseline.pt";
}

class SurrogateRun : public StageRun
{
public:
  explicit SurrogateRun(const RunContext &context_) : StageRun(context_)
  {
    learn_law();
    file_names = {"training.csv", "surrogate.vtu", checkpoint_name};
    for (std::size_t k = 0; k < options.supervisions.size(); ++k)
      file_names.push_back(get_model_name(k));
  }

  void execute() override
  {
    show_tables({summarise_kernel(outcome)});
    for (const Supervision supervision : options.supervisions)
      train_model(supervision);
    test_models();
    outcome.is_complete = true;
    show_tables(summarise_surrogates(outcome));
  }

  void finish() override
  {
    context.get_files().write("training.csv", [&](std::ostream &out) { write_surrogate_history(out, outcome); });
    context.set_results("surrogate", describe_surrogate_results(outcome));
  }

  void write_figures(Report &report) const override
  {
    if (outcome.is_complete)
      plot_surrogate(report, outcome, design.plates);
  }

private:
  /// The law of the user's own fields is known only by what is learned from them.
  void learn_law()
  {
    Plates fields;
    for (const std::filesystem::path &file : options.kernel.files)
      for (Plate &field : read_fields(file))
        fields.push_back(std::move(field));
    const bool solves_fields = fields.empty();
    if (solves_fields)
    {
      law = conduction_stencil(dynamic_cast<const ThermalFlow &>(*plan.problem).material, options.element);
      Random random(plan.seed, Stream::kernel_plates);
      fields = PlateSolver(law, options.kernel.plate_size)
                   .solve(design.plates.draw(options.kernel.n_plates, options.kernel.plate_size, random));
    }
    outcome.kernel =
        add_entry_context(plan.input, solves_fields ? "Surrogate/Kernel/Plates" : "Surrogate/Kernel/File names",
                          [&] { return learn_kernel(fields, options.kernel.tolerance); });
    design.kernel = outcome.kernel.stencil;
    if (solves_fields)
      outcome.kernel_error = distance(design.kernel, law);
    else
      law = design.kernel;
  }

  void train_model(const Supervision supervision)
  {
    context.get_files().log.line("\nTraining the surrogate by the " + name_of(supervision));
    const unsigned size = design.training_size();
    PlateSolver solver(law, size);
    Random random(plan.seed, Stream::test_plates, 1);
    const SolvedPlates validation = solve_plates(solver, design.plates.draw(validation_plate_count, size, random));
    const Plate example = make_published_plates(design.plates, size)[example_index];

    TrainedSurrogate &model = outcome.models.emplace_back(
        TrainedSurrogate{supervision, Surrogate(design, plan.seed, plan.get_options<PinnSettings>().training.device)});
    model.n_steps = options.training.n_steps(supervision);
    const auto observe = [&](const StepRecord &record)
    {
      context.get_files().log.progress(record);
      const bool has_example =
          contains({0, model.n_steps / 100, model.n_steps / 10, model.n_steps / 3, model.n_steps - 1}, record.step);
      if (has_example || record.step % (model.n_steps / 100 + 1) == 0)
        model.history.push_back({record, compare(model.surrogate.predict(validation.edges), validation.truth),
                                 has_example ? model.surrogate.predict({example}).front() : Plate()});
    };
    std::function<Plates(Plates)> label;
    if (supervision == Supervision::labels)
      label = [&](Plates plates) { return solver.solve(std::move(plates)); };
    const Stopwatch stopwatch;
    context.run_training(name_of(supervision),
                         [&](const Checkpointing &checkpointing)
                         {
                           train_surrogate(
                               model.surrogate, options.training, plan.seed, label, observe,
                               checkpointing.with([&](Checkpoint &checkpoint)
                                                  { checkpoint.serialise_value("history", model.history); }));
                         });
    model.seconds = std::max(stopwatch.seconds(), model.history.back().record.seconds);
    context.get_files().write(get_model_name(outcome.models.size() - 1),
                              [&](std::ostream &out) { save_surrogate(model.surrogate, out); });
  }

  /// The result of `action`, and the seconds that it took for each test plate.
  template <typename Action>
  auto measure_time(double &seconds_per_plate, const Action &action) const
  {
    const Stopwatch stopwatch;
    auto result = action();
    seconds_per_plate = stopwatch.seconds() / options.n_test_plates;
    return result;
  }

  void test_models()
  {
    const Stopwatch stopwatch;
    PlateSolver solver(law, design.plate_size);
    outcome.factorisation_seconds = stopwatch.seconds();
    outcome.published = solve_plates(solver, make_published_plates(design.plates, design.plate_size));
    Random random(plan.seed, Stream::test_plates);
    const Plates edges = design.plates.draw(options.n_test_plates, design.plate_size, random);
    const Plates truth = measure_time(outcome.solve_seconds_per_plate, [&] { return solver.solve(edges); });

    for (TrainedSurrogate &model : outcome.models)
    {
      model.published = model.surrogate.predict(outcome.published.edges);
      model.published_mape = compare(model.published, outcome.published.truth).mape;
      const Plates fields = measure_time(model.seconds_per_plate, [&] { return model.surrogate.predict(edges); });
      model.error_bounds =
          measure_time(model.bound_seconds_per_plate, [&] { return model.surrogate.error_bounds(fields); });
      model.errors = compare(fields, truth);
      if (&model == &outcome.models.front())
        write_example(fields.front(), truth.front());
    }
  }

  void write_example(const Plate &field, const Plate &truth)
  {
    std::vector<double> error = field.temperatures;
    std::transform(error.begin(), error.end(), truth.temperatures.begin(), error.begin(), std::minus<>());
    const NamedFields named{{"T", &field.temperatures}, {"T_reference", &truth.temperatures}, {"T_error", &error}};
    context.get_files().write("surrogate.vtu",
                              [&](std::ostream &out) { write_plate_vtu(out, design.plate_size, named); });
  }

  const SurrogateSettings &options = plan.get_options<SurrogateSettings>();
  SurrogateDesign design = options.design;
  Stencil law{}; ///< that the reference solves
  SurrogateOutcome outcome;
};

/// Learns a kernel from solved plates, and trains and tests a network that predicts a plate from its edges.
class SurrogateStage : public Stage
{
public:
  void declare_entries(const Section &top, RunPlan &plan) const override
  {
    declare_surrogate(top.subsection("Surrogate"), plan.get_options<SurrogateSettings>());
  }

  StageTraits get_traits(const RunPlan &plan) const override
  {
    StageTraits traits{{material_data}};
    traits.needs_mesh = false;
    traits.runs_alone = true;
    traits.switch_entries = {"Surrogate/Method"};
    traits.data_files = plan.get_options<SurrogateSettings>().kernel.files;
    return traits;
  }

  Input get_defaults(RunPlan &plan) const override
  {
    Input defaults;
    if (plan.get_options<SurrogateSettings>().uses_paper_method)
      for (const std::string &assignment : list_paper_defaults())
        defaults.set("Surrogate/" + assignment);
    return defaults;
  }

  void amend_plan(RunPlan &plan) const override
  {
    auto &options = plan.get_options<SurrogateSettings>();
    for (const auto &[supervision, entries] : options.schedules)
      options.training.schedules[supervision] = entries.make_schedule(plan.input);
  }

  void validate_plan(const RunPlan &plan) const override
  {
    const Input &input = plan.input;
    const auto &[kernel, element, design, training, supervisions, n_test_plates, uses_paper_method, schedules] =
        plan.get_options<SurrogateSettings>();
    if (kernel.files.empty() && dynamic_cast<const ThermalFlow *>(plan.problem.get()) == nullptr)
      throw_entry_error(input, {"Equations"},
                        "the surrogate solves its plates with the built-in heat conduction. Set Equations = heat "
                        "conduction, or give Surrogate/Kernel/File names.");
    if (design.plates.coldest >= design.plates.hottest)
      throw_entry_error(input, {"Surrogate/Lowest temperature", "Surrogate/Highest temperature"},
                        "the Lowest temperature must be below the Highest temperature.");
    if (supervisions.size() > 1 && supervisions != std::vector{Supervision::kernel, Supervision::labels})
      throw_entry_error(input, {"Surrogate/Supervision"},
                        "Supervision must be 'kernel', 'labels' or 'kernel, labels'.");
    for (const std::filesystem::path &file : kernel.files)
      require_file(input, "Surrogate/Kernel/File names", file);

    // For each node: the direct solver's factors, the copies of each plate, and what a network keeps for its gradient.
    const auto n_nodes = [](const unsigned size) { return std::pow(size, 2); };
    const double network_bytes = design.architecture == Architecture::paper ? 130.0 * design.width : 600;
    require_memory(
        n_nodes(design.plate_size) * (2000 + 32.0 * n_test_plates) +
            n_nodes(design.training_size()) * (24.0 * training.n_plates + network_bytes * training.batch_size) +
            n_nodes(kernel.plate_size) * (2000 + 16.0 * kernel.n_plates),
        "this surrogate", input,
        {"Surrogate/Plate size", "Surrogate/Test plates", "Surrogate/Training plates", "Surrogate/Kernel/Plate size"},
        " Take fewer or smaller plates.");
  }

  void validate_data_files(const RunPlan &plan) const override
  {
    for (const std::filesystem::path &file : plan.get_options<SurrogateSettings>().kernel.files)
      read_fields(file);
  }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<SurrogateRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(SurrogateStage, "surrogate")
} // namespace
} // namespace dealpinn
