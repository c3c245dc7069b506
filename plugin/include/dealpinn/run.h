#pragma once

#include "fe_reference/base/errors.h"
#include "plugin/runtime.h"

#include <filesystem>

namespace dealpinn
{
/// Does what the program does with a parameter file, its `--set` values and its `--output`. It needs a Runtime, and all
/// ranks call it together. Returns whether all solves succeeded. Throws InputError, and std::runtime_error if a file
/// can't be written, on all ranks. An error that occurs on only some ranks during a run aborts all. Until it returns,
/// it handles SIGINT and SIGTERM as the program does.
bool run_parameter_file(const std::filesystem::path &file,
                        const std::vector<std::string> &changes,
                        const std::filesystem::path &directory);
} // namespace dealpinn
