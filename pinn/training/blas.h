#pragma once

#include <string>

namespace dealpinn
{
/// Gives OpenBLAS one thread, if LibTorch or deal.II use it: its own pool spins while idle, which slows the training
/// and does not speed up MUMPS. No other thread may be in OpenBLAS during the call.
void limit_blas_threads();

/// OpenBLAS's name for the kernels in use, or empty with another BLAS.
std::string blas_kernels();
} // namespace dealpinn
