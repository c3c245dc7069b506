#pragma once

#include "tests/scratch.h"

#include <nlohmann/json.hpp>

namespace dealpinn
{
using nlohmann::json;

/// Starts the program in new processes, as a user does.
class Program : public Scratch
{
public:
  /// The exit status. What it prints goes to the file "printed".
  int shell(const std::string &line) const
  {
    const std::string command = "cd '" + scratch_directory.string() + "' && (" + line + ") > printed 2>&1";
    const int status = std::system(command.c_str()); // NOLINT(concurrency-mt-unsafe): one thread
    return WEXITSTATUS(status);
  }

  int run(const std::string &arguments, const std::string &launcher = "") const
  {
    return shell(launcher + " '" DEALPINN_PROGRAM "' " + arguments);
  }

  std::string file(const std::string &name) const
  {
    return "'" + (source / "parameter_files" / (name + ".prm")).string() + "' ";
  }

  /// A few steps on a coarse mesh. The verdict refuses them, so the exit status is 1.
  std::string get_short_training(const std::string &name = "calender") const
  {
    return file(name) + "--set Geometry/Calender/Cells=40,8 --set Reference/Tolerance= --set 'PINN/Maximum steps=4' "
                        "--set Sensors/Count=200 ";
  }

  /// The same with a verdict that accepts them, for tests that need an accepted model.
  std::string tiny(const std::string &name = "calender") const
  {
    return get_short_training(name) + "--set PINN/Tolerance=1e9 ";
  }

  /// tests/inputs/NAME/case.prm as an argument.
  std::string get_case_file(const std::string &name) const
  {
    return "'" + (source / "tests/inputs" / name / "case.prm").string() + "' ";
  }

  /// Runs tests/inputs/NAME/case.prm on one thread, into the output directory "out". Returns the exit status.
  int run_case(const std::string &name, const std::string &arguments = "") const
  {
    return run(get_case_file(name) + "--threads 1 --output out " + arguments);
  }

  /// A launcher that loads tests/library_mocks.cc with these environment variables.
  static std::string preload_mocks(const std::string &variables)
  {
    return "LD_PRELOAD='" DEALPINN_MOCKS "' " + variables;
  }

  /// The same for a signal at the point that `trigger` names.
  static std::string inject_signal(const int signal_number, const std::string &trigger)
  {
    return preload_mocks("FAULT_SIGNAL=" + std::to_string(signal_number) + " " + trigger);
  }

  /// How often the last command has printed `text`.
  unsigned count_printed(const std::string &text) const
  {
    const std::string printed = read("printed");
    unsigned count = 0;
    for (std::size_t index = printed.find(text); index != std::string::npos; index = printed.find(text, index + 1))
      ++count;
    return count;
  }

  /// The summary of tests/check_vtu.py. Throws if meshio can't read the file, or if a check fails.
  json read_vtu(const std::string &name) const
  {
    if (shell("'" DEALPINN_PYTHON "' '" DEALPINN_SOURCE_DIR "/tests/check_vtu.py' " + name + " > vtu.json") != 0)
      throw std::runtime_error(name + ": " + read("printed"));
    return json::parse(read("vtu.json"));
  }

  /// The number at a JSON pointer of results.json. Throws if it is missing, or null as NaN is.
  double get_result(const std::string &pointer, const std::string &output = "out") const
  {
    return results(output).at(json::json_pointer(pointer)).get<double>();
  }

  json results(const std::string &output) const { return json::parse(read(output + "/results.json")); }

  double error(const std::string &output, const std::string &field) const
  {
    return get_result("/pinn/errors/" + field + "/rms_over_range", output);
  }
};
} // namespace dealpinn
