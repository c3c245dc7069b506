#include "plugin/output/checkpoint_file.h"

#include "fe_reference/base/stopwatch.h"
#include "fe_reference/base/text.h"
#include "plugin/runtime.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <set>
#include <utility>

namespace dealpinn
{
namespace
{
constexpr int format_version = 1;

/// The `set` lines of a printed parameter file, by the subsections and the name of their entry.
std::map<std::vector<std::string>, std::string> parse_entries(const std::string &text)
{
  std::map<std::vector<std::string>, std::string> entries;
  std::vector<std::string> path;
  for (const std::string &line : split_list(text, '\n'))
    if (boost::starts_with(line, "subsection "))
      path.push_back(line);
    else if (line == "end" && !path.empty())
      path.pop_back();
    else if (!line.empty())
    {
      path.push_back(line.substr(0, line.find('=')));
      entries[path] = line;
      path.pop_back();
    }
  return entries;
}

/// A line of `saved` whose entry differs in `current`, or an empty string. Entries of later releases do not count.
std::string find_changed_entry(const std::string &saved, const std::string &current)
{
  auto current_entries = parse_entries(current);
  for (const auto &[path, line] : parse_entries(saved))
    if (current_entries[path] != line)
      return line;
  return "";
}

/// Why a run whose own checkpoint starts as `expected` can't resume `saved`. Empty if it can.
std::string find_mismatch(const nlohmann::json &saved, const nlohmann::json &expected)
{
  if (!saved.is_object() || !saved.contains("trainings"))
    return "this is not a whole checkpoint";
  if (saved.value("format", 0) != format_version)
    return "this checkpoint is of a later release";
  if (const std::string line = find_changed_entry(saved.value("parameters", "?"), expected.at("parameters"));
      !line.empty())
    return fmt::format("this checkpoint is of another problem, which had '{}'", line);
  // The order of the data files depends on the release.
  const nlohmann::json checksums = saved.value("data", nlohmann::json());
  if (!std::is_permutation(checksums.begin(), checksums.end(), expected.at("data").begin(), expected.at("data").end()))
    return "a mesh or a data file has changed since this checkpoint";
  return "";
}

/// A measure of progress by which checkpoints of one run are ordered: the trainings, the retries, then the steps.
std::array<std::size_t, 3> get_progress(const nlohmann::json &trainings)
{
  std::array<std::size_t, 3> progress{trainings.size(), 0, 0};
  for (const nlohmann::json &state : trainings)
  {
    progress[1] += state.value("retry", 0U);
    progress[2] += state.value("step", 0U);
  }
  return progress;
}

/// The names checkpoint.cbor and checkpoint.N.cbor that exist in `directory`.
std::set<std::string> list_checkpoints(const std::filesystem::path &directory)
{
  std::set<std::string> names;
  std::error_code missing;
  for (const std::filesystem::path &file : std::filesystem::directory_iterator(directory, missing))
    if (const std::string name = file.filename();
        boost::starts_with(name, "checkpoint.") && file.extension() == ".cbor" && is_regular_file(file))
      names.insert(name);
  return names;
}

/// Decides after each step whether to save.
class SaveSchedule
{
public:
  explicit SaveSchedule(const double interval_seconds_) : interval_seconds(interval_seconds_) {}

  /// mpirun sends SIGKILL one second after SIGTERM. If a step and a save may not fit into that, the state is saved in
  /// advance, as often as costs a tenth of the time.
  bool is_save_due()
  {
    const double step_seconds = std::exchange(since_step, {}).seconds();
    const bool may_miss_signal = has_kill_timeout && step_seconds + save_seconds > 0.5;
    return since_save.seconds() >= std::min(interval_seconds, may_miss_signal ? 10 * save_seconds : HUGE_VAL);
  }

