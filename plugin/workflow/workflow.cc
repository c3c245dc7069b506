#include "plugin/workflow/workflow.h"

#include "fe_reference/flow/free_outlet.h"
#include "plugin/report/run_report.h"

namespace dealpinn
{
namespace
{
std::shared_ptr<const Mesh> get_mesh(const RunPlan &plan, const Ranks &ranks, RunCache &cache)
{
  if (!cache.mesh || cache.problem_text != plan.problem_text)
  {
    if (has_free_outlet(*plan.geometry)) // the search for the outlet solves the problem
      plan.equation->validate_on_mesh(Mesh(plan.geometry, Refinement{0}, ranks).nodes);
    cache.stage_values = {};
    cache.mesh = std::make_shared<const Mesh>(settle_outlet(*plan.problem, plan.geometry, ranks), ranks);
    cache.problem_text = plan.problem_text;
  }
  plan.equation->validate_on_mesh(cache.mesh->nodes);
  return cache.mesh;
}

class Run
{
public:
  /// Throws every InputError before it touches a file.
  Run(const RunPlan &plan, const std::filesystem::path &directory, const Communicator &communicator, RunCache &cache)
      : state{plan, communicator, directory, cache.stage_values, CheckpointFile(plan, directory, communicator)}
  {
    if (has_trait(plan, &StageTraits::needs_mesh))
    {
      state.data.mesh = get_mesh(plan, communicator.ranks, cache);
      state.solutions.emplace(plan, state.data.mesh);
    }
    std::vector<std::string> file_names;
    for (const std::string &name : plan.stages)
    {
      const Stage &stage = *stages().at(name);
      const StageRun &run = *runs.emplace_back(stage.prepare_run({state, stage.get_traits(plan).reads_truth}));
      file_names.insert(file_names.end(), run.file_names.begin(), run.file_names.end());
    }
    log_inputs(state.files.emplace(plan, directory, file_names, communicator).log);
  }

  bool execute()
  {
    RunFiles &files = *state.files;
    const std::string failure = files.run_steps(
        [&]
        {
          for (const std::unique_ptr<StageRun> &run : runs)
          {
            run->execute();
            files.set_partial_results(collect_results(""));
          }
        });
    files.record_exceptions(
        [&]
        {
          for (const std::unique_ptr<StageRun> &run : runs)
            run->finish();
          files.finish(collect_results(failure), [&](std::ostream &out) { write_report(out, failure); });
        });
    state.checkpoints.remove_file(files);
    return failure.empty();
  }

private:
  void log_inputs(Log &log) const
  {
    for (const std::string &line : state.data.input_log)
      log.line(line);
    if (!state.data.mesh)
      return;
    const NodalMesh &nodes = state.data.mesh->nodes;
    const Point size = add_scaled(nodes.upper, -1, nodes.lower);
    log.line(fmt::format("The mesh has {} nodes and measures {:.4g} m.", nodes.points.size(),
                         fmt::join(size.begin(), size.begin() + nodes.dim, " × ")));
    if (!state.data.measurements.empty())
      log.line(fmt::format("There are measurements at {} points.", state.data.measurements.size()));
  }

  Json collect_results(const std::string &failure) const
  {
    Json results = describe_status(failure);
    results.update(state.results);
    return results;
  }

  /// The tables of the last stage come first, since they hold the result of the run.
  void write_report(std::ostream &out, const std::string &failure) const
  {
    Report report(out, state.plan, state.solutions ? &*state.solutions : nullptr);
    if (!failure.empty())
      report.failure(failure);
    for (auto run = runs.rbegin(); run != runs.rend(); ++run)
      for (const TextTable &table : (*run)->tables)
        report.table(table);
    report.plot_solutions();
    for (const std::unique_ptr<StageRun> &run : runs)
      run->write_figures(report);
    report.listing("Parameters", state.plan.as_text);
  }

  RunState state;
  std::vector<std::unique_ptr<StageRun>> runs;
};

bool run_on_all_ranks(const RunPlan &plan,
                      const std::filesystem::path &output_directory,
                      const Communicator &communicator,
                      RunCache &cache)
{
  std::optional<Run> run;
  const std::optional<Failure> failure =
      catch_collective_failure(communicator, [&] { run.emplace(plan, output_directory, communicator, cache); });
  if (!failure)
    return run->execute();
  if (failure->kind == Failure::Kind::input)
    failure->throw_exception();
  record_failed_start(plan, output_directory, communicator, *failure); // such as a failed search for the outlet
  return false;
}
} // namespace

bool run_stages(const RunPlan &plan,
                const std::filesystem::path &output_directory,
                const Communicator &communicator,
                RunCache &cache)
{
  if (!has_trait(plan, &StageTraits::runs_alone))
    return run_on_all_ranks(plan, output_directory, communicator, cache);

  // Each rank is its own team, so that the files and the checkpoints wait for no other rank.
  double success_count = 0;
  std::optional<Failure> failure;
  if (const Communicator team(communicator, communicator.ranks.count); team.team_index == 0)
  {
    RunCache team_cache;
    failure =
        catch_failure([&] { success_count = run_on_all_ranks(plan, output_directory, team, team_cache) ? 1 : 0; });
  }
  const InterruptionDeferral deferral; // if a waiting rank exited, the launcher would kill the first before it saves
  run_on_first_rank(communicator,
                    [&]
                    {
                      if (failure)
                        failure->throw_exception();
                    });
  communicator.ranks.sum(&success_count, 1);
  return success_count > 0;
}

void record_failed_start(const RunPlan &plan,
                         const std::filesystem::path &output_directory,
                         const Communicator &communicator,
                         const Failure &failure)
{
  RunFiles files(plan, output_directory, {}, communicator);
  const std::string message = files.run_steps([&] { failure.throw_exception(); });
  files.finish(describe_status(message), [&](std::ostream &out) { Report(out, plan, nullptr).failure(message); });
}
} // namespace dealpinn
