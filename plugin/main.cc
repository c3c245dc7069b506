#include "fe_reference/base/errors.h"
#include "pinn/training/threads.h"
#include "plugin/failure.h"
#include "plugin/parameters/checks.h"
#include "plugin/prediction.h"
#include "plugin/runtime.h"
#include "plugin/workflow/study.h"

#include <boost/program_options.hpp>

#include <iostream>

namespace dealpinn
{
namespace
{
namespace options = boost::program_options;

struct CommandLine
{
  std::vector<std::string> words;
  std::vector<std::string> assignments;
  std::string output;
  int n_threads = 0;
  std::string parameter_format;
  bool validate = false;
  bool resume = false;
  bool allow_refused = false;
  bool help = false;
  bool version = false;

  options::options_description describe()
  {
    options::options_description all(
        "Usage: dealpinn FILE.prm [options]\n"
        "       dealpinn predict MODEL INPUT.csv [--output FILE.csv] [--allow-refused]\n"
        "Exit status: 0 done, 1 a solve or a training did not succeed, 2 bad input.\n\nOptions",
        110);
    auto add = all.add_options();
    add("set", options::value(&assignments)->value_name("\"Section/Entry=value\""),
        "override an entry; may be repeated");
    add("output", options::value(&output)->value_name("DIR"), "the output directory (default: output/FILE)");
    add("validate", options::bool_switch(&validate), "check the input, and stop");
    add("resume", options::bool_switch(&resume), "go on from the checkpoint in the output directory, if there is one");
    add("allow-refused", options::bool_switch(&allow_refused), "predict with a model that its verdict refuses");
    add("threads", options::value(&n_threads)->value_name("N"),
        "for each rank (default: OMP_NUM_THREADS, or all CPUs)");
    add("print-parameters", options::value(&parameter_format)->implicit_value("prm")->value_name("markdown"),
        "print every entry with its default");
    add("version", options::bool_switch(&version), "print the version");
    add("help,h", options::bool_switch(&help), "print this");
    return all;
  }

  CommandLine(const int n_arguments, char *const *arguments)
  {
    options::options_description known = describe();
    known.add_options()("word", options::value(&words));
    options::variables_map values;
    options::store(options::command_line_parser(n_arguments, arguments)
                       .options(known)
                       .positional(options::positional_options_description().add("word", -1))
                       .run(),
                   values);
    options::notify(values);
    if (values.count("threads") != 0 && (n_threads < 1 || n_threads > max_thread_count))
      throw options::error("--threads must be from 1 to " + std::to_string(max_thread_count));
    if (!parameter_format.empty() && parameter_format != "prm" && parameter_format != "markdown")
      throw options::error("--print-parameters knows the formats prm and markdown");
  }
};

/// The communicator must end before the runtime.
struct Job
{
  explicit Job(const unsigned thread_count) : runtime(thread_count) {}

  Runtime runtime;
  Communicator communicator;
};

void validate_plan(const RunPlan &plan, const Communicator &communicator)
{
  if (plan.study.is_enabled())
    plan_study(plan);
  else
    check_data_files(plan);
  check_on_coarse_mesh(plan, communicator.ranks);
}

int run_parameter_file(const CommandLine &line, const Communicator &communicator)
{
  RunPlan plan = read_run_plan(line.words[0], line.assignments);
  if (line.validate)
  {
    validate_plan(plan, communicator);
    if (communicator.ranks.index == 0)
      std::cout << line.words[0] << " is valid.\n";
    return 0;
  }
  plan.resumes = line.resume;
  const std::filesystem::path directory =
      line.output.empty() ? "output" / plan.input.files.front().stem() : std::filesystem::path(line.output);
  return run_all(plan, directory, communicator) ? 0 : exit_failed;
}

int dispatch(CommandLine line, std::optional<Job> &job)
{
  const bool predicts = !line.words.empty() && line.words[0] == "predict";
  if (line.help)
    std::cout << line.describe();
  else if (line.version)
    std::cout << "dealpinn " DEALPINN_VERSION "\n";
  else if (!line.parameter_format.empty())
    std::cout << describe_parameters(line.parameter_format == "markdown");
  else if (line.words.size() != (predicts ? 3 : 1))
    throw options::error(predicts ? "predict needs a model and a CSV file of points or plates"
                                  : "give one parameter file");
  else if (predicts && (line.validate || line.resume || !line.assignments.empty()))
    throw options::error("predict takes no --validate, --resume or --set");
  else if (!predicts && line.allow_refused)
    throw options::error("--allow-refused is an option of predict");
  else if (predicts)
  {
    set_thread_count(line.n_threads > 0 ? line.n_threads : get_default_thread_count());
    predict_file(line.words[1], line.words[2], line.output.empty() ? std::nullopt : std::optional(line.output),
                 line.allow_refused);
  }
  else
    return run_parameter_file(line, job.emplace(line.n_threads).communicator);
  return 0;
}
} // namespace
} // namespace dealpinn

int main(int n_arguments, char **arguments)
{
  using namespace dealpinn;
  std::optional<Job> job;
  int exit_status = 0;
  const std::optional<Failure> failure = catch_failure(
      [&]
      {
        try
        {
          exit_status = dispatch(CommandLine(n_arguments, arguments), job);
        }
        catch (const options::error &error)
        {
          throw InputError(std::string("dealpinn: ") + error.what() + ". See dealpinn --help.");
        }
      });
  if (!failure)
    return exit_status;
  if (job)
    report_failure(job->communicator, failure->format_message(), failure->get_exit_status());
  else
    std::cerr << failure->format_message() << std::endl;
  return failure->get_exit_status();
}
