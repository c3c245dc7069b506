#pragma once

#include "plugin/workflow/stage.h"

namespace dealpinn
{
/// What a run keeps for a next run of the same problem.
struct RunCache
{
  std::string problem_text;
  std::shared_ptr<const Mesh> mesh;
  TypeStore stage_values;
};

/// Runs the stages of `plan` and writes their files into `output_directory`. Returns whether all solves succeeded.
/// All ranks call it together. Throws InputError. Any other exception is recorded in results.json, and then thrown on
/// all ranks.
bool run_stages(const RunPlan &plan,
                const std::filesystem::path &output_directory,
                const Communicator &communicator,
                RunCache &cache);

/// Writes the files of a run that has failed before its first stage. Throws `failure` unless a solve has failed.
void record_failed_start(const RunPlan &plan,
                         const std::filesystem::path &output_directory,
                         const Communicator &communicator,
                         const Failure &failure);
} // namespace dealpinn
