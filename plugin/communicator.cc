#include "plugin/communicator.h"

#include "fe_reference/base/stopwatch.h"
#include "fe_reference/geometry/ranks_of.h"

#include <thread>

namespace dealpinn
{
namespace
{
/// A failed rank waits this long for the others, which reach the same error at slightly different times.
constexpr double failure_timeout_seconds = 5;
/// Each rank waits this much longer than the previous one, so that only the first failed rank prints its message.
constexpr double timeout_increment_seconds = 0.05;

MPI_Comm duplicate_communicator(MPI_Comm communicator)
{
  if (!dealii::Utilities::MPI::job_supports_mpi())
    throw std::logic_error("MPI is not initialised. Construct a dealpinn::Runtime first.");
  return dealii::Utilities::MPI::duplicate_communicator(communicator);
}

MPI_Comm split_communicator(MPI_Comm parent, const unsigned team_index)
{
  MPI_Comm team = MPI_COMM_NULL;
  MPI_Comm_split(parent, static_cast<int>(team_index), 0, &team);
  return team;
}
} // namespace

Communicator::Communicator()
    : team_index(0), ranks(ranks_of(duplicate_communicator(MPI_COMM_WORLD))),
      failure_handle(MPI_Comm_c2f(duplicate_communicator(MPI_COMM_WORLD)))
{
}

Communicator::Communicator(const Communicator &parent, const unsigned team_count)
    : team_index(parent.ranks.index % team_count),
      ranks(ranks_of(split_communicator(get_communicator(parent.ranks), team_index))),
      failure_handle(MPI_Comm_c2f(duplicate_communicator(get_communicator(ranks))))
{
}

Communicator::~Communicator()
{
  for (const int handle : {failure_handle, ranks.communicator_handle})
  {
    MPI_Comm communicator = MPI_Comm_f2c(handle);
    MPI_Comm_free(&communicator);
  }
}

std::string Communicator::broadcast_text(std::string text, const unsigned root) const
{
  auto size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, static_cast<int>(root), get_communicator(ranks));
  text.resize(size);
  MPI_Bcast(text.data(), size, MPI_CHAR, static_cast<int>(root), get_communicator(ranks));
  return text;
}

bool Communicator::wait_for_all_ranks_to_fail() const
{
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_Comm_f2c(failure_handle), &barrier);
  const double timeout_seconds = failure_timeout_seconds + timeout_increment_seconds * ranks.index;
  for (const Stopwatch stopwatch; stopwatch.seconds() < timeout_seconds;)
  {
    int is_complete = 0;
    MPI_Test(&barrier, &is_complete, MPI_STATUS_IGNORE);
    if (is_complete != 0)
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

void abort_other_ranks(const int exit_status)
{
  if (dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) > 1)
    MPI_Abort(MPI_COMM_WORLD, exit_status);
}
} // namespace dealpinn
