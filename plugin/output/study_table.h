#pragma once

#include "plugin/output/text_table.h"
#include "plugin/parameters/run_plan.h"

namespace dealpinn
{
/// A run of a study that succeeded.
struct RunResults
{
  unsigned seed;
  std::filesystem::path directory;
  Json results;
};

struct CaseResults
{
  std::vector<std::string> values; ///< of each variation
  std::vector<RunResults> runs;

  std::string label() const;

  /// The run with the lowest loss. There must be one.
  const RunResults &best() const;
};

struct StudyResults
{
  std::vector<Variation> variations;
  std::vector<CaseResults> cases;
  TextTable failures{"Failed runs", {{"run", "failure"}}}; ///< with a row for each
};

/// One row for each case and each number of results.json: its mean, its deviation, and its value in the best run.
void write_study_csv(std::ostream &out, const StudyResults &study);

/// One row for each case, with the main numbers.
TextTable summarise_study(const StudyResults &study);
} // namespace dealpinn
