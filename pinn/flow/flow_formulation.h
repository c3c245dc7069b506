#pragma once

#include "pinn/flow/flow_rates.h"
#include "pinn/formulations/formulation.h"

namespace dealpinn
{
/// The hand-written residuals of a ThermalFlow. `mesh` and `settings` must outlive it.
class FlowFormulation : public Formulation
{
public:
  FlowFormulation(const InverseProblem &inverse_problem,
                  const Mesh &mesh,
                  const TrainingData &training_data,
                  const PinnSettings &settings);

  Model make_model(std::uint32_t seed) const override;
  CollocationPoints draw_points(std::size_t set, std::size_t count, const Model &model, Random &random) const override;
  ResidualBlockPointer make_equation_block(std::size_t set, CollocationPoints points, unsigned step) const override;
  ResidualBlockPointer make_indicator_block(std::size_t set, CollocationPoints points, unsigned step) const override;
  ResidualBlocks make_condition_blocks(std::size_t point_count, Random &random) const override;
  ResidualBlocks make_integral_blocks(const Model &model) const override { return flow_rates.make_blocks(model); }
  std::vector<ReadingWeight> get_reading_weights(const Field &field,
                                                 MeasurementKind kind,
                                                 const std::vector<Point> &positions,
                                                 const std::vector<double> &values) const override;
  void fix_floating_fields(const std::vector<double> &unknowns, Model &model) const override;
  std::map<std::string, double>
  compute_imbalances(const Model &model, const std::vector<double> &unknowns, const Ranks &ranks) const override;
  std::map<Field, double> get_verdict_ranges(const NodalFields &fields,
                                             const std::vector<double> &parameters,
                                             const std::map<Field, double> &noise) const override;

  const FlowDomain domain;
  const Equations equations;

private:
  ResidualWeights get_residual_weights(unsigned step) const;
  double get_misfit_weight(const Field &field, MeasurementKind kind, const std::vector<double> &values) const;

  const PinnSettings &settings;
  BoundaryKnowledge knowledge;
  bool trains_flow_first;
  FlowRates flow_rates;
  std::vector<CollocationPoints> boundaries; ///< without the nodes at which a value jumps
};
} // namespace dealpinn
