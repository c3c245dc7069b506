#pragma once

#include "pinn/training/checkpoint.h"

#include <torch/optim/optimizer.h>
#include <torch/serialize.h>

#include <sstream>

namespace dealpinn
{
/// LibTorch 1.13 does not restore the learning rate, so set that before each step.
inline void keep_optimiser(Checkpoint &checkpoint, torch::optim::Optimizer &optimiser)
{
  std::ostringstream out;
  if (!checkpoint.is_restoring)
    torch::save(optimiser, out);
  std::string bytes = out.str();
  checkpoint.serialise_bytes("optimiser", bytes);
  if (std::istringstream in(bytes); checkpoint.is_restoring)
    torch::load(optimiser, in);
}
} // namespace dealpinn
