#include "pinn/generic/generic_formulation.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
/// A training tolerates scales that are wrong by this factor.
constexpr double max_scale_error = 30;

/// A field may exceed its size by less, since a training stalls early on large outputs.
constexpr double max_size_excess = 10;

/// The scale of an unknown is the magnitude of its guess, unless its typical change exceeds that by this factor.
constexpr double max_guess_deficit = 10;

/// The one state at which local weights are taken, in typical magnitudes.
constexpr double local_amplitude = 0.3;

/// In length scales: the distance from a singular point at which a residual has half its weight.
constexpr double singular_radius = 0.5;

constexpr std::size_t balance_point_count = 20000;

/// Of the typical terms of a balance. It is added to the gross flux, which vanishes in an equilibrium.
constexpr double min_gross_fraction = 0.01;

/// This many standard errors of the Monte Carlo rule do not count as an imbalance.
constexpr double quadrature_allowance = 3;

bool are_similar(const double first, const double second)
{
  return std::max(std::abs(first), std::abs(second)) <= max_scale_error * std::min(std::abs(first), std::abs(second));
}

/// The RMS of the scaled residuals of the equations. It is about the error of a field over its size.
double measure_residual(const TrainingOutcome &outcome, const std::size_t point_count)
{
  const Formulation &formulation = outcome.formulation;
  std::vector<double> unknowns;
  for (const ParameterTransform &transform : formulation.transforms)
    unknowns.push_back(transform.get_free_variable(outcome.parameters[unknowns.size()]));
  Random random(0, Stream::probes);
  double size = 0;
  for (std::size_t set = 0; set < formulation.n_equation_sets; ++set)
    for (const double residual : evaluate(
             formulation.make_equation_block(set, formulation.draw_points(set, point_count, outcome.model, random), 0),
             outcome.model, unknowns))
      size = std::hypot(size, residual);
  return size;
}
} // namespace

FieldMagnitude measure_magnitude(const std::vector<double> &values)
{
  return {(maximum(values) + minimum(values)) / 2, (maximum(values) - minimum(values)) / 2};
}

GenericFormulation::GenericFormulation(const ResidualSystem &system_,
                                       const Starts &starts,
                                       const PinnSettings &settings_)
    : typical_changes(starts.parameters.size()), system(system_), settings(settings_), state(system.make_state(starts))
{
  dim = system.dim;
  n_outputs = static_cast<unsigned>(state.outputs.size());
  for (unsigned f = 0; f < system.fields.size(); ++f)
    readouts[system.fields[f]] = {system.fields[f].name, f, state.outputs[f].size, state.outputs[f].offset};
  floating_fields = system.floating_fields;
  n_unknowns = starts.parameters.size();
  n_equation_sets = system.equations.size();
  evaluation_points = system.evaluation_points;

  for (const ResidualSet &set : system.equations)
    row_weights.push_back(compute_row_weights(set, false));
  for (const ResidualSet &set : system.conditions)
    row_weights.push_back(compute_row_weights(set, true));
  for (std::size_t k = 0; k < n_unknowns; ++k)
  {
    const double guess = starts.parameters[k].initial_guess;
    transforms.push_back(make_transform({}, guess, ParameterKind::material));
    if (typical_changes[k] > max_guess_deficit * std::abs(guess))
      transforms.back().scale = typical_changes[k];
  }
}

/// Also lowers `typical_changes`.
std::vector<double> GenericFormulation::compute_row_weights(const ResidualSet &set, const bool is_on_boundary)
{
  std::vector<double> weights;
  for (const RowSensitivity &row : system.estimate_sensitivities(set, state))
  {
    weights.push_back(set.weight * row.get_weight(is_on_boundary));
    for (std::size_t k = 0; k < n_unknowns; ++k)
      if (const double change = 1 / (row.get_weight(false) * row.parameter_slopes[k]);
          std::isfinite(change) && (typical_changes[k] == 0 || change < typical_changes[k]))
        typical_changes[k] = change;
  }
  return weights;
}

bool GenericFormulation::has_similar_scales(const GenericFormulation &other) const
{
  for (std::size_t set = 0; set < row_weights.size(); ++set)
    if (!std::equal(row_weights[set].begin(), row_weights[set].end(), other.row_weights[set].begin(), are_similar))
      return false;
  return std::equal(transforms.begin(), transforms.end(), other.transforms.begin(),
                    [](const auto &first, const auto &second) { return are_similar(first.scale, second.scale); });
}

