#pragma once

#include "pinn/loss/loss_builder.h"
#include "pinn/pinn.h"

namespace dealpinn
{
/// The result of one training before it is assessed. A checkpoint stores it while a later attempt runs.
struct TrainedState
{
  std::vector<double> weights;
  std::vector<double> unknowns;
  Stop stop = Stop::diverged;
  unsigned n_steps = 0;
  std::vector<StepRecord> history;
  std::vector<Point> collocation_points;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainedState, weights, unknowns, stop, n_steps, history, collocation_points)

/// One training of a formulation, from the initial weights of `seed`. `settings` must outlive it. All ranks use it
/// together.
class TrainingAttempt
{
public:
  TrainingAttempt(std::unique_ptr<const Formulation> formulation,
                  const TrainingData &training_data,
                  const Measurements &guide,
                  const PinnSettings &settings,
                  std::uint32_t seed,
                  const Ranks &ranks);

  TrainedState train_network(const Observer &observe, const Checkpointing &checkpointing);

  Pinn assess_state(const TrainedState &state);

  /// See TrainingOutcome::search_parameters.
  std::vector<double> search_parameters(const TrainedState &state);

  Model make_trained_model(const TrainedState &state) const;

  const Formulation &get_formulation() const { return *formulation; }

private:
  const std::unique_ptr<const Formulation> formulation;
  const Model initial_model;
  const std::vector<Field> fields; ///< of the model
  LossBuilder loss;
};
} // namespace dealpinn
