#include "pinn/training/threads.h"

#include "pinn/training/blas.h"
#include "pinn/training/resource_limits.h"

#include <ATen/Parallel.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>

namespace dealpinn
{
void set_thread_count(const unsigned n_threads)
{
  at::set_num_threads(static_cast<int>(n_threads));
  omp_set_num_threads(static_cast<int>(n_threads));
  limit_blas_threads();
}

unsigned available_cores()
{
  return omp_get_num_procs();
}

unsigned get_default_thread_count(const unsigned rank_count)
{
  // omp_get_max_threads() is no substitute, since it returns what any library has set since.
  const char *requested = std::getenv("OMP_NUM_THREADS"); // NOLINT(concurrency-mt-unsafe): no thread changes it
  if (const long count = requested != nullptr ? std::strtol(requested, nullptr, 10) : 0; count > 0)
    return static_cast<unsigned>(std::min<long>(count, max_thread_count));
  return std::clamp(get_cpu_limit() / rank_count, 1U, available_cores());
}
} // namespace dealpinn
