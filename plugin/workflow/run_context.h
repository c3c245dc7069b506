#pragma once

#include "plugin/output/checkpoint_file.h"
#include "plugin/workflow/solution_set.h"

namespace dealpinn
{
/// What the stages of a run pass to each other, and may all read.
struct SharedData
{
  std::shared_ptr<const Mesh> mesh;   ///< as given, since a refined one would reveal the reference; null without need
  Measurements measurements;          ///< those of a file from the preparation on, and virtual ones once they are read
  bool has_real_measurements = false; ///< `measurements` are those of a file, and stay so
  std::vector<std::string> input_log; ///< lines from the preparation, when the log does not exist yet
};

/// The state of one run. Stages reach it only through a RunContext.
struct RunState
{
  const RunPlan &plan;
  const Communicator &communicator;
  std::filesystem::path output_directory;
  TypeStore &cache;
  CheckpointFile checkpoints;
  SharedData data{};
  std::optional<SolutionSet> solutions{}; ///< with a mesh
  std::optional<RunFiles> files{};        ///< once all input is validated
  Json results = Json::object();          ///< of the stages
};

/// The view that one stage has of a run.
class RunContext
{
public:
  RunContext(RunState &state_, const bool reads_truth_)
      : plan(state_.plan), ranks(state_.communicator.ranks), output_directory(state_.output_directory),
        data(state_.data), cache(state_.cache), state(state_), reads_truth(reads_truth_)
  {
  }

  /// The files and the checkpoints are not available during the preparation.
  RunFiles &get_files() const { return state.files.value(); }

  /// See CheckpointFile::protect. The stage must have announced `checkpoint_name`.
  void run_training(const std::string &name, const std::function<void(const Checkpointing &)> &train) const
  {
    state.checkpoints.protect(name, get_files(), train);
  }

  /// Sets a top-level key of results.json.
  void set_results(const std::string &key, Json value) const { state.results[key] = std::move(value); }

  /// Compares a solution with the truth, and writes its files.
  const PublishedSolution &publish_solution(const Publication &publication) const
  {
    return state.solutions.value().publish_solution(publication, get_files());
  }

  bool has_truth() const { return state.solutions && state.solutions->truth; }

  /// Throws std::logic_error unless the stage has the trait `reads_truth`.
  const SolutionSet &get_solutions() const
  {
    if (!reads_truth)
      throw std::logic_error("A stage without the trait reads_truth has requested the truth.");
    return state.solutions.value();
  }

  const RunPlan &plan;
  const Ranks &ranks;
  const std::filesystem::path &output_directory;
  SharedData &data;
  TypeStore &cache; ///< lasts until a run of the same study has another RunPlan::problem_text

private:
  RunState &state;
  bool reads_truth;
};
} // namespace dealpinn
