#include "pinn/flow/start_selector.h"

#include "fe_reference/base/statistics.h"
#include "pinn/flow/flow_domain.h"

namespace dealpinn
{
namespace
{
/// A training tolerates scales that are wrong by this factor.
constexpr double max_scale_error = 10;

/// The same for a bounded parameter, and for the estimates that no measurement has informed.
constexpr double max_guess_error = 30;

/// Relative to the guess, or in SI units: sets a fluid in motion whose only driving force has the guess zero.
constexpr double min_driving_change = 1e-6;

bool is_far(const double a, const double b)
{
  return std::max(a, b) > max_scale_error * std::min(a, b);
}

double get_range(const std::vector<double> &values)
{
  return values.empty() ? 0 : maximum(values) - minimum(values);
}

/// The least range of a field that its readings prove, after allowing for three deviations of noise. `levels` are
/// further values that the field is measured from.
double get_proven_range(const Measurements &measurements, const Field &field, const std::vector<double> &levels = {})
{
  double lowest = levels.empty() ? HUGE_VAL : minimum(levels);
  double highest = levels.empty() ? -HUGE_VAL : maximum(levels);
  for (const Measurement &measurement : measurements)
    if (const auto found = measurement.readings.find(field); found != measurement.readings.end())
    {
      lowest = std::min(lowest, found->second.value + 3 * found->second.sigma);
      highest = std::max(highest, found->second.value - 3 * found->second.sigma);
    }
  return std::max(highest - lowest, 0.0);
}

double get_proven_speed(const Measurements &measurements)
{
  double speed = 0;
  for (unsigned axis = 0; axis < 3; ++axis)
    speed = std::max(speed, get_proven_range(measurements, velocity_component(axis), {0}));
  return speed;
}
} // namespace

StartSelector::StartSelector(const ThermalFlow &problem_,
                             const Mesh &mesh_,
                             const TrainingData &training_data_,
                             const EquationSettings &settings_)
    : problem(problem_), mesh(mesh_.nodes), training_data(training_data_), settings(settings_),
      inverse_problem(select_unknowns(settings.unknowns, problem, settings.paper_scales)),
      nodes(FlowDomain(get_thermal_flow(*inverse_problem.initial_problem), mesh_).sampler.nodes)
{
}

ThermalFlow StartSelector::make_flow(const std::vector<double> &values) const
{
  return get_thermal_flow(*inverse_problem.make_problem(values));
}

Scales StartSelector::get_scales(const std::vector<double> &values) const
{
  return estimate_scales(make_flow(values), mesh, nodes, training_data.values);
}

/// Whether `get_scales` finds a speed, or needs none.
bool StartSelector::is_driven(const std::vector<double> &values) const
{
  return !problem.with_flow || get_proven_speed(training_data.measurements) > 0 ||
         has_driving_force(make_flow(values), mesh, nodes);
}

StartSelector::Magnitudes StartSelector::get_magnitudes(const std::size_t index,
                                                        const std::vector<double> &values) const
{
  if (!is_driven(values))
    return {};
  const Scales scales = get_scales(values);
  const Material material = make_flow(values).material;
  // What conduction and convection remove along the domain. Across a thin part they remove more.
  const double heat_flux =
      (material.conductivity + material.volumetric_heat_capacity() * scales.speed * scales.thinnest) *
      scales.temperature / scales.extent;
  const double aspect_ratio = scales.extent / scales.thinnest;
  const auto make_magnitudes = [](const double typical_change, const double geometry_factor = 1) {
    return Magnitudes{typical_change, max_scale_error * geometry_factor * typical_change};
  };
  switch (inverse_problem.transforms[index].kind)
  {
  case ParameterKind::temperature:
    return make_magnitudes(scales.temperature);
  case ParameterKind::pressure:
    return make_magnitudes(scales.pressure);
  case ParameterKind::speed:
    return make_magnitudes(scales.speed);
  case ParameterKind::flow_rate:
    return make_magnitudes(scales.speed * 2 * scales.thinnest * (mesh.dim == 2 ? 1 : 2 * scales.length),
                           scales.length / scales.thinnest);
  case ParameterKind::heat_flux:
    return make_magnitudes(heat_flux, aspect_ratio);
  case ParameterKind::heat_source:
    return make_magnitudes(heat_flux / scales.length, aspect_ratio);
  default:
    return {};
  }
}

std::vector<double> StartSelector::get_typical_changes(const std::vector<double> &values) const
{
  std::vector<double> changes;
  for (std::size_t k = 0; k < values.size(); ++k)
    changes.push_back(get_magnitudes(k, values).typical_change);
  return changes;
}

/// The values that a parameter is a change from. For a temperature or a pressure these are the readings and the
/// conditions that are not unknown.
std::vector<double> StartSelector::get_known_levels(const std::size_t index, std::vector<double> values) const
{
  const ParameterKind kind = inverse_problem.transforms[index].kind;
  if (!inverse_problem.transforms[index].is_level())
    return {0};
  std::fill(values.begin(), values.end(), std::nan(""));
  const bool is_pressure = kind == ParameterKind::pressure;
  std::vector<double> levels =
      is_pressure ? get_stated_pressures(make_flow(values), mesh) : make_flow(values).get_stated_values(Field::T, mesh);
  levels.erase(std::remove_if(levels.begin(), levels.end(), [](const double level) { return std::isnan(level); }),
               levels.end());
  if (const auto found = training_data.values.find(is_pressure ? Field::p : Field::T);
      found != training_data.values.end())
    levels.insert(levels.end(), found->second.begin(), found->second.end());
  return levels;
}

/// Replaces a guess that is implausibly far from the known levels, by the scales of the problem without it.
double StartSelector::limit_guess(const std::size_t index, std::vector<double> values) const
{
  const double guess = values[index];
  const std::vector<double> levels = get_known_levels(index, values);
  if (levels.empty())
    return guess;
  for (std::size_t k = 0; k < values.size(); ++k)
    if (const std::vector<double> own_levels = get_known_levels(k, values);
        inverse_problem.transforms[k].kind != ParameterKind::material && !own_levels.empty())
      values[k] = std::clamp(values[k], minimum(own_levels), maximum(own_levels));

  const Magnitudes magnitudes = get_magnitudes(index, values);
  const double typical_change = std::max(magnitudes.typical_change, get_range(levels));
  const double max_change = std::max(magnitudes.max_change, max_scale_error * get_range(levels));
  const double limited = values[index] + std::copysign(typical_change, guess - values[index]);
  const bool is_implausible = typical_change > 0 && std::abs(guess - values[index]) > max_change;
  return is_implausible && inverse_problem.transforms[index].range.contains(limited) ? limited : guess;
}

/// The logarithm of the largest factor by which a field is known to exceed its estimated scale. Sensors may miss the
/// extremes of a field, so a scale above their range proves nothing.
double StartSelector::get_scale_deficit(const std::vector<double> &values) const
{
  const ThermalFlow candidate = make_flow(values);
  const Measurements &measurements = training_data.measurements;
  double factor = 1;
  if (problem.with_flow && is_driven(values))
    factor = std::max(get_proven_range(measurements, Field::p), get_range(get_stated_pressures(candidate, mesh))) /
             get_scales(values).pressure;
  // Whatever enters through an unknown boundary is in no estimate.
  const auto is_unknown = [](const FlowBoundary &condition)
  { return condition.flow == FlowCondition::unknown || condition.has_unknown_heat(); };
  if (!problem.has_boundary(is_unknown) && (!problem.with_flow || has_driving_force(candidate, mesh, nodes)))
  {
    const Scales predicted = estimate_scales(candidate, mesh, nodes, {});
    if (problem.with_flow)
      factor = std::max(factor, get_proven_speed(measurements) / predicted.speed);
    // The estimate conducts heat across a solid. Along it, the temperature rises more.
    const double slenderness = problem.with_flow ? 1 : std::max(1.0, predicted.extent / (2 * predicted.length));
    if (problem.with_heat && !predicted.is_isothermal)
      factor = std::max(factor, get_proven_range(measurements, Field::T, candidate.get_stated_values(Field::T, mesh)) /
                                    (slenderness * predicted.temperature));
  }
  return std::log(std::max(factor, 1.0));
}

/// Moves the parameters that reduce the scale deficit most, one at a time.
std::vector<double> StartSelector::raise_scales(const ParameterTransforms &transforms) const
{
  const CostFunction get_cost = [&](const std::vector<double> &free)
  { return std::max(get_scale_deficit(get_start_values(recentre_transforms(transforms, free))), 1.0); };
  std::vector<double> free(transforms.size());
  for (std::size_t n_moves = 0; n_moves < free.size() && get_cost(free) > std::log(max_guess_error); ++n_moves)
  {
    std::vector<double> best = free;
    for (std::size_t k = 0; k < free.size(); ++k)
      if (std::vector<double> candidate = search_decades(transforms, free, k, get_cost);
          get_cost(candidate) < get_cost(best))
        best = std::move(candidate);
    free = best;
  }
  return get_start_values(recentre_transforms(transforms, free));
}

StartSelector::Parameters StartSelector::make_starts(const std::vector<double> &values) const
{
  Parameters starts = settings.unknowns;
  const std::vector<double> typical_changes = get_typical_changes(values);
  for (std::size_t k = 0; k < starts.size(); ++k)
  {
    starts[k].initial_guess = values[k];
    if (inverse_problem.transforms[k].is_linear())
      starts[k].scale =
          std::max(typical_changes[k], inverse_problem.transforms[k].is_level() ? 0 : std::abs(values[k]));
  }
  return starts;
}

StartSelector::Parameters StartSelector::select_initial_starts() const
{
  ParameterTransforms transforms = inverse_problem.transforms;
  for (std::size_t k = 0; k < transforms.size(); ++k)
  {
    ParameterTransform &transform = transforms[k];
    transform.start = limit_guess(k, get_start_values(transforms));
    if (transform.is_linear() && !is_driven(get_start_values(transforms)))
      transform.start += transform.scale = min_driving_change * std::max(1.0, std::abs(transform.start));
  }
  return make_starts(raise_scales(transforms));
}

std::optional<StartSelector::Parameters> StartSelector::select_restart(const Parameters &starts,
                                                                       const std::vector<double> &values) const
{
  if (!is_driven(values))
    return std::nullopt;
  const ParameterTransforms transforms = select_unknowns(starts, problem, settings.paper_scales).transforms;
  const Scales used = get_scales(get_start_values(transforms));
  const Scales needed = get_scales(values);
  bool needs_restart = is_far(used.speed, needed.speed) || is_far(used.pressure, needed.pressure) ||
                       is_far(used.temperature, needed.temperature);
  const Parameters next_starts = make_starts(values);
  for (std::size_t k = 0; k < values.size(); ++k)
  {
    const double distance = std::abs(transforms[k].get_free_variable(values[k]));
    needs_restart |= transforms[k].is_linear()
                         ? distance > max_scale_error || is_far(transforms[k].scale, next_starts[k].scale)
                         : distance > std::log(max_guess_error);
  }
  return needs_restart ? std::optional(next_starts) : std::nullopt;
}
} // namespace dealpinn
