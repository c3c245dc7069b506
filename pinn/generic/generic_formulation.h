#pragma once

#include "pinn/generic/residual_system.h"

namespace dealpinn
{
/// Scales the residuals of a ResidualSystem to order one, whatever their units. The arguments must outlive it, except
/// for `starts`.
class GenericFormulation : public Formulation
{
public:
  GenericFormulation(const ResidualSystem &system, const Starts &starts, const PinnSettings &settings);

  Model make_model(std::uint32_t seed) const override;
  CollocationPoints draw_points(std::size_t set, std::size_t count, const Model &model, Random &random) const override;
  ResidualBlockPointer make_equation_block(std::size_t set, CollocationPoints points, unsigned step) const override;
  ResidualBlocks make_condition_blocks(std::size_t point_count, Random &random) const override;
  std::map<std::string, double>
  compute_imbalances(const Model &model, const std::vector<double> &unknowns, const Ranks &ranks) const override;
  std::map<Field, double> get_verdict_ranges(const NodalFields &fields,
                                             const std::vector<double> &parameters,
                                             const std::map<Field, double> &noise) const override;

  /// Whether `other`, which is for other starts, scales the residuals and the unknowns by similar factors.
  bool has_similar_scales(const GenericFormulation &other) const;

  /// For each unknown parameter, the least change that changes a residual as much as typical fields do, or zero.
  std::vector<double> typical_changes;

private:
  std::vector<double> compute_row_weights(const ResidualSet &set, bool is_on_boundary);
  ResidualBlockPointer
  make_mean_square_block(const ResidualSet &set, CollocationPoints points, const std::vector<double> &weights) const;

  /// `factors` multiply the residuals, as [point][row].
  ResidualBlockPointer make_block(const ResidualSet &set, CollocationPoints points, std::vector<double> factors) const;

  const ResidualSystem &system;
  const PinnSettings &settings;
  const TypicalState state;
  std::vector<std::vector<double>> row_weights; ///< [set][row], of the equations and then of the conditions
};

/// Trains a ResidualSystem, and restarts if its scales were wrong. `settings` must outlive it.
class GenericTrainingProblem : public TrainingProblem
{
public:
  GenericTrainingProblem(ResidualSystem system_, Starts starts, const PinnSettings &settings_)
      : system(std::move(system_)), initial_starts(std::move(starts)), settings(settings_)
  {
  }

  Starts select_initial_starts() const override { return initial_starts; }
  std::unique_ptr<const Formulation> make_formulation(const Starts &starts) const override;
  std::optional<Starts> select_restart(const TrainingOutcome &outcome) const override;
  std::vector<double> get_typical_changes(const Formulation &formulation,
                                          const std::vector<double> &values) const override;

  const ResidualSystem system;

private:
  const Starts initial_starts;
  const PinnSettings &settings;
};

/// The middle and half the range of `values`, which is not empty.
FieldMagnitude measure_magnitude(const std::vector<double> &values);
} // namespace dealpinn
