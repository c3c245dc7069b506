#pragma once

#include "pinn/surrogate/kernel.h"
#include "pinn/surrogate/surrogate_training.h"

namespace dealpinn
{
/// Errors on the inner nodes of some plates. Each mean is over the nodes and then over the plates.
struct PlateErrors
{
  double mape = 0;                  ///< the mean of |error| / |truth|
  double mean_absolute_error = 0;   ///< in the plates' unit
  double mean_error_over_range = 0; ///< over the range of each plate
  std::vector<double> greatest;     ///< of each plate
};

PlateErrors compare(const Plates &fields, const Plates &truth);

/// Plates with their edges alone, and solved.
struct SolvedPlates
{
  Plates edges;
  Plates truth;
};

/// The errors of a surrogate at one step of its training.
struct TrainingSnapshot
{
  StepRecord record;
  PlateErrors errors;
  Plate example; ///< empty in most
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plate, n_columns, n_rows, temperatures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlateErrors, mape, mean_absolute_error, mean_error_over_range, greatest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainingSnapshot, record, errors, example)

/// One training, and its test.
struct TrainedSurrogate
{
  Supervision supervision;
  Surrogate surrogate;
  std::vector<TrainingSnapshot> history{};
  unsigned n_steps = 0;
  double seconds = 0;
  PlateErrors errors{};
  Plates published{}; ///< its answers for the paper's ten plates
  double published_mape = 0;
  double seconds_per_plate = 0;                      ///< of a prediction
  std::optional<std::vector<double>> error_bounds{}; ///< of the test plates
  double bound_seconds_per_plate = 0;
};

/// All that a run of the surrogate has found so far.
struct SurrogateOutcome
{
  LearnedKernel kernel;
  std::optional<double> kernel_error; ///< against the stencil of the solved plates
  SolvedPlates published;
  double factorisation_seconds = 0;
  double solve_seconds_per_plate = 0;
  std::vector<TrainedSurrogate> models;
  bool is_complete = false; ///< all models are trained and tested
};
} // namespace dealpinn
