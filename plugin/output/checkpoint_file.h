#pragma once

#include "pinn/training/checkpoint.h"
#include "plugin/output/run_files.h"

namespace dealpinn
{
inline constexpr const char *checkpoint_name = "checkpoint.cbor";

/// The states of a run's trainings, in one file of its output directory. A checkpoint that the run does not resume is
/// renamed to checkpoint.N.cbor, where a later --resume still finds it. All ranks have one, and call it together.
class CheckpointFile
{
public:
  /// If the plan says to resume, this reads the most advanced checkpoint of the same parameters and data. Throws
  /// InputError if there is none, but checkpoint.cbor exists.
  CheckpointFile(const RunPlan &plan, std::filesystem::path output_directory, const Communicator &communicator);

  /// Calls `train(checkpointing)`. Meanwhile its state is saved periodically, and on a signal, which then throws.
  void protect(const std::string &training, RunFiles &files, const std::function<void(const Checkpointing &)> &train);

  /// Removes this run's checkpoint, once its results are written.
  void remove_file(RunFiles &files) const;

private:
  /// Frees the name checkpoint.cbor, and gives it to the resumed checkpoint.
  void claim_file(RunFiles &files) const;

  const Communicator &communicator;
  std::filesystem::path output_directory;
  double interval_seconds;
  nlohmann::json content;
  std::string resumed_name; ///< empty for a new start
  bool owns_file = false;
};
} // namespace dealpinn
