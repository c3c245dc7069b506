#pragma once

#include "fe_reference/sensors/measurements.h"
#include "pinn/settings.h"

namespace dealpinn
{
/// The information that a training has beside the equations.
struct TrainingData
{
  BoundaryKnowledge boundary; ///< never automatic
  Measurements measurements;
  std::map<Field, std::vector<double>> values; ///< of the same measurements, by field
  std::size_t n_noisy = 0;                     ///< readings with a standard deviation
};

/// Whether measurements of the kind `boundary` replace the conditions, if there are some.
bool uses_boundary_data(const PinnSettings &settings);

/// The measurements that a task uses. Throws InputError if it needs boundary data and there are none.
TrainingData select_training_data(const PinnSettings &settings, const Measurements &measurements);
} // namespace dealpinn
