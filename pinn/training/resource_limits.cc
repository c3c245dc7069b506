#include "pinn/training/resource_limits.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

namespace dealpinn
{
namespace
{
/// The number that starts `file`, divided by the next one if there is one. Empty for no limit: a missing file, "max"
/// or -1.
std::optional<double> read_limit(const std::filesystem::path &file)
{
  std::ifstream in(file);
  double limit = 0;
  double period = 1;
  if (!(in >> limit) || limit <= 0)
    return std::nullopt;
  return in >> period ? limit / period : limit;
}

void tighten_limit(std::optional<double> &limit, const std::optional<double> &candidate)
{
  if (candidate && (!limit || *candidate < *limit))
    limit = candidate;
}

/// `controllers` is a list with commas, and empty for cgroup v2.
void apply_group_limits(CgroupLimits &limits,
                        const std::filesystem::path &mount_directory,
                        const std::string &controllers,
                        const std::filesystem::path &group)
{
  const auto has_controller = [&](const std::string &name)
  { return ("," + controllers + ",").find("," + name + ",") != std::string::npos; };
  if (controllers.empty())
  {
    tighten_limit(limits.memory_bytes, read_limit(mount_directory / group / "memory.max"));
    tighten_limit(limits.cpu_count, read_limit(mount_directory / group / "cpu.max"));
  }
  if (has_controller("memory"))
    tighten_limit(limits.memory_bytes, read_limit(mount_directory / "memory" / group / "memory.limit_in_bytes"));
  if (has_controller("cpu"))
  {
    const std::optional<double> quota = read_limit(mount_directory / "cpu" / group / "cpu.cfs_quota_us");
    const std::optional<double> period = read_limit(mount_directory / "cpu" / group / "cpu.cfs_period_us");
    if (quota && period)
      tighten_limit(limits.cpu_count, *quota / *period);
  }
}
} // namespace

CgroupLimits read_cgroup_limits(const std::filesystem::path &membership_file,
                                const std::filesystem::path &mount_directory)
{
  CgroupLimits limits;
  std::ifstream in(membership_file);
  for (std::string id, controllers, path;
       std::getline(std::getline(std::getline(in, id, ':'), controllers, ':'), path);)
    // A container may mount its own group as the root, so every ancestor is tried, including the empty path.
    for (std::filesystem::path group = std::filesystem::path(path).relative_path();; group = group.parent_path())
    {
      apply_group_limits(limits, mount_directory, controllers, group);
      if (group.empty())
        break;
    }
  return limits;
}

double get_memory_limit()
{
  static const double bytes =
      std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
               read_cgroup_limits().memory_bytes.value_or(HUGE_VAL));
  return bytes;
}

unsigned get_cpu_limit()
{
  const double cpu_count = std::max(1U, std::thread::hardware_concurrency());
  return static_cast<unsigned>(std::ceil(std::min(cpu_count, read_cgroup_limits().cpu_count.value_or(HUGE_VAL))));
}
} // namespace dealpinn
