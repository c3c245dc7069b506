#pragma once

#include "pinn/loss/data_set.h"

namespace dealpinn
{
/// Draws the residual blocks of each step. The formulation and the settings must outlive it. All ranks draw together.
class LossBuilder
{
public:
  /// `guide` has values of a nominal solution for the first steps, or is empty.
  LossBuilder(const Formulation &formulation,
              const TrainingData &training_data,
              const Measurements &guide,
              const PinnSettings &settings,
              std::uint32_t seed,
              Ranks ranks);

  ResidualBlocks make_blocks(const SamplingRequest &request);

  /// The norm of the scaled residual of an equation set at each of `points`.
  std::vector<double>
  compute_residual_norms(std::size_t set, const CollocationPoints &points, const SamplingRequest &request) const;

  /// The first steps, in which the weights of the blocks change.
  unsigned count_opening_steps() const;

  const Formulation &formulation;
  const PinnSettings &settings;
  const Ranks ranks;
  const double noise_weight;
  std::vector<DataSet> sensors;
  std::vector<Point> collocation_points; ///< of the last draw

private:
  CollocationPoints
  draw_interior(std::size_t set, std::size_t count, const SamplingRequest &request, Random &random) const;

  std::uint32_t seed;
  bool relies_on_sensors; ///< the boundary alone does not determine the solution
  std::vector<DataSet> boundary_data;
  std::vector<DataSet> guides;
};
} // namespace dealpinn
