#pragma once

#include "fe_reference/base/ranks.h"

#include <deal.II/base/mpi.h>

#include <algorithm>
#include <limits>

namespace dealpinn
{
inline Ranks ranks_of(MPI_Comm communicator)
{
  return {dealii::Utilities::MPI::this_mpi_process(communicator), dealii::Utilities::MPI::n_mpi_processes(communicator),
          [communicator](double *values, const std::size_t n_values)
          {
            constexpr std::size_t max_count = std::numeric_limits<int>::max();
            for (std::size_t first = 0; first < n_values; first += max_count)
              MPI_Allreduce(MPI_IN_PLACE, values + first, static_cast<int>(std::min(max_count, n_values - first)),
                            MPI_DOUBLE, MPI_SUM, communicator);
          },
          MPI_Comm_c2f(communicator)};
}

inline MPI_Comm get_communicator(const Ranks &ranks)
{
  return ranks.communicator_handle < 0 ? MPI_COMM_SELF : MPI_Comm_f2c(ranks.communicator_handle);
}
} // namespace dealpinn
