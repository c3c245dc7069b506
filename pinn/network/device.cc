#include "pinn/network/device.h"

#include "fe_reference/base/errors.h"

#include <torch/cuda.h>

namespace dealpinn
{
void check_device(const Device device)
{
  if (device == Device::cuda && !torch::cuda::is_available())
    throw InputError("Device = cuda needs an NVIDIA GPU and a LibTorch that is built for CUDA, and this one finds no "
                     "GPU. Set Device = cpu.");
}
} // namespace dealpinn
