#pragma once

#include "plugin/workflow/run_context.h"

namespace dealpinn
{
class Report;

/// The data that the built-in stages exchange, for StageTraits.
inline constexpr const char *material_data = "material";
inline constexpr const char *reference_data = "reference"; ///< also the name of that solution
inline constexpr const char *measurement_data = "measurements";

/// What the workflow must know of a stage, for given values of the entries.
struct StageTraits
{
  std::vector<std::string> inputs{};  ///< it runs after each stage that has one of these among its outputs
  std::vector<std::string> outputs{}; ///< names of data

  bool needs_mesh = true;
  bool needs_measurements = false;
  bool needs_well_posed_problem = false;
  bool solves_problem = false;  ///< with the finite elements, which needs their memory and a well-posed problem
  bool reads_truth = false;     ///< only then RunContext gives it the truth and the other stages' solutions
  bool defines_problem = false; ///< its entries are part of RunPlan::problem_text
  bool runs_alone = false;      ///< with no other step, on the first rank

  std::vector<std::string> switch_entries{};       ///< the paths of the entries that `get_defaults` reads
  std::vector<std::filesystem::path> data_files{}; ///< that it reads; empty paths are ignored
};

/// The state of a stage in one run. Its constructor does the validation that needs the mesh, and writes no file. All
/// ranks call its functions together, except for `write_figures`.
class StageRun
{
public:
  explicit StageRun(const RunContext &context_) : context(context_), plan(context.plan) {}
  virtual ~StageRun() = default;

  /// A SolveError skips the later stages, but the run still gets its results and its report.
  virtual void execute() = 0;

  /// Is called after the last stage, also if `execute` has failed or was skipped.
  virtual void finish() {}

  virtual void write_figures(Report & /*report*/) const {}

  std::vector<std::string> file_names; ///< all that it may write
  std::vector<TextTable> tables;       ///< for the top of the report

protected:
  /// Adds the files of `RunContext::publish_solution` to `file_names`.
  void announce_solution(const std::string &name);

  /// Writes tables to the log, and adds them to `tables`.
  void show_tables(const std::vector<TextTable> &new_tables);

  RunContext context;
  const RunPlan &plan;
};

/// A choice of the entry Steps. It has no state: its options are in the plan. Its functions are in the order of their
/// calls, and throw InputError. Those before `validate_plan` are called also if the stage does not run.
class Stage
{
public:
  virtual ~Stage() = default;

  /// Binds entries to `plan.get_options<T>()`. The plan has its geometry and its equation.
  virtual void declare_entries(const Section & /*top*/, RunPlan & /*plan*/) const {}

  virtual StageTraits get_traits(const RunPlan &plan) const = 0;

  /// Assignments that precede the user's. It may also reset its options. Only the `switch_entries` are set.
  virtual Input get_defaults(RunPlan & /*plan*/) const { return {}; }

  /// May change the options and the problem once all entries are set. parameters.prm shows the result.
  virtual void amend_plan(RunPlan & /*plan*/) const {}

  /// Whether it runs although Steps does not name it.
  virtual bool is_implied(const RunPlan & /*plan*/) const { return false; }

  virtual void validate_plan(const RunPlan & /*plan*/) const {}

  /// Reads the files that otherwise only `prepare_run` reads, for --validate and before a study.
  virtual void validate_data_files(const RunPlan & /*plan*/) const {}

  virtual std::unique_ptr<StageRun> prepare_run(const RunContext &context) const = 0;
};

Registry<std::shared_ptr<const Stage>> &stages();

/// The names of all registered stages, ordered by their inputs and outputs, and otherwise alphabetically.
std::vector<std::string> sort_stages(const RunPlan &plan);

/// Whether any of `plan.stages` has this trait.
bool has_trait(const RunPlan &plan, bool StageTraits::*trait);

/// Whether any of `plan.stages` has this output.
bool has_output(const RunPlan &plan, const std::string &data_name);
} // namespace dealpinn

/// `Model` derives from Stage.
#define DEALPINN_REGISTER_STAGE(Model, name)                                                                           \
  [[maybe_unused]] static const bool registered_##Model =                                                              \
      dealpinn::stages().insert_or_assign(name, std::make_shared<Model>()).second;
