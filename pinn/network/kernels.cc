#include "pinn/network/kernels.h"

namespace dealpinn
{
template <typename Real>
const std::vector<Kernels<Real>> &available_kernels()
{
  static const std::vector<Kernels<Real>> available = []
  {
    std::vector<Kernels<Real>> kernels;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
      kernels.push_back(kernels_for<Real, InstructionSet::avx512>());
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      kernels.push_back(kernels_for<Real, InstructionSet::avx2>());
#endif
    kernels.push_back(kernels_for<Real, InstructionSet::baseline>());
    return kernels;
  }();
  return available;
}

template const std::vector<Kernels<float>> &available_kernels();
template const std::vector<Kernels<double>> &available_kernels();
} // namespace dealpinn
