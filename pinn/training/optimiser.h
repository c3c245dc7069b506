#pragma once

#include "pinn/training/checkpoint.h"
#include "pinn/training/least_squares.h"

namespace dealpinn
{
/// One way to lower the loss of a LeastSquares problem. It changes a vector θ that outlives it.
class Optimiser
{
public:
  virtual ~Optimiser() = default;

  /// Takes one step. Returns the residuals from before it.
  virtual std::vector<double> step(LeastSquares &problem) = 0;

  /// The loss is about to be another function than in the last step.
  virtual void loss_changes() {}

  virtual void exchange(Checkpoint &checkpoint) = 0;
};

/// A learning rate that holds for a number of steps.
struct RatePeriod
{
  unsigned n_steps;
  double learning_rate;
};

/// Levenberg-Marquardt with geodesic acceleration. `matrix` is that of the problem that it will step on.
std::unique_ptr<Optimiser> make_gauss_newton(std::vector<double> &theta, NormalMatrix &matrix);

/// The memory that `make_gauss_newton` needs while a checkpoint is written, in bytes.
double gauss_newton_bytes(std::size_t n_parameters);

/// The last rate stays after the schedule has ended.
std::unique_ptr<Optimiser> make_adam(std::vector<double> &theta, const std::vector<RatePeriod> &schedule);

/// With a line search for the strong Wolfe conditions.
std::unique_ptr<Optimiser> make_lbfgs(std::vector<double> &theta);
} // namespace dealpinn
