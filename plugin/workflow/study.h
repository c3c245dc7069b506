#pragma once

#include "plugin/workflow/workflow.h"

namespace dealpinn
{
struct StudyRun
{
  std::string name; ///< of its directory
  RunPlan plan;
};

/// One point of a study's grid.
struct StudyCase
{
  std::vector<std::string> values; ///< of each variation
  std::vector<StudyRun> runs;      ///< one for each seed
};

/// Checks every run of a study. Throws InputError.
std::vector<StudyCase> plan_study(const RunPlan &plan);

/// Runs each case with each seed in a subdirectory, but for the runs that have finished there with the same input, and
/// writes the table and the report. A failed run does not end it. Returns whether all succeeded. All ranks call it
/// together.
bool run_study(const RunPlan &plan,
               const std::vector<StudyCase> &cases,
               const std::filesystem::path &path,
               const Communicator &communicator);

/// The study if the plan has one, and else its one run, with SignalHandlers. Returns whether all succeeded.
bool run_all(const RunPlan &plan, const std::filesystem::path &directory, const Communicator &communicator);
} // namespace dealpinn
