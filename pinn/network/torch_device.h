#pragma once

#include "pinn/network/device.h"

#include <torch/types.h>

namespace dealpinn
{
inline torch::Device torch_device(const Device device)
{
  return device == Device::cuda ? torch::kCUDA : torch::kCPU;
}

/// A copy of some numbers, with the type and on the device of `options`.
inline torch::Tensor upload(const double *values, const torch::IntArrayRef sizes, const torch::TensorOptions &options)
{
  return torch::from_blob(const_cast<double *>(values), sizes, torch::kDouble).to(options, false, true);
}

inline std::vector<double> download(const torch::Tensor &tensor)
{
  const torch::Tensor copy = tensor.to(torch::kCPU, torch::kDouble).contiguous();
  return {copy.data_ptr<double>(), copy.data_ptr<double>() + copy.numel()};
}
} // namespace dealpinn
