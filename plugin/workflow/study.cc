#include "plugin/workflow/study.h"

#include "fe_reference/base/text.h"
#include "plugin/interruption.h"
#include "plugin/output/output_directory.h"
#include "plugin/output/study_table.h"
#include "plugin/parameters/checks.h"
#include "plugin/report/study_report.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <iostream>
#include <set>
#include <sstream>

namespace dealpinn
{
namespace
{
constexpr double max_runs = 10000;

/// All combinations of the variations' values, the last one running fastest.
std::vector<std::vector<std::string>> list_combinations(const std::vector<Variation> &variations)
{
  std::vector<std::vector<std::string>> points{{}};
  for (const Variation &variation : variations)
  {
    std::vector<std::vector<std::string>> longer;
    for (const std::vector<std::string> &point : points)
      for (const std::string &value : variation.values)
        longer.emplace_back(point).push_back(value);
    points = std::move(longer);
  }
  return points;
}

/// A name from the values, so that a run keeps its directory when the grid grows.
std::string make_directory_name(const std::vector<std::string> &values, const unsigned seed)
{
  std::string name;
  for (const std::string &value : values)
    name += canonical(value).substr(0, 40) + "_";
  std::replace_if(name.begin(), name.end(), !(boost::is_alnum() || boost::is_any_of("._+-")), '-');
  return fmt::format("run_{}seed{}", name.substr(0, 200), seed);
}

std::string read_text(const std::filesystem::path &file)
{
  std::ostringstream content;
  content << std::ifstream(file).rdbuf();
  return content.str();
}

/// The results in a directory, or an empty object.
Json read_results(const std::filesystem::path &directory)
{
  Json results = Json::parse(read_text(directory / "results.json"), nullptr, false);
  return results.is_object() ? results : Json::object();
}

bool has_failure_kind(const Json &results, const Failure::Kind kind)
{
  const Failure unstated{Failure::Kind::solve, ""}; // the only kind before results.json had the key
  return results.value("failure_kind", unstated.get_kind_name()) == Failure{kind, ""}.get_kind_name();
}

/// A network that the verdict refuses still has its figures, and a study may be about just that.
bool has_figures(const Json &results)
{
  return results.value("status", "") == "done" || has_failure_kind(results, Failure::Kind::report) ||
         (results.contains(Json::json_pointer("/pinn/verdict")) && has_failure_kind(results, Failure::Kind::solve));
}

/// The results in the directory of `run` if they are of its input, and else an empty object.
Json read_current_results(const StudyRun &run, const std::filesystem::path &study_directory)
{
  Json results = read_results(study_directory / run.name);
  const bool is_current = results.value("version", "") == DEALPINN_VERSION &&
                          read_text(study_directory / run.name / "parameters.prm") == run.plan.as_text &&
                          results.value("data", std::vector<std::string>()) == checksums_of(run.plan.data_files);
  return is_current ? results : Json::object();
}

/// The runs in an order that keeps those of one problem together, so that each reference is solved once.
std::vector<const StudyRun *> sort_by_problem(const std::vector<StudyCase> &cases)
{
  std::vector<const StudyRun *> runs;
  for (const StudyCase &entry : cases)
    for (const StudyRun &run : entry.runs)
      runs.push_back(&run);
  std::stable_sort(runs.begin(), runs.end(),
                   [](const StudyRun *a, const StudyRun *b) { return a->plan.problem_text < b->plan.problem_text; });
  return runs;
}

/// Those without complete results of the same input. All ranks call this together.
std::vector<const StudyRun *> find_pending_runs(const std::vector<StudyCase> &cases,
                                                const std::filesystem::path &study_directory,
                                                const Communicator &communicator)
{
  const std::vector<const StudyRun *> runs = sort_by_problem(cases);
  std::vector<double> is_finished(runs.size());
  run_on_first_rank(communicator,
                    [&]
                    {
                      for (std::size_t i = 0; i < runs.size(); ++i)
                        if (const Json results = read_current_results(*runs[i], study_directory);
                            has_figures(results) && !has_failure_kind(results, Failure::Kind::report))
                        {
                          is_finished[i] = 1;
                          std::cout << runs[i]->name << " has finished before" << std::endl;
                        }
                    });
  communicator.ranks.sum(is_finished.data(), is_finished.size());
  std::vector<const StudyRun *> pending;
  for (std::size_t i = 0; i < runs.size(); ++i)
    if (is_finished[i] == 0)
      pending.push_back(runs[i]);
  return pending;
}

/// Returns the message of the run's exception, if it throws one. Only an interruption is rethrown.
std::string attempt_run(const RunPlan &plan,
                        const std::filesystem::path &output_directory,
                        const Communicator &communicator,
                        RunCache &cache)
{
  const std::optional<Failure> failure =
      catch_collective_failure(communicator, [&] { run_stages(plan, output_directory, communicator, cache); });
  if (failure && failure->kind == Failure::Kind::interruption)
    failure->throw_exception();
  if (!failure)
    return "";
  if (communicator.ranks.index == 0)
    std::cerr << fmt::format("{} has failed: {}\n", output_directory.filename().string(), failure->message);
  // Bad input has touched no file. As in a single run, it replaces no earlier results.
  if (failure->kind == Failure::Kind::input &&
      communicator.broadcast_text(read_text(output_directory / "results.json")).empty())
    catch_collective_failure(communicator,
                             [&] { record_failed_start(plan, output_directory, communicator, *failure); });
  return failure->message;
}

/// The messages of the runs that have thrown, by the runs' names.
using RunErrors = std::map<std::string, std::string>;

/// Runs need no messages between them, so each gets as few ranks as keep all busy.
RunErrors run_in_teams(const std::vector<const StudyRun *> &runs,
                       const std::filesystem::path &study_directory,
                       const Communicator &communicator)
{
  const auto n_teams = static_cast<unsigned>(std::clamp<std::size_t>(runs.size(), 1, communicator.ranks.count));
  std::vector<std::string> messages(runs.size());
  {
    const Communicator team(communicator, n_teams);
    RunCache cache;
    for (std::size_t i = team.team_index; i < runs.size(); i += n_teams)
    {
      if (is_interruption_pending(team)) // a signal after the last training step of the previous run
        Failure{Failure::Kind::interruption, "The study was interrupted. Run the same command with --resume to go on."}
            .throw_exception();
      if (team.ranks.index == 0)
        std::cout << fmt::format("\nRun {} of {}: {}", i + 1, runs.size(), runs[i]->name) << std::endl;
      RunPlan plan = runs[i]->plan;
      plan.is_quiet = n_teams > 1;
      messages[i] = attempt_run(plan, study_directory / runs[i]->name, team, cache);
    }
  }
  const InterruptionDeferral deferral; // if a waiting team exited, the launcher would kill the others before they save
  RunErrors errors;
  for (std::size_t i = 0; i < runs.size(); ++i) // the first rank of a team has the team's index
    if (const std::string message = communicator.broadcast_text(messages[i], i % n_teams); !message.empty())
      errors[runs[i]->name] = message;
  return errors;
}

StudyResults collect_results(const RunPlan &plan,
                             const std::vector<StudyCase> &cases,
                             const RunErrors &errors,
                             const std::filesystem::path &study_directory)
{
  StudyResults study{plan.study.variations, {}};
  for (const StudyCase &entry : cases)
  {
    CaseResults &collected = study.cases.emplace_back(CaseResults{entry.values, {}});
    for (const StudyRun &run : entry.runs)
    {
      // A run that has thrown may have left the results of an earlier input.
      const auto error = errors.find(run.name);
      const Json results =
          error != errors.end() ? read_current_results(run, study_directory) : read_results(study_directory / run.name);
      if (has_figures(results))
        collected.runs.push_back({run.plan.seed, study_directory / run.name, results});
      if (error != errors.end() || results.value("status", "") != "done")
        study.failures.rows.push_back(
            {run.name, error != errors.end() ? error->second : results.value("failure", "It has no results.json.")});
    }
  }
  return study;
}

/// The input of a study without its own entries, whose size grows with the run count.
Input remove_study_entries(Input input)
{
  const auto is_study_entry = [](const Assignment &assignment)
  { return boost::starts_with(canonical(assignment.path), "study/"); };
  input.assignments.erase(std::remove_if(input.assignments.begin(), input.assignments.end(), is_study_entry),
                          input.assignments.end());
  return input;
}

/// What `read_run_plan` gives with a last assignment to Random seed, on which no other entry depends.
RunPlan copy_with_seed(RunPlan plan, const unsigned seed)
{
  plan.seed = seed;
  plan.input.set(fmt::format("Random seed={}", seed));
  std::string &text = plan.as_text;
  const std::size_t value_start = text.find("= ", text.find("\nset Random seed")) + 2;
  text.replace(value_start, text.find('\n', value_start) - value_start, std::to_string(seed));
  return plan;
}
} // namespace

std::vector<StudyCase> plan_study(const RunPlan &plan)
{
  const std::vector<Variation> &variations = plan.study.variations;
  const std::vector<unsigned> seeds = plan.study.seeds.empty() ? std::vector{plan.seed} : plan.study.seeds;
  auto n_runs = static_cast<double>(seeds.size());
  for (const Variation &variation : variations)
  {
    n_runs *= static_cast<double>(variation.values.size());
    if (boost::starts_with(canonical(variation.path), "study") || canonical(variation.path) == "random seed")
      throw_entry_error(plan.input, {"Study/Vary"},
                        fmt::format("a study can't vary '{}'. Its seeds go in Study/Seeds.", variation.path));
  }
  if (n_runs > max_runs)
    throw_entry_error(plan.input, {"Study/Vary"},
                      fmt::format("the study has {} runs, but the limit is {}.", n_runs, max_runs));

  std::vector<StudyCase> cases;
  std::set<std::string> names;
  const Input common_input = remove_study_entries(plan.input);
  const Assignment *source = plan.input.find("Study/Vary");
  for (const std::vector<std::string> &values : list_combinations(variations))
  {
    Input input = common_input;
    for (std::size_t i = 0; i < values.size(); ++i)
    {
      input.set(variations[i].path + "=" + values[i], source->origin);
      input.assignments.back().directory = variations[i].directory;
    }
    RunPlan case_plan = read_run_plan(input);
    case_plan.resumes = plan.resumes;
    check_data_files(case_plan);
    StudyCase &entry = cases.emplace_back(StudyCase{values, {}});
    entry.runs.reserve(seeds.size());
    for (const unsigned seed : seeds)
    {
      std::string name = make_directory_name(values, seed);
      if (names.count(name) != 0)
        name += fmt::format("_{}", names.size());
      names.insert(name);
      entry.runs.push_back({name, copy_with_seed(case_plan, seed)});
    }
  }
  return cases;
}

bool run_study(const RunPlan &plan,
               const std::vector<StudyCase> &cases,
               const std::filesystem::path &path,
               const Communicator &communicator)
{
  std::optional<OutputDirectory> directory;
  run_on_first_rank(communicator,
                    [&]
                    {
                      directory.emplace(path, std::vector<std::string>{"parameters.prm", "study.csv", "report.html"},
                                        plan.list_input_files());
                    });
  const RunErrors errors = run_in_teams(find_pending_runs(cases, path, communicator), path, communicator);
  double failure_count = 0;
  communicator.ranks.sum(&failure_count, 1); // all teams have written their files
  run_on_first_rank(
      communicator,
      [&]
      {
        const StudyResults results = collect_results(plan, cases, errors, path);
        failure_count = static_cast<double>(results.failures.rows.size() - 1);
        directory->write("parameters.prm", [&](std::ostream &out) { out << plan.as_text; });
        directory->write("study.csv", [&](std::ostream &out) { write_study_csv(out, results); });
        std::cout << summarise_study(results).as_text() << std::endl;
        if (failure_count > 0)
          std::cout << fmt::format("Failed runs: {}. report.html lists them.", failure_count) << std::endl;
        directory->write("report.html", [&](std::ostream &out) { write_study_report(out, plan, results); });
      });
  communicator.ranks.sum(&failure_count, 1);
  return failure_count == 0;
}

bool run_all(const RunPlan &plan, const std::filesystem::path &directory, const Communicator &communicator)
{
  const SignalHandlers signal_handlers(communicator);
  if (plan.study.is_enabled())
    return run_study(plan, plan_study(plan), directory, communicator);
  RunCache cache;
  return run_stages(plan, directory, communicator, cache);
}
} // namespace dealpinn
