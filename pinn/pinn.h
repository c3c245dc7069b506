#pragma once

#include "pinn/loss/training_data.h"

namespace dealpinn
{
class TrainingProblem;

/// A trained network, with its history and its assessment.
struct Pinn
{
  /// The values of `fields` at `points`. All `ranks` call this together.
  NodalFields evaluate_fields(const std::vector<Point> &points, const Ranks &ranks = {}) const;

  Model model;
  std::vector<Field> fields;          ///< parallel to `model.fields`
  std::vector<Field> floating_fields; ///< that the training determines only up to a constant
  Stop stop = Stop::diverged;
  unsigned n_steps = 0;
  unsigned n_retries = 0;  ///< from other initial weights, whichever attempt this is
  unsigned n_restarts = 0; ///< from other initial parameters or scales
  double seconds = 0;
  double loss = 0;                       ///< the median of the last records
  Estimates estimates;                   ///< in the order of the settings' unknowns
  std::vector<StepRecord> history;       ///< subsampled in long runs; its unknowns are the estimates
  std::vector<Point> collocation_points; ///< of the last step
  std::vector<double> residual;          ///< the norm of the scaled residual of the equations at each node
  NodalFields uncertainty;               ///< a standard deviation at each node, if there is a posterior
  Diagnosis diagnosis;
  Verdict verdict;
};

/// Called for each record of the history.
using Observer = std::function<void(const StepRecord &)>;

/// Trains a network on a problem, a mesh and measurements, which is all that it sees, and assesses it. All ranks call
/// this together.
Pinn train_pinn(const Problem &problem,
                const Mesh &mesh,
                const Measurements &measurements,
                const PinnSettings &settings,
                std::uint32_t seed,
                const Ranks &ranks = {},
                const Observer &observe = {},
                const Checkpointing &checkpointing = {});

/// Returns values of an approximate solution for the initial `parameters`. They guide the first steps.
using GuideFactory = std::function<Measurements(const std::vector<UnknownParameter> &parameters, std::uint32_t seed)>;

/// The same for any TrainingProblem, which needs no mesh. Of `settings` it reads `n_points`, `distribution`,
/// `training`, `tolerance` and `n_retries`.
Pinn train_pinn(const TrainingProblem &problem,
                const TrainingData &training_data,
                const PinnSettings &settings,
                std::uint32_t seed,
                const Ranks &ranks = {},
                const Observer &observe = {},
                const Checkpointing &checkpointing = {},
                const GuideFactory &make_guide = {});

/// Throws EntryError, with whole paths, if `settings` contradict each other or `problem`.
void validate_pinn_settings(const PinnSettings &settings, const Problem &problem, unsigned dim, bool reads_sensor_file);

/// The approximate count of the network's weights, with as many patches as there may be. It needs no mesh.
std::size_t count_parameters(const PinnSettings &settings, const Problem &problem);
} // namespace dealpinn
