#include "pinn/loss/training_data.h"

#include "fe_reference/base/errors.h"

namespace dealpinn
{
bool uses_boundary_data(const PinnSettings &settings)
{
  return settings.boundary_knowledge == BoundaryKnowledge::data ||
         (settings.boundary_knowledge == BoundaryKnowledge::automatic && settings.task == Task::reconstruct);
}

TrainingData select_training_data(const PinnSettings &settings, const Measurements &measurements)
{
  const auto is_boundary_data = [](const Measurement &row) { return row.kind == MeasurementKind::boundary; };
  const bool has_data = std::any_of(measurements.begin(), measurements.end(), is_boundary_data);
  if (settings.boundary_knowledge == BoundaryKnowledge::data && !has_data)
    throw InputError("it is 'data', but no measurement is of the kind 'boundary'.");

  const bool is_automatic = settings.boundary_knowledge == BoundaryKnowledge::automatic;
  TrainingData training_data{settings.boundary_knowledge, {}, {}};
  if (is_automatic)
    training_data.boundary =
        uses_boundary_data(settings) && has_data ? BoundaryKnowledge::data : BoundaryKnowledge::conditions;
  for (const Measurement &measurement : measurements)
    if (settings.task != Task::forward &&
        (!is_boundary_data(measurement) || is_automatic || training_data.boundary == BoundaryKnowledge::data))
    {
      training_data.measurements.push_back(measurement);
      for (const auto &[field, reading] : measurement.readings)
      {
        training_data.values[field].push_back(reading.value);
        training_data.n_noisy += reading.sigma > 0 ? 1 : 0;
      }
    }
  return training_data;
}
} // namespace dealpinn
