#include "plugin/runtime.h"

#include "fe_reference/geometry/ranks_of.h"
#include "pinn/training/resource_limits.h"
#include "pinn/training/threads.h"
#include "plugin/communicator.h"

#include <fmt/format.h>
#include <omp.h>

#include <csignal>

namespace dealpinn
{
namespace
{
unsigned machine_count = 1;
unsigned ranks_per_machine = 1;

// NOLINTBEGIN(concurrency-mt-unsafe): MPI has not started its threads yet
/// Shortens the start of Open MPI in a process that no launcher has started. The user's values are kept.
void configure_singleton()
{
  if (std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr || is_started_by_mpirun())
    return;
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0); // a daemon takes a second to start, and needs ssh
  setenv("OMPI_MCA_pml", "ob1", 0);                  // probing the network adapters takes 0.2 s
}
// NOLINTEND(concurrency-mt-unsafe)
} // namespace

struct Runtime::Mpi
{
  int n_arguments = 0;
  char **arguments = nullptr;
  dealii::Utilities::MPI::MPI_InitFinalize session{n_arguments, arguments, 1};
};

Runtime::Runtime(const unsigned n_threads)
{
  // PETSc's initialisation resets SIGHUP, which would undo nohup.
  struct sigaction hangup_action = {};
  sigaction(SIGHUP, nullptr, &hangup_action);
  if (!dealii::Utilities::MPI::job_supports_mpi())
  {
    configure_singleton();
    mpi = std::make_unique<Mpi>();
  }
  sigaction(SIGHUP, &hangup_action, nullptr);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const Ranks local_ranks = ranks_of(machine);
  MPI_Comm_free(&machine);
  machine_count = dealii::Utilities::MPI::sum(local_ranks.index == 0 ? 1U : 0U, MPI_COMM_WORLD);
  ranks_per_machine = dealii::Utilities::MPI::max(local_ranks.count, MPI_COMM_WORLD);
  set_thread_count(n_threads > 0 ? n_threads : get_default_thread_count(local_ranks.count));
}

Runtime::~Runtime() = default;

unsigned n_machines()
{
  return machine_count;
}

unsigned get_ranks_per_machine()
{
  return ranks_per_machine;
}

bool is_started_by_mpirun()
{
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr; // NOLINT(concurrency-mt-unsafe): no thread changes it
}

std::string describe_parallelism(const Communicator &communicator)
{
  std::string counts =
      fmt::format("Ranks: {}. Threads for each rank: {}.", communicator.ranks.count, omp_get_max_threads());
  if (!is_started_by_mpirun() || available_cores() >= get_cpu_limit() / ranks_per_machine)
    return counts;
  return fmt::format("{} Each rank is bound to {} of {} CPUs; `mpirun --bind-to none` lets the training use more.",
                     counts, available_cores(), get_cpu_limit());
}
} // namespace dealpinn
