#pragma once

#include "pinn/flow/flow_domain.h"
#include "pinn/flow/flow_equations.h"

namespace dealpinn
{
/// What is known of the flow rates through the openings. This is the slowest mode of a training.
class FlowRates
{
public:
  /// A flow rate is known where it is a condition, and where the velocity is known all over an opening.
  FlowRates(const Equations &equations, const FlowDomain &domain, const TrainingData &training_data);

  ResidualBlocks make_blocks(const Model &model) const;

private:
  Equations equations;
  const FlowDomain &domain;
  ResidualBlocks by_stream_function;
  std::vector<std::size_t> by_velocity; ///< the boundaries with a given flow rate that no stream function carries
};
} // namespace dealpinn