Model GenericFormulation::make_model(const std::uint32_t seed) const
{
  const Network network({make_layer_sizes(system.inputs.size(), settings.depth, settings.width, n_outputs)},
                        settings.activation);
  Model model{dim, system.inputs, network, network.initial_parameters(Initialisation::small_outputs, seed),
              {},  system.domain};
  for (const Field &field : system.fields)
    model.fields.push_back(readouts.at(field));
  return model;
}

CollocationPoints GenericFormulation::draw_points(const std::size_t set,
                                                  const std::size_t count,
                                                  const Model & /*model*/,
                                                  Random &random) const
{
  return system.equations[set].region.draw_points(count, random);
}

ResidualBlockPointer
GenericFormulation::make_equation_block(const std::size_t set, CollocationPoints points, const unsigned /*step*/) const
{
  return make_mean_square_block(system.equations[set], std::move(points), row_weights[set]);
}

ResidualBlocks GenericFormulation::make_condition_blocks(const std::size_t point_count, Random &random) const
{
  ResidualBlocks blocks;
  for (const ResidualSet &set : system.conditions)
    blocks.push_back(make_mean_square_block(set,
                                            set.region.draw_points(system.condition_point_factor * point_count, random),
                                            row_weights[n_equation_sets + blocks.size()]));
  return blocks;
}

ResidualBlockPointer GenericFormulation::make_mean_square_block(const ResidualSet &set,
                                                                CollocationPoints points,
                                                                const std::vector<double> &weights) const
{
  const ResidualProbe probe = set.has_local_weights
                                  ? system.probe_residuals(set, points, state, [] { return local_amplitude; })
                                  : ResidualProbe{};
  std::vector<double> factors;
  std::vector<RowSensitivity> local_rows;
  for (std::size_t i = 0; i < points.size(); ++i)
  {
    if (set.has_local_weights)
      local_rows = system.summarise_probe(set, state, probe, i, 1);
    double point_factor = std::sqrt(points[i].importance_weight / static_cast<double>(points.size()));
    for (const Point &singular : system.singular_points)
      point_factor /= 1 + singular_radius * singular_radius / system.get_squared_distance(points[i].point, singular);
    for (std::size_t row = 0; row < weights.size(); ++row)
    {
      const double local_weight = local_rows.empty() ? 0 : set.weight * local_rows[row].get_weight(false);
      factors.push_back((local_weight > 0 ? local_weight : weights[row]) * point_factor);
    }
  }
  return make_block(set, std::move(points), std::move(factors));
}

ResidualBlockPointer
GenericFormulation::make_block(const ResidualSet &set, CollocationPoints points, std::vector<double> factors) const
{
  // Each physical variable is offset + scale × a jet of the network, or × a trained unknown.
  std::vector<double> scales;
  for (unsigned channel = 0; channel < JetShape{dim, set.order}.n_channels(); ++channel)
    for (const FieldMagnitude &output : state.outputs)
      scales.push_back(output.size);
  for (const ParameterTransform &transform : transforms)
    scales.push_back(transform.scale);

  ResidualBlock block{set.row_names, set.order, get_positions(points), {}};
  block.evaluate = [this, &set, scales, points = std::move(points), factors = std::move(factors)](const Batch &batch)
  {
    const std::size_t n_jets = scales.size() - n_unknowns;
    thread_local std::vector<double> values; // the parameters, then the jets
    values.resize(n_unknowns + batch.count * n_jets);
    for (std::size_t k = 0; k < n_unknowns; ++k)
      values[k] = transforms[k].get_value(batch.unknowns[k]);
    double *const jets = values.data() + n_unknowns;
    for (std::size_t i = 0; i < batch.count; ++i)
      for (std::size_t k = 0; k < n_jets; ++k)
        jets[i * n_jets + k] = (k < n_outputs ? state.outputs[k].offset : 0) + scales[k] * batch.jets[i * n_jets + k];

    set.evaluate(points, {batch.first, batch.count, jets, values.data(), batch.residuals, batch.derivatives});
    for (std::size_t row = 0; row < batch.count * set.row_names.size(); ++row)
    {
      const double factor = factors[batch.first * set.row_names.size() + row];
      batch.residuals[row] *= factor;
      for (std::size_t k = 0; k < scales.size() && batch.derivatives != nullptr; ++k)
        batch.derivatives[row * scales.size() + k] *= factor * scales[k];
    }
  };
  return std::make_shared<const ResidualBlock>(std::move(block));
}

