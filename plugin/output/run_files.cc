#include "plugin/output/run_files.h"

#include "plugin/runtime.h"

namespace dealpinn
{
namespace
{
constexpr const char *results_name = "results.json";
constexpr const char *log_name = "log.txt";

std::string format_results(const Json &results)
{
  // A mesh file may have names that are not UTF-8.
  return results.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Writer make_results_writer(const Json &results)
{
  return [text = format_results(results)](std::ostream &out) { out << text; };
}

/// `results` may already have a failed solve, whose message stays.
Json add_failure(Json results, const Failure &failure)
{
  const bool has_solve_failure = results.contains("failure");
  results["status"] = "failed";
  results["failure"] = (has_solve_failure ? results["failure"].get<std::string>() + " " : "") + failure.message;
  if (!has_solve_failure || failure.kind != Failure::Kind::report)
    results["failure_kind"] = failure.get_kind_name();
  return results;
}
} // namespace

RunFiles::RunFiles(const RunPlan &plan,
                   std::filesystem::path output_directory_,
                   std::vector<std::string> names_,
                   const Communicator &communicator_)
    : communicator(communicator_), output_directory(std::move(output_directory_)), names(std::move(names_))
{
  names.insert(names.begin(), {"parameters.prm", log_name, results_name, "report.html"});
  record_exceptions([&] { run_on_first_rank(communicator, [&] { start_files(plan); }); });
  log.line("dealpinn " DEALPINN_VERSION ": output in " + output_directory.string());
  log.line(describe_parallelism(communicator));
  for (const std::string &line : plan.input_log)
    log.line(line);
}

void RunFiles::start_files(const RunPlan &plan)
{
  directory.emplace(output_directory, names, plan.list_input_files());
  data_checksums = checksums_of(plan.data_files);
  directory->write(results_name, make_results_writer({{"status", "running"}}), true);
  set_partial_results(partial_results);
  log_file = &directory->open_stream(log_name, plan.resumes);
  log = Log(log_file, plan.is_quiet);
  directory->write("parameters.prm", [&](std::ostream &out) { out << plan.as_text; });
}

void RunFiles::write(const std::string &name, const Writer &writer)
{
  if (contains(names, name))
    run_on_first_rank(communicator, [&] { directory->write(name, writer); });
}

void RunFiles::write_fields(const std::string &name, const NodalMesh &mesh, const NamedFields &fields)
{
  write(name, [&](std::ostream &out) { write_vtu(out, mesh, fields); });
}

std::optional<Failure> RunFiles::catch_run_failure(const std::function<void()> &action)
{
  // A rank that fails alone can't reach the first one, so it replaces the file itself.
  return catch_collective_failure(communicator, action,
                                  [&](const Failure &failure) {
                                    write_atomically(output_directory / results_name,
                                                     make_results_writer(add_failure(partial_results, failure)));
                                  });
}

void RunFiles::record_failure(const Failure &failure)
{
  if (!interruption_record)
    return;
  if (log_file != nullptr)
    *log_file << "\nFailed: " << failure.message << std::endl;
  if (catch_failure([&]
                    { directory->write(results_name, make_results_writer(add_failure(partial_results, failure))); }))
    // The disk has no space for a new file, but the failure alone fits into the block of the existing one.
    InterruptionRecord(output_directory / results_name, format_results(add_failure(describe_status(""), failure)))
        .write();
  interruption_record.reset();
}

void RunFiles::record_exceptions(const std::function<void()> &action)
{
  if (const std::optional<Failure> failure = catch_run_failure(action))
  {
    record_failure(*failure);
    failure->throw_exception();
  }
}

std::string RunFiles::run_steps(const std::function<void()> &steps)
{
  const std::optional<Failure> failure = catch_run_failure(steps);
  if (failure && failure->kind != Failure::Kind::solve)
  {
    record_failure(*failure);
    failure->throw_exception();
  }
  return failure ? failure->message : "";
}

void RunFiles::set_partial_results(Json results)
{
  partial_results = std::move(results);
  if (!directory)
    return;
  partial_results["data"] = data_checksums;
  interruption_record = std::make_unique<InterruptionRecord>(
      output_directory / results_name,
      format_results(add_failure(partial_results, {Failure::Kind::interruption, interruption_message})));
}

void RunFiles::finish(Json results, const Writer &report)
{
  if (results.contains("failure"))
    log.line("\nFailed: " + results["failure"].get<std::string>());
  set_partial_results(std::move(results));
  const auto write_last_files = [&]
  {
    log_file->check_written(output_directory / log_name);
    if (const std::optional<Failure> failure = catch_failure([&] { directory->write("report.html", report); }))
      Failure{Failure::Kind::report, failure->message}.throw_exception();
    directory->write(results_name, make_results_writer(partial_results));
    interruption_record.reset();
  };
  record_exceptions([&] { run_on_first_rank(communicator, write_last_files); });
}
} // namespace dealpinn
