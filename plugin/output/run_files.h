#pragma once

#include "plugin/failure.h"
#include "plugin/interruption.h"
#include "plugin/output/log.h"
#include "plugin/output/output_directory.h"
#include "plugin/output/text_table.h"
#include "plugin/output/vtu.h"
#include "plugin/parameters/run_plan.h"

namespace dealpinn
{
/// The output directory, the log and the status of one run. All ranks call its functions together. The first one
/// writes, and its errors are thrown on all.
class RunFiles
{
public:
  /// Starts the files that every run has. `names` are the others that may be written. Throws InputError.
  RunFiles(const RunPlan &plan,
           std::filesystem::path output_directory,
           std::vector<std::string> names,
           const Communicator &communicator);

  /// Does nothing for a name that was not announced.
  void write(const std::string &name, const Writer &writer);

  /// A VTU file.
  void write_fields(const std::string &name, const NodalMesh &mesh, const NamedFields &fields);

  /// Calls `action`. If it throws, results.json gets the failure, and all ranks throw it or are aborted.
  void record_exceptions(const std::function<void()> &action);

  /// The same, but the message of a SolveError is returned, for `finish`. It is empty after a success.
  std::string run_steps(const std::function<void()> &steps);

  /// Sets the results that results.json gets with a later exception or signal.
  void set_partial_results(Json results);

  /// Logs a failure, and writes the report and the results.
  void finish(Json results, const Writer &report);

  /// On the first rank only.
  OutputDirectory &get_directory() { return directory.value(); }

  Log log{nullptr};

private:
  void start_files(const RunPlan &plan);
  std::optional<Failure> catch_run_failure(const std::function<void()> &action);
  void record_failure(const Failure &failure);

  const Communicator &communicator;
  std::filesystem::path output_directory;
  std::vector<std::string> names;
  std::vector<std::string> data_checksums; ///< when the run began
  Json partial_results = describe_status("");
  std::optional<OutputDirectory> directory;
  OutputFile *log_file = nullptr;
  std::unique_ptr<InterruptionRecord> interruption_record; ///< until results.json has its final status
};
} // namespace dealpinn
