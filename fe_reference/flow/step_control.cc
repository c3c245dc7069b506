#include "fe_reference/flow/step_control.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/boundary_values.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// A step is damped so that the temperature changes the viscosity by at most e to this power.
constexpr double max_log_viscosity_change = 2;

/// A pseudo-time step aims at these changes of ln a(T), and of the fields over their sizes.
constexpr double target_log_viscosity_change = 0.25;
constexpr double target_change = 0.3;

/// The pseudo-time step over the relaxation time: at the start, and where plain Newton steps take over.
constexpr double initial_time_step = 0.003;
constexpr double final_time_step = 1e3;

/// A pseudo-time step that exceeds its target by this factor is damped, and later steps grow more slowly.
constexpr double max_overshoot = 2;
constexpr double min_time_step_growth = 1.2;

/// After a smaller change in a step longer than the relaxation time, plain Newton steps take over too.
constexpr double settled_change = 1e-3;

/// Updates that reverse without shrinking are a cycle, which under-relaxation down to this factor breaks.
constexpr double min_relaxation = 0.1;

/// A larger coupled update, after the segregated steps have run out, is a divergence.
constexpr double divergent_change = 0.6;

/// The segregated iteration may cycle, so the coupled one takes over after this many steps.
constexpr unsigned max_segregated_steps = 6;

/// These give the transient a start that is not isothermal.
constexpr unsigned initial_segregated_steps = 2;

/// Beyond this multiple of the hottest boundary's absolute temperature, a growing temperature is a runaway.
constexpr double runaway_factor = 4;

/// So it is where it has lowered the viscosity by this factor from that at the hottest boundary.
constexpr double runaway_viscosity_ratio = 1e5;

double get_magnitude(const std::vector<double> &values)
{
  return std::max(maximum(values), -minimum(values));
}

/// In m/s. Below its minimum a fluid at rest has only rounding errors.
double get_max_speed(const NodalFields &fields)
{
  double speed = 1e-12;
  for (const auto &[field, values] : fields)
    speed = std::max(speed, is_velocity(field) ? get_magnitude(values) : 0);
  return speed;
}

/// The largest change of the velocity and of the temperature, each over that field's size.
double get_relative_size(const NodalFields &update, const NodalFields &state, const double negligible_speed)
{
  const double speed_change = std::max(0.0, get_max_speed(update) - 1e-12 - negligible_speed) / get_max_speed(state);
  if (state.count(Field::T) == 0)
    return speed_change;
  const std::vector<double> &temperature = state.at(Field::T);
  return std::max(speed_change, get_magnitude(update.at(Field::T)) /
                                    std::max(maximum(temperature) - minimum(temperature), 1e-4 * maximum(temperature)));
}

/// Moves on once a simpler problem is nearly solved, and back if the coupled one is not yet in reach.
Linearisation get_next_linearisation(const Linearisation present, const double change, const bool with_heat)
{
  if (present == Linearisation::newtonian)
    return Linearisation::flow;
  if (change > 0.1)
    return std::min(present, change > 0.3 ? Linearisation::segregated : present);
  return present == Linearisation::flow && with_heat ? Linearisation::segregated : Linearisation::coupled;
}
} // namespace

StepControl::StepControl(const ThermalFlow &problem_, const NodalMesh &mesh_, const NewtonOptions &options_)
    : linearisation(options_.start.empty() ? Linearisation::newtonian : Linearisation::coupled), problem(problem_),
      mesh(mesh_), options(options_),
      hottest_boundary(problem.with_heat ? maximum(get_stated_temperatures(problem, mesh)) : 0)
{
  if (options.uses_pseudo_time && !options.start.empty())
    start_pseudo_time(options.start);
}

