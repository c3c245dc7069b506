#pragma once

#include "pinn/surrogate/surrogate.h"
#include "pinn/training/trainer.h"

namespace dealpinn
{
enum class Supervision
{
  kernel, ///< the frozen kernel's residual
  labels  ///< the difference to solved plates: the baseline
};

enum class SurrogateLoss
{
  all_grids,  ///< the geometric mean over the plates of the mean squares, added up over ever coarser grids
  mean_square ///< on the plate's own grid
};

struct SurrogateTraining
{
  SurrogateLoss loss = SurrogateLoss::all_grids;
  unsigned n_plates = 400; ///< an epoch takes each of them once
  unsigned batch_size = 4;

  /// For each kind of supervision. A period's length is in epochs.
  std::map<Supervision, std::vector<RatePeriod>> schedules{{Supervision::kernel, {{2, 0.02}, {1, 0.005}, {1, 0.001}}},
                                                           {Supervision::labels, {{2, 0.02}, {1, 0.005}, {1, 0.001}}}};
  unsigned max_steps = 1000000;
  double tolerance = 1e-5; ///< the error over the range, at any node, that sets the number of passes

  unsigned steps_per_epoch() const { return (n_plates + batch_size - 1) / batch_size; }
  unsigned n_steps(Supervision supervision) const;
};

/// Trains by Adam on plates that it draws itself. With an empty `solve` the kernel is the only teacher. Otherwise that
/// function labels the plates. Calls `observe` before each step. Throws SolveError.
void train_surrogate(Surrogate &surrogate,
                     const SurrogateTraining &training,
                     std::uint32_t seed,
                     const std::function<Plates(Plates)> &solve,
                     const std::function<void(const StepRecord &)> &observe,
                     const Checkpointing &checkpointing = {});
} // namespace dealpinn