  void record_save()
  {
    save_seconds = since_step.seconds();
    since_step = since_save = {};
  }

private:
  double interval_seconds;
  bool has_kill_timeout = is_started_by_mpirun();
  double save_seconds = 0;
  Stopwatch since_step;
  Stopwatch since_save;
};
} // namespace

CheckpointFile::CheckpointFile(const RunPlan &plan,
                               std::filesystem::path output_directory_,
                               const Communicator &communicator_)
    : communicator(communicator_), output_directory(std::move(output_directory_)),
      interval_seconds(plan.checkpoint_interval), content{{"format", format_version},
                                                          {"parameters", plan.as_text},
                                                          {"data", checksums_of(plan.data_files)}}
{
  if (!plan.resumes)
    return;
  std::string refusal;
  for (const std::string &name : list_checkpoints(output_directory))
  {
    nlohmann::json saved =
        nlohmann::json::from_cbor(std::ifstream(output_directory / name, std::ios::binary), true, false);
    const std::string mismatch = find_mismatch(saved, content);
    if (name == checkpoint_name)
      refusal = mismatch;
    if (mismatch.empty() && get_progress(saved["trainings"]) >= get_progress(content["trainings"]))
    {
      content["trainings"] = std::move(saved["trainings"]);
      resumed_name = name;
    }
  }
  if (resumed_name.empty() && !refusal.empty())
    throw InputError(fmt::format("{}: {}. Run without --resume to start anew, which keeps this checkpoint.",
                                 (output_directory / checkpoint_name).string(), refusal));
}

void CheckpointFile::claim_file(RunFiles &files) const
{
  if (resumed_name == checkpoint_name)
    return;
  if (std::filesystem::exists(output_directory / checkpoint_name))
  {
    std::string backup_name = checkpoint_name;
    for (unsigned number = 1; std::filesystem::exists(output_directory / backup_name); ++number)
      backup_name = fmt::format("checkpoint.{}.cbor", number);
    files.get_directory().rename(checkpoint_name, backup_name);
    files.log.line(fmt::format("The checkpoint of an earlier run is kept as {}. That run's command with --resume "
                               "continues from it.",
                               backup_name));
  }
  if (!resumed_name.empty())
    files.get_directory().rename(resumed_name, checkpoint_name);
}

void CheckpointFile::protect(const std::string &training,
                             RunFiles &files,
                             const std::function<void(const Checkpointing &)> &train)
{
  if (!std::exchange(owns_file, true))
    run_on_first_rank(communicator, [&] { claim_file(files); });
  const Ranks &ranks = communicator.ranks;
  SaveSchedule schedule(interval_seconds);
  Checkpointing checkpointing;
  checkpointing.restore = [&](const Checkpointing::Exchange &exchange)
  {
    if (!content["trainings"].contains(training))
      return;

    Checkpoint checkpoint(content["trainings"][training], true);
    exchange(checkpoint);
  };
  checkpointing.offer = [&](const Checkpointing::Exchange &exchange)
  {
    const bool is_interrupted = is_interruption_pending(communicator);
    double due_count = ranks.index == 0 && schedule.is_save_due() ? 1 : 0;
    ranks.sum(&due_count, 1);
    if (!is_interrupted && due_count == 0)
      return;
    files.write(checkpoint_name,
                [&](std::ostream &out)
                {
                  Checkpoint checkpoint(content["trainings"][training], false);
                  exchange(checkpoint);
                  nlohmann::json::to_cbor(content, out);
                });
    schedule.record_save();
    if (is_interrupted)
      Failure{Failure::Kind::interruption,
              "The training was interrupted and is saved. Run the same command with --resume to go on."}
          .throw_exception();
  };
  if (content["trainings"].contains(training))
    files.log.line("Resuming from the checkpoint");
  const InterruptionDeferral deferral;
  train(checkpointing);
}

void CheckpointFile::remove_file(RunFiles &files) const
{
  if (owns_file)
    run_on_first_rank(communicator, [&] { files.get_directory().remove(checkpoint_name); });
}
} // namespace dealpinn