double StepControl::evaluate_update(const NodalFields &state, const NodalFields &update)
{
  NodalFields next = state;
  for (auto &[field, values] : next)
    std::transform(values.begin(), values.end(), update.at(field).begin(), values.begin(), std::plus<>());
  const double previous_change = change;
  change = get_relative_size(update, next, get_rounding_speed(next));
  is_converged = linearisation == Linearisation::coupled && inverse_time_step == 0 && change < options.tolerance;
  const double log_change = solves_heat() ? get_log_viscosity_change(state, next) : 0;
  adapt_relaxation(update.at(problem.with_heat ? Field::T : Field::ux), previous_change);

  if (is_in_pseudo_time)
  {
    if (problem.with_heat)
      check_runaway(maximum(state.at(Field::T)));
    const double thermal_step = log_change / target_log_viscosity_change;
    const double relative_step = std::max(thermal_step, change / target_change);
    // A creeping flow follows the temperature at once, and its own iteration needs no damping.
    const double overshoot = problem.with_inertia ? relative_step : thermal_step;
    if (overshoot > max_overshoot)
      max_time_step_growth = std::max(std::sqrt(max_time_step_growth), min_time_step_growth);
    adapt_time_step(relative_step, next);
    return overshoot > max_overshoot ? 0.5 / overshoot : relaxation;
  }
  is_diverged = late_step_count >= max_segregated_steps && change > divergent_change;
  const bool is_late = linearisation >= Linearisation::segregated && ++late_step_count >= max_segregated_steps;
  linearisation = is_late ? Linearisation::coupled : get_next_linearisation(linearisation, change, problem.with_heat);
  if (options.uses_pseudo_time && late_step_count == initial_segregated_steps)
    start_pseudo_time(next);
  return std::min(relaxation, max_log_viscosity_change / log_change);
}

void StepControl::adapt_relaxation(const std::vector<double> &update, const double previous_change)
{
  const bool reverses = !previous_update.empty() && change > previous_change / 2 &&
                        std::inner_product(update.begin(), update.end(), previous_update.begin(), 0.0) < 0;
  if (linearisation != Linearisation::coupled)
    relaxation = 1;
  else
    relaxation = reverses ? std::max(relaxation / 2, min_relaxation) : std::min(1.5 * relaxation, 1.0);
  previous_update = update;
}

void StepControl::check_runaway(const double peak_temperature) const
{
  const BoundLaw &factor = problem.material.temperature_factor;
  if (peak_temperature > runaway_factor * hottest_boundary ||
      factor(hottest_boundary).value > runaway_viscosity_ratio * factor(peak_temperature).value)
    throw ThermalRunaway(fmt::format(
        "There is no steady state: thermal runaway. The viscous heating lowers the viscosity, which speeds up the flow "
        "and raises the heating, and the temperature grows past {:.0f} K. Lower the driving load, or cool more.",
        peak_temperature));
}

void StepControl::start_pseudo_time(const NodalFields &state)
{
  is_in_pseudo_time = true;
  linearisation = Linearisation::coupled;
  inverse_time_step = get_relaxation_rate(state) / initial_time_step;
}

/// `relative_step` is the last update over its target.
void StepControl::adapt_time_step(const double relative_step, const NodalFields &state)
{
  const double min_rate = get_relaxation_rate(state) / final_time_step;
  if ((inverse_time_step <= min_rate && relative_step < 1) ||
      (change < settled_change && inverse_time_step < get_relaxation_rate(state)))
    inverse_time_step = 0;
  else if (inverse_time_step == 0)
    inverse_time_step = get_relaxation_rate(state);
  else
    inverse_time_step *= std::clamp(relative_step, 1 / max_time_step_growth, 4.0);
}

/// In 1/s: of the advection and the conduction over the whole domain.
double StepControl::get_relaxation_rate(const NodalFields &state) const
{
  const double length = distance(mesh.lower, mesh.upper);
  const Material &material = problem.material;
  return get_max_speed(state) / length +
         (problem.with_heat ? material.conductivity / (material.volumetric_heat_capacity() * length * length) : 0);
}

/// In m/s: how fast the rounding errors of its pressure can move a fluid that is at rest under a load.
double StepControl::get_rounding_speed(const NodalFields &state) const
{
  const Material &material = problem.material;
  const double factor =
      problem.with_heat
          ? material.temperature_factor(std::max(maximum(state.at(Field::T)), lowest_law_temperature)).value
          : 1;
  return 1e-14 * get_magnitude(state.at(Field::p)) * distance(mesh.lower, mesh.upper) /
         (material.viscosity(material.minimum_shear_rate).value * factor);
}

/// The largest change of ln a(T) between the two states, to first order.
double StepControl::get_log_viscosity_change(const NodalFields &state, const NodalFields &next) const
{
  const std::vector<double> &temperature = state.at(Field::T);
  double largest = 0;
  for (std::size_t node = 0; node < temperature.size(); ++node)
  {
    const LawCurve factor = problem.material.temperature_factor(std::max(temperature[node], lowest_law_temperature));
    largest = std::max(largest, std::abs(factor.slope / factor.value * (next.at(Field::T)[node] - temperature[node])));
  }
  return largest;
}
} // namespace dealpinn
