#include "dealpinn/run.h"

#include "plugin/workflow/study.h"

namespace dealpinn
{
bool run_parameter_file(const std::filesystem::path &file,
                        const std::vector<std::string> &changes,
                        const std::filesystem::path &directory)
{
  const Communicator communicator;
  return run_all(read_run_plan(file, changes), directory, communicator);
}
} // namespace dealpinn
