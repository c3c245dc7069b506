#include "pinn/flow/flow_formulation.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/problem/field_ranges.h"
#include "pinn/diagnostics/verdict_options.h"
#include "pinn/flow/architecture.h"
#include "pinn/flow/balances.h"

namespace dealpinn
{
namespace
{
/// With no temperature measured, the weight of the energy equation rises from `initial_energy_factor` times its final
/// value over the second half of these steps. The heat of a flow that is still wrong would mislead the flow.
constexpr unsigned flow_first_steps = 60;
constexpr double initial_energy_factor = 1e-3;

/// A greater final weight would distort the flow in the corners to lower the energy residual.
constexpr double unmeasured_energy_weight = 0.15;

/// In a plug, a wrong stress leaves almost no residual, and the pressure is wrong with it. A network with patches can
/// satisfy higher weights, but stalls if it has them from the start. So they increase between these steps.
constexpr ResidualWeights patched_weights{6, 6};
constexpr unsigned patch_ramp_begin = 40;
constexpr unsigned patch_ramp_end = 160;

/// The weights on the misfits of exact readings over their scale, where they differ from `exact_data_weight`.
struct DataWeights
{
  /// This matches `patched_weights`. The upstream temperature affects only the last digits of a reading.
  double patched_temperature = 100;

  /// Velocities on the boundary reach into the corners, where no network fits them.
  double boundary_flow = 7;
  double resolved_boundary_flow = 15;

  /// A small velocity component is scaled by its own magnitude, down to this fraction of the speed.
  double min_speed_fraction = 0.3;

  /// Nguyen et al. have these on the mean squares of the boundary data.
  double paper_boundary_ux = 100;
  double paper_boundary_velocity = 10;

