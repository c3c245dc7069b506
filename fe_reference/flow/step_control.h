#pragma once

#include "fe_reference/flow/newton.h"

namespace dealpinn
{
/// The terms that a Newton step linearises. Each one gives a start from which the next converges.
enum class Linearisation
{
  newtonian,  ///< the flow at a constant viscosity
  flow,       ///< the flow at the present temperature
  segregated, ///< flow and heat, each with the other fixed
  coupled
};

/// The globalisation of Newton's method for a flow: the linearisation, the damping and the pseudo-time step of each
/// iteration, and the stopping criteria.
class StepControl
{
public:
  StepControl(const ThermalFlow &problem, const NodalMesh &mesh, const NewtonOptions &options);

  /// Returns the fraction of `update` to add to `state`, and chooses the next step. In pseudo-time, throws
  /// ThermalRunaway if the temperature grows without bound.
  double evaluate_update(const NodalFields &state, const NodalFields &update);

  bool has_converged() const { return is_converged; }
  bool has_diverged() const { return is_diverged; }
  bool solves_heat() const { return problem.with_heat && linearisation >= Linearisation::segregated; }

  Linearisation linearisation;
  double inverse_time_step = 0; ///< 1/s; 0 for a plain Newton step
  double change = HUGE_VAL;     ///< the last update over the size of the fields

private:
  double get_rounding_speed(const NodalFields &state) const;
  double get_log_viscosity_change(const NodalFields &state, const NodalFields &next) const;
  double get_relaxation_rate(const NodalFields &state) const;
  void adapt_relaxation(const std::vector<double> &update, double previous_change);
  void check_runaway(double peak_temperature) const;
  void start_pseudo_time(const NodalFields &state);
  void adapt_time_step(double relative_step, const NodalFields &state);

  const ThermalFlow &problem;
  const NodalMesh &mesh;
  const NewtonOptions &options;
  const double hottest_boundary; ///< K
  unsigned late_step_count = 0;  ///< of the steps that were segregated or coupled
  bool is_in_pseudo_time = false;
  bool is_converged = false;
  bool is_diverged = false;
  double max_time_step_growth = 3;
  double relaxation = 1;
  std::vector<double> previous_update; ///< of the temperature or, without heat, of ux
};
} // namespace dealpinn
