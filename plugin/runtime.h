#pragma once

#include <memory>
#include <string>

namespace dealpinn
{
class Communicator;

/// Starts MPI, unless the program has, and sizes all thread pools. One lives for as long as meshes are in use.
class Runtime
{
public:
  /// With `n_threads` = 0 each rank takes OMP_NUM_THREADS, or else the ranks on a machine share its CPUs.
  explicit Runtime(unsigned n_threads = 0);
  ~Runtime();

private:
  struct Mpi;
  std::unique_ptr<Mpi> mpi;
};

/// The number of machines on which the ranks run. It is 1 until there is a Runtime.
unsigned n_machines();

/// The largest number of ranks on one machine. It is 1 until there is a Runtime.
unsigned get_ranks_per_machine();

/// Whether Open MPI's launcher has started this process.
bool is_started_by_mpirun();

/// The counts of ranks and threads, and whether the launcher's binding leaves CPUs idle.
std::string describe_parallelism(const Communicator &communicator);
} // namespace dealpinn
