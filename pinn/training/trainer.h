#pragma once

#include "pinn/training/optimiser.h"

namespace dealpinn
{
enum class OptimiserKind
{
  gauss_newton,
  adam,
  lbfgs
};

enum class LossWeights
{
  fixed,
  balanced ///< each part of the loss gets the same trace in JᵀJ, as in balancing by the tangent kernel
};

struct TrainingSettings
{
  std::vector<OptimiserKind> optimisers{OptimiserKind::gauss_newton}; ///< one after the other
  std::vector<RatePeriod> adam_schedule{{50000, 1e-3}, {200000, 1e-4}, {150000, 1e-5}};
  unsigned max_steps = 1000;
  unsigned redraw_interval = 1; ///< steps; 0 keeps the first points
  Precision precision = Precision::float64;
  LossWeights loss_weights = LossWeights::fixed;
  double slope_recovery_weight = 1e-5;
  double min_relative_decrease =
      0.15; ///< the fraction by which a window of steps must lower the loss for Gauss-Newton to go on
  Device device = Device::cpu;
};

/// What the trainer asks for before a step.
struct SamplingRequest
{
  unsigned step;
  unsigned index;        ///< changes when the points are to be drawn anew
  double point_fraction; ///< below 1 while the loss falls fast, above 1 for the last check
  const Model &model;
  const std::vector<double> &unknowns;
};

/// A problem as the trainer knows it: blocks, and some scalar unknowns beside the network.
struct Objective
{
  std::function<ResidualBlocks(const SamplingRequest &)> make_blocks;
  std::vector<double> unknowns;
  unsigned n_opening_steps = 0; ///< in which the blocks change their meaning, so that the loss shows no progress
};

/// The state before a step. Where points are drawn anew, the loss is thus on points that the model has not seen.
struct StepRecord
{
  unsigned step;
  double seconds;
  LossParts loss;
  std::vector<double> unknowns;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepRecord, step, seconds, loss, unknowns)

enum class Stop
{
  converged,
  schedule_ended,
  max_steps,
  diverged, ///< the loss is not finite
  stalled   ///< the loss has stopped decreasing, but not at a solution
};

/// Residuals are of order one, so a network with a larger loss does not satisfy its equations.
inline constexpr double max_converged_loss = 0.02;

struct TrainingResult
{
  Stop stop;
  unsigned n_steps;
  std::vector<double> unknowns;
};

/// Trains the parameters of `model`, and calls `observe` at each step. All ranks call this together.
TrainingResult train(Model &model,
                     const Objective &objective,
                     const TrainingSettings &settings,
                     const Ranks &ranks,
                     const std::function<void(const StepRecord &)> &observe,
                     const Checkpointing &checkpointing = {});
} // namespace dealpinn
