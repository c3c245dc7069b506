#pragma once

#include "pinn/training/checkpoint.h"

#include <vector>

namespace dealpinn
{
/// Watches the loss in windows of steps. When the median of a window is no longer clearly below that of the one before,
/// it asks for more points or, once all are in use, for the end. It counts steps, not seconds, so runs repeat.
class StoppingRule
{
public:
  struct StoppingCriteria
  {
    unsigned window;              ///< steps
    double min_relative_decrease; ///< the fraction by which a window must lower the loss
    unsigned n_halvings;          ///< of the points at the start
  };

  explicit StoppingRule(const StoppingCriteria &criteria_) : criteria(criteria_), n_halvings(criteria.n_halvings) {}

  void record(double loss);

  void exchange(Checkpoint &checkpoint);

  double point_fraction() const;
  bool has_converged() const { return converged; }
  double get_last_median() const { return last_median; }

  static constexpr double negligible_loss = 1e-10; ///< residuals of order one have fallen to 1e-5

private:
  StoppingCriteria criteria;
  unsigned n_halvings;
  std::vector<double> window;
  double last_median = -1; ///< negative until a window is full
  bool converged = false;
};
} // namespace dealpinn
