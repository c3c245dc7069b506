#include "pinn/training/blas.h"

#include <omp.h>

// These are null with another BLAS.
extern "C"
{
  [[gnu::weak]] void openblas_set_num_threads(int n_threads);
  [[gnu::weak]] char *openblas_get_corename();
}

namespace dealpinn
{
void limit_blas_threads()
{
  // Up to 0.3.21, the OpenMP build of OpenBLAS also sets OpenMP's thread count.
  const int thread_count = omp_get_max_threads();
  if (openblas_set_num_threads != nullptr)
    openblas_set_num_threads(1);
  omp_set_num_threads(thread_count);
}

std::string blas_kernels()
{
  return openblas_get_corename != nullptr ? openblas_get_corename() : "";
}
} // namespace dealpinn
