#pragma once

namespace dealpinn
{
/// Where networks are trained.
enum class Device
{
  cpu,
  cuda,
  cpu_tensors ///< the code for a GPU on the processor, which is how it is tested without one
};

/// Throws InputError if it can't be used.
void check_device(Device device);
} // namespace dealpinn
