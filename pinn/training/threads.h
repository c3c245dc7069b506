#pragma once

namespace dealpinn
{
inline constexpr int max_thread_count = 1024;

/// Sets the size of the one thread pool, that of OpenMP and LibTorch, and limits the BLAS to one thread.
void set_thread_count(unsigned n_threads);

/// The number of cores on which this process may run.
unsigned available_cores();

/// OMP_NUM_THREADS if it is set. Otherwise the CPUs of the machine or its cgroup quota, divided among `rank_count`
/// processes, and at most `available_cores()`.
unsigned get_default_thread_count(unsigned rank_count = 1);
} // namespace dealpinn
