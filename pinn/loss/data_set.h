#pragma once

#include "pinn/formulations/formulation.h"

namespace dealpinn
{
/// The residual of the equations that a misfit of one standard deviation equals. See LossOptions.
double compute_noise_weight(const TrainingData &training_data);

/// The weighted measurements of one kind and one field. The formulation must outlive it.
class DataSet
{
public:
  DataSet(const Formulation &formulation,
          const Measurements &measurements,
          MeasurementKind kind,
          const Field &field,
          double noise_weight,
          bool is_guide = false);

  bool empty() const { return data.empty(); }

  /// Exact data are subsampled to `max_count`. Noisy data are all used, since only their mean is accurate.
  ResidualBlockPointer make_block(std::size_t max_count, unsigned step, Random &random) const;

  /// The block of at most `max_count` readings with their final weights, and the weight on each one's misfit.
  std::pair<ResidualBlockPointer, std::vector<double>> make_validation_block(std::size_t max_count) const;

  /// The steps in which the weight of noisy data decays to its final value.
  unsigned count_opening_steps() const;

  /// The least standard deviation of the readings, which is zero if one is exact.
  double get_min_deviation() const { return *std::min_element(sigmas.begin(), sigmas.end()); }

  Field field;

private:
  struct Datum
  {
    Point position;
    double value;
    double weight; ///< on the misfit in the field's unit
  };

  std::vector<Datum> weight_by_noise(unsigned step) const;
  ResidualBlockPointer make_misfit_block(std::vector<Datum> selected) const;

  const Formulation &formulation;
  std::string name;
  double noise_weight;
  std::vector<Datum> data;
  std::vector<double> fractions; ///< of each datum in the mean square
  std::vector<double> sigmas;
  bool is_noisy = false;
};
} // namespace dealpinn
