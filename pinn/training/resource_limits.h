#pragma once

#include <filesystem>
#include <optional>

namespace dealpinn
{
/// The tightest limits of a process's control group and its ancestors, as containers and batch systems set them.
struct CgroupLimits
{
  std::optional<double> memory_bytes;
  std::optional<double> cpu_count; ///< the CPU quota divided by its period
};

/// Reads cgroup v1 and v2 hierarchies at their standard mount points.
CgroupLimits read_cgroup_limits(const std::filesystem::path &membership_file = "/proc/self/cgroup",
                                const std::filesystem::path &mount_directory = "/sys/fs/cgroup");

/// The physical memory in bytes, or the cgroup's limit if that is lower.
double get_memory_limit();

/// The machine's CPU count, or the cgroup's CPU quota, rounded up, if that is lower.
unsigned get_cpu_limit();
} // namespace dealpinn
