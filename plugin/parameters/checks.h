#pragma once

#include "fe_reference/base/entry_errors.h"
#include "fe_reference/base/ranks.h"
#include "plugin/parameters/run_plan.h"

// All functions throw InputError.
namespace dealpinn
{
/// Checks that the entries, each of them allowed, are consistent, and that the run fits in memory.
void check_consistency(const RunPlan &plan);

/// Reads the files that a run reads only once it has begun.
void check_data_files(const RunPlan &plan);

/// The checks of the equation that need a mesh. Only a failure on the coarse mesh builds the refined one, since the
/// quadrature on coarse cells may be its cause. All `ranks` call this together.
void check_on_coarse_mesh(const RunPlan &plan, const Ranks &ranks);

/// Reports at the first of `paths` that is set if `subject` needs more memory than the machine or its cgroup has.
void require_memory(double bytes,
                    const std::string &subject,
                    const Input &input,
                    const std::vector<std::string> &paths,
                    const std::string &advice = "");

/// Reports at the entry `path` if `file` is set but does not exist.
void require_file(const Input &input, const std::string &path, const std::filesystem::path &file);
} // namespace dealpinn
