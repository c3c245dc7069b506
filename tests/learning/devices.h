#pragma once

#include "pinn/network/torch_device.h"

#include <torch/cuda.h>

namespace dealpinn
{
/// The processor first, and a GPU last if there is one.
inline std::vector<Device> available_devices()
{
  std::vector<Device> devices{Device::cpu, Device::cpu_tensors};
  if (torch::cuda::is_available())
    devices.push_back(Device::cuda);
  return devices;
}
} // namespace dealpinn