  /// They scale readings by their RMS, which is replaced if it is below this fraction of the field's scale.
  double paper_min_rms_fraction = 1e-6;
};
constexpr DataWeights data_weights;

/// A velocity component or a pressure that hardly varies is measured against this fraction of the speed or the stress.
constexpr double min_range_fraction = 0.2;

/// In K: the range against which a constant temperature is measured.
constexpr double isothermal_range = 1;
} // namespace

FlowFormulation::FlowFormulation(const InverseProblem &inverse_problem,
                                 const Mesh &mesh,
                                 const TrainingData &training_data,
                                 const PinnSettings &settings_)
    : domain(get_thermal_flow(*inverse_problem.initial_problem),
             mesh,
             settings_.resolves_corners,
             settings_.patch_width > 0),
      equations(
          std::make_shared<const FlowEquations>(inverse_problem, settings_.equations, domain.sampler, training_data)),
      settings(settings_), knowledge(training_data.boundary),
      trains_flow_first(equations->is_local() && equations->problem.with_flow && equations->problem.with_heat &&
                        training_data.values.count(Field::T) == 0),
      flow_rates(equations, domain, training_data), boundaries(domain.sampler.boundaries)
{
  const ThermalFlow &problem = equations->problem;
  dim = equations->dim;
  n_outputs = equations->n_outputs;
  for (const Field &field : problem.get_fields(dim))
    readouts[field] = (*equations)[field];
  if (problem.with_flow && training_data.values.count(Field::p) == 0 &&
      !(knowledge == BoundaryKnowledge::conditions && problem.fixes_pressure_level()))
    floating_fields = {Field::p};
  transforms = inverse_problem.transforms;
  n_unknowns = equations->n_unknowns();
  evaluation_points = domain.sampler.nodes;
  n_opening_steps = std::max(trains_flow_first ? flow_first_steps : 0, domain.patches.empty() ? 0 : patch_ramp_end);
  has_statistical_weights = equations->is_local();

  for (const Corner &corner : domain.corners)
    for (CollocationPoints &boundary : boundaries)
      if (corner.has_jump)
        boundary.erase(std::remove_if(boundary.begin(), boundary.end(),
                                      [&](const CollocationPoint &point) { return point.node == corner.node; }),
                       boundary.end());
}

Model FlowFormulation::make_model(const std::uint32_t seed) const
{
  return make_flow_model(*equations, domain, settings, seed);
}

CollocationPoints FlowFormulation::draw_points(const std::size_t /*set*/,
                                               const std::size_t count,
                                               const Model &model,
                                               Random &random) const
{
  return domain.sampler.draw_interior(settings.distribution, count, model.parameters.size(), random);
}

ResidualWeights FlowFormulation::get_residual_weights(const unsigned step) const
{
  const double remaining_rise = std::clamp(2.0 - 2.0 * step / flow_first_steps, 0.0, 1.0);
  const double progress = (1.0 * step - patch_ramp_begin) / (patch_ramp_end - patch_ramp_begin);
  const double exponent = domain.patches.empty() ? 0 : std::clamp(progress, 0.0, 1.0);
  return {(trains_flow_first ? unmeasured_energy_weight * std::pow(initial_energy_factor, remaining_rise) : 1) *
              std::pow(patched_weights.energy, exponent),
          std::pow(patched_weights.plugs, exponent)};
}

ResidualBlockPointer
FlowFormulation::make_equation_block(const std::size_t /*set*/, CollocationPoints points, const unsigned step) const
{
  return make_interior_block(equations, std::move(points), get_residual_weights(step));
}

ResidualBlockPointer
FlowFormulation::make_indicator_block(const std::size_t /*set*/, CollocationPoints points, const unsigned step) const
{
  return make_interior_block(equations, std::move(points), {1, get_residual_weights(step).plugs});
}

ResidualBlocks FlowFormulation::make_condition_blocks(const std::size_t point_count, Random &random) const
{
  ResidualBlocks blocks;
  for (std::size_t b = 0; b < boundaries.size() && knowledge != BoundaryKnowledge::none; ++b)
  {
    if (knowledge == BoundaryKnowledge::conditions && equations->problem.knows_some_of(b))
      blocks.push_back(make_condition_block(equations, b, draw_by_density(boundaries[b], point_count, random)));
    if (equations->stream_function && equations->problem.boundaries[b].is_impermeable())
      blocks.push_back(make_streamline_block(equations, draw_by_density(boundaries[b], point_count, random)));
  }
  return blocks;
}

/// The root of the weight on the mean square misfit in SI units.
double FlowFormulation::get_misfit_weight(const Field &field,
                                          const MeasurementKind kind,
                                          const std::vector<double> &values) const
{
  const double scale = is_velocity(field) ? equations->scales.speed : readouts.at(field).scale;
  const bool is_boundary_flow = kind == MeasurementKind::boundary && field != Field::T;
  if (!equations->is_local())
  {
    const double on_boundary =
        field == Field::ux ? data_weights.paper_boundary_ux : data_weights.paper_boundary_velocity;
    const double size = root_mean_square(values, readouts.at(field).offset);
    return std::sqrt(is_boundary_flow && is_velocity(field) ? on_boundary : 1) /
           (size > data_weights.paper_min_rms_fraction * scale ? size : scale);
  }
  double weight = exact_data_weight;
  if (field == Field::T && !domain.patches.empty())
    weight = data_weights.patched_temperature;
  else if (is_boundary_flow)
    weight = domain.resolves_corners ? data_weights.resolved_boundary_flow : data_weights.boundary_flow;
  const double size = std::max(maximum(values), -minimum(values));
  return weight / (is_velocity(field) ? std::clamp(size, data_weights.min_speed_fraction * scale, scale) : scale);
}

std::vector<ReadingWeight> FlowFormulation::get_reading_weights(const Field &field,
                                                                const MeasurementKind kind,
                                                                const std::vector<Point> &positions,
                                                                const std::vector<double> &values) const
{
  std::vector weights(values.size(), ReadingWeight{get_misfit_weight(field, kind, values)});
  for (std::size_t i = 0; i < weights.size(); ++i)
  {
    const CollocationPoint point = domain.sampler.locate_point(positions[i]);
    if (equations->is_local())
      weights[i].point_factor = field == Field::p ? point.corner_weight : point.get_relaxed_corner_weight();
    if (kind == MeasurementKind::boundary)
    {
      weights[i].density = point.sampling_density;
      // Each boundary has the same total weight, however many points it has.
      weights[i].group = equations->is_local() ? domain.sampler.find_nearest_boundary(positions[i]) : 0;
    }
  }
  return weights;
}

/// A training that saw only the pressure's gradient leaves its level arbitrary. The boundaries that state a normal
/// stress define it afterwards.
void FlowFormulation::fix_floating_fields(const std::vector<double> &unknowns, Model &model) const
{
  std::vector<double> excess;
  for (std::size_t b = 0; b < boundaries.size() && !floating_fields.empty(); ++b)
    if (equations->problem.boundaries[b].gives_normal_stress())
      for (const double value :
           evaluate(make_normal_stress_block(equations, b, domain.sampler.boundaries[b]), model, unknowns))
        excess.push_back(value);
  for (Readout &field : model.fields)
    if (field.name == Field::p.name && !excess.empty())
      field.offset += mean(excess);
}

std::map<std::string, double>
FlowFormulation::compute_imbalances(const Model &model, const std::vector<double> &unknowns, const Ranks &ranks) const
{
  return find_imbalances(equations, domain.mesh.nodes, model, unknowns, ranks);
}

std::map<Field, double> FlowFormulation::get_verdict_ranges(const NodalFields &fields,
                                                            const std::vector<double> &parameters,
                                                            const std::map<Field, double> &noise) const
{
  const Scales &scales = equations->scales;
  const double max_speed = get_max_speed(fields);
  double speed = max_speed < verdict_options.approximation_error * scales.speed ? scales.speed : max_speed;
  std::map<Field, double> ranges;
  for (const auto &[field, values] : fields)
  {
    ranges[field] = maximum(values) - minimum(values);
    speed = std::max(speed, is_velocity(field) ? ranges[field] : 0);
  }
  const double stress =
      equations->inverse_problem.make_problem(parameters)->estimate_pressure_scale(domain.mesh.nodes, fields);
  for (auto &[field, range] : ranges)
    if (field == Field::T)
      range = std::max(range, scales.is_isothermal || is_constant_field(field, range, noise) ? isothermal_range : 0);
    else
      range = std::max(range, min_range_fraction * (field == Field::p ? stress : speed));
  return ranges;
}
} // namespace dealpinn
