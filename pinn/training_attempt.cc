#include "pinn/training_attempt.h"

#include "fe_reference/base/statistics.h"
#include "pinn/diagnostics/assessment.h"

namespace dealpinn
{
namespace
{
/// The final loss is the median of this many records, since each is on other points.
constexpr std::size_t final_record_count = 11;

/// The history has each step below this one, and then 900 steps in each decade.
constexpr unsigned dense_history_steps = 1000;

bool is_recorded(const unsigned step)
{
  unsigned interval = 1;
  while (step / interval >= dense_history_steps)
    interval *= 10;
  return step % interval == 0;
}

std::vector<Field> get_model_fields(const Formulation &formulation, const Model &model)
{
  std::vector<Field> fields;
  for (const Readout &model_field : model.fields)
    for (const auto &[field, readout] : formulation.readouts)
      if (readout.name == model_field.name)
        fields.push_back(field);
  return fields;
}

Measurements select_readings(Measurements measurements, const std::vector<Field> &fields)
{
  for (Measurement &measurement : measurements)
    for (auto reading = measurement.readings.begin(); reading != measurement.readings.end();)
      reading = contains(fields, reading->first) ? std::next(reading) : measurement.readings.erase(reading);
  return measurements;
}
} // namespace

TrainingAttempt::TrainingAttempt(std::unique_ptr<const Formulation> formulation_,
                                 const TrainingData &training_data,
                                 const Measurements &guide,
                                 const PinnSettings &settings,
                                 const std::uint32_t seed,
                                 const Ranks &ranks)
    : formulation(std::move(formulation_)), initial_model(formulation->make_model(seed)),
      fields(get_model_fields(*formulation, initial_model)),
      loss(*formulation, training_data, select_readings(guide, fields), settings, seed, ranks)
{
}

TrainedState TrainingAttempt::train_network(const Observer &observe, const Checkpointing &checkpointing)
{
  Model model = initial_model;
  const Objective objective{[&](const SamplingRequest &request) { return loss.make_blocks(request); },
                            std::vector<double>(formulation->n_unknowns), loss.count_opening_steps()};
  std::vector<StepRecord> history;
  const auto record_step = [&](const StepRecord &state)
  {
    if (!is_recorded(state.step))
      return;
    history.push_back(
        {state.step, state.seconds, state.loss, make_estimates(formulation->transforms, state.unknowns).values});
    if (observe)
      observe(history.back());
  };
  const TrainingResult result =
      train(model, objective, loss.settings.training, loss.ranks, record_step,
            checkpointing.with([&](Checkpoint &checkpoint) { checkpoint.serialise_value("history", history); }));
  return {model.parameters, result.unknowns, result.stop, result.n_steps, history, loss.collocation_points};
}

Model TrainingAttempt::make_trained_model(const TrainedState &state) const
{
  Model model = initial_model;
  model.parameters = state.weights;
  return model;
}

Pinn TrainingAttempt::assess_state(const TrainedState &state)
{
  Pinn pinn;
  pinn.model = make_trained_model(state);
  pinn.fields = fields;
  pinn.floating_fields = formulation->floating_fields;
  pinn.stop = state.stop;
  pinn.n_steps = state.n_steps;
  pinn.history = state.history;
  pinn.collocation_points = state.collocation_points;
  std::vector<double> last_losses;
  for (auto record = pinn.history.rbegin(); record != pinn.history.rend() && last_losses.size() < final_record_count;
       ++record)
    last_losses.push_back(total(record->loss));
  pinn.loss = median(last_losses);
  if (pinn.stop == Stop::diverged)
    return pinn;

  formulation->fix_floating_fields(state.unknowns, pinn.model);
  assess_network(pinn, loss, state.unknowns);
  return pinn;
}

std::vector<double> TrainingAttempt::search_parameters(const TrainedState &state)
{
  const ParameterTransforms &transforms = formulation->transforms;
  if (transforms.empty())
    return {};
  const Model model = make_trained_model(state);
  ResidualBlocks blocks = loss.make_blocks({state.n_steps, state.n_steps + 1, 1, model, state.unknowns});
  blocks.erase(std::remove_if(blocks.begin(), blocks.end(), [](const auto &block) { return block->is_measured; }),
               blocks.end());
  const auto least_squares = LeastSquares::make(model, state.unknowns.size(), {loss.ranks});
  least_squares->set_blocks(blocks, {});
  const CostFunction get_loss = [&](const std::vector<double> &unknowns)
  {
    std::vector<double> theta = model.parameters;
    theta.insert(theta.end(), unknowns.begin(), unknowns.end());
    return total(least_squares->loss_parts(least_squares->residuals(theta.data())));
  };
  std::vector<double> unknowns = state.unknowns;
  for (std::size_t k = 0; k < transforms.size(); ++k)
    unknowns = search_decades(transforms, unknowns, k, get_loss);
  return get_start_values(recentre_transforms(transforms, unknowns));
}
} // namespace dealpinn
