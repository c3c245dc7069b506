#pragma once

#include "pinn/flow/flow_equations.h"

namespace dealpinn
{
/// Chooses the values and the scales from which a training starts its unknown parameters. The scales of the fields are
/// computed from these values, so they must have the right order of magnitude, whatever the user's initial guesses are.
/// It uses the scale estimates and the measurements, and no solution. The arguments must outlive it.
class StartSelector
{
public:
  using Parameters = std::vector<UnknownParameter>;

  StartSelector(const ThermalFlow &problem,
                const Mesh &mesh,
                const TrainingData &training_data,
                const EquationSettings &settings);

  /// The user's guesses, except those that contradict the measurements by orders of magnitude.
  Parameters select_initial_starts() const;

  /// The starts for another training if `values` are so far from `starts` that the scales were inadequate.
  std::optional<Parameters> select_restart(const Parameters &starts, const std::vector<double> &values) const;

  /// The change of each unbounded parameter that changes a field by about its scale, if the parameters have `values`.
  std::vector<double> get_typical_changes(const std::vector<double> &values) const;

private:
  /// In the unit of one parameter.
  struct Magnitudes
  {
    double typical_change = 0; ///< 0 if it is not known
    double max_change = 0;     ///< a larger one is implausible
  };

  ThermalFlow make_flow(const std::vector<double> &values) const;
  Scales get_scales(const std::vector<double> &values) const;
  bool is_driven(const std::vector<double> &values) const;
  Magnitudes get_magnitudes(std::size_t index, const std::vector<double> &values) const;
  std::vector<double> get_known_levels(std::size_t index, std::vector<double> values) const;
  double limit_guess(std::size_t index, std::vector<double> values) const;
  double get_scale_deficit(const std::vector<double> &values) const;
  std::vector<double> raise_scales(const ParameterTransforms &transforms) const;
  Parameters make_starts(const std::vector<double> &values) const;

  const ThermalFlow &problem;
  const NodalMesh &mesh;
  const TrainingData &training_data;
  const EquationSettings &settings;
  InverseProblem inverse_problem;
  CollocationPoints nodes;
};
} // namespace dealpinn