std::map<std::string, double> GenericFormulation::compute_imbalances(const Model &model,
                                                                     const std::vector<double> &unknowns,
                                                                     const Ranks &ranks) const
{
  const std::size_t n_fields = system.fields.size();
  std::vector<double> net(n_fields);
  std::vector<double> gross(n_fields);
  std::vector<double> variance(n_fields); // of `net`, from the differences of successive points
  for (const ResidualSet &set : system.balances)
  {
    const CollocationPoints points = set.region.make_quadrature(balance_point_count);
    std::vector<double> weights;
    for (const CollocationPoint &point : points)
      weights.insert(weights.end(), n_fields, point.importance_weight);
    const std::vector<double> terms = evaluate(make_block(set, points, weights), model, unknowns, ranks);
    const std::vector<RowSensitivity> rows = system.estimate_sensitivities(set, state);
    for (std::size_t k = 0; k < terms.size(); ++k)
    {
      const std::size_t f = k % n_fields;
      net[f] += set.weight * terms[k];
      gross[f] += std::abs(terms[k]) + min_gross_fraction * weights[k] * norm(rows[f].changes);
      variance[f] += k < n_fields ? 0 : set.weight * std::pow(terms[k] - terms[k - n_fields], 2) / 2;
    }
  }
  std::map<std::string, double> imbalances;
  for (std::size_t f = 0; f < n_fields; ++f)
    if (gross[f] != 0)
      imbalances[system.fields[f].name] =
          std::max(std::abs(net[f]) - quadrature_allowance * std::sqrt(variance[f]), 0.0) / gross[f];
  return imbalances;
}

std::map<Field, double> GenericFormulation::get_verdict_ranges(const NodalFields &fields,
                                                               const std::vector<double> &parameters,
                                                               const std::map<Field, double> &noise) const
{
  // In a coupled system, the errors of the other fields give a constant field a small range.
  std::map<Field, double> ranges = Formulation::get_verdict_ranges(fields, parameters, noise);
  for (auto &[field, range] : ranges)
    if (const double size = readouts.at(field).scale; fields.size() > 1 && range / 2 < size / max_scale_error)
      range = size;
  return ranges;
}

std::unique_ptr<const Formulation> GenericTrainingProblem::make_formulation(const Starts &starts) const
{
  return std::make_unique<GenericFormulation>(system, starts, settings);
}

std::optional<Starts> GenericTrainingProblem::select_restart(const TrainingOutcome &outcome) const
{
  Starts next = outcome.starts;
  const std::vector<double> values = next.parameters.empty() ? std::vector<double>() : outcome.search_parameters();
  for (std::size_t k = 0; k < values.size(); ++k)
    next.parameters[k].initial_guess = values[k];
  bool needs_restart = !GenericFormulation(system, outcome.starts, settings)
                            .has_similar_scales(GenericFormulation(system, next, settings));

  std::vector<FieldMagnitude> trained;
  for (const std::vector<double> &field : predict(outcome.model, get_positions(system.evaluation_points)))
    trained.push_back(measure_magnitude(field));
  const bool are_all_small = std::equal(trained.begin(), trained.end(), next.fields.begin(),
                                        [](const FieldMagnitude &found, const FieldMagnitude &used)
                                        { return found.size < used.size / max_scale_error; });
  // A smaller relative range may be the approximation error of a constant field.
  const double min_resolved_size =
      are_all_small ? 0 : std::min(max_scale_error * measure_residual(outcome, settings.n_points), 1 / max_scale_error);
  for (std::size_t f = 0; f < trained.size(); ++f)
  {
    FieldMagnitude &field = next.fields[f];
    const double size = trained[f].size > min_resolved_size * field.size ? trained[f].size : field.size;
    needs_restart |= !are_similar(size, field.size) ||
                     std::abs(trained[f].offset - field.offset) + size > max_size_excess * field.size;
    field = {trained[f].offset, size};
  }
  return needs_restart ? std::optional(next) : std::nullopt;
}

std::vector<double> GenericTrainingProblem::get_typical_changes(const Formulation &formulation,
                                                                const std::vector<double> & /*values*/) const
{
  return dynamic_cast<const GenericFormulation &>(formulation).typical_changes;
}
} // namespace dealpinn
