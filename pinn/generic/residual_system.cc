#include "pinn/generic/residual_system.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
/// On a boundary, by derivative order. Values are weighted more than slopes, as in the built-in equations.
constexpr std::array boundary_order_weights{exact_data_weight, 6.0, 1.0};

constexpr std::size_t probe_point_count = 100;

/// Of the probing states, in typical magnitudes. It keeps a field within the range that the user expects.
constexpr double max_amplitude = 0.5;

unsigned get_channel_order(const std::size_t channel, const unsigned dim)
{
  return channel == 0 ? 0 : (channel <= dim ? 1 : 2);
}
} // namespace

double RowSensitivity::get_weight(const bool is_on_boundary) const
{
  double size = 0;
  for (std::size_t order = 0; order < changes.size(); ++order)
    size = std::hypot(size, changes.at(order) / (is_on_boundary ? boundary_order_weights.at(order) : 1));
  return size > 0 ? 1 / size : 0;
}

void ResidualSystem::set_inputs(const std::vector<Point> &nodes, const Point &periods)
{
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    const Feature coordinate = normalised({Feature::Kind::coordinate, axis}, nodes);
    lengths[axis] = 0.5 / coordinate.scale; // a quarter of the extent
    if (periods[axis] == 0)
      inputs.push_back(coordinate);
    else
      for (const Feature::Kind kind : {Feature::Kind::sine, Feature::Kind::cosine})
        inputs.push_back({kind, axis, periods[axis]});
  }
}

double ResidualSystem::get_squared_distance(const Point &first, const Point &second) const
{
  double sum = 0;
  for (unsigned axis = 0; axis < dim; ++axis)
    sum += std::pow((first[axis] - second[axis]) / lengths[axis], 2);
  return sum;
}

ResidualProbe ResidualSystem::probe_residuals(const ResidualSet &set,
                                              const CollocationPoints &points,
                                              const TypicalState &state,
                                              const std::function<double()> &draw_amplitude) const
{
  const JetShape shape{dim, set.order};
  std::array<double, max_channels> channel_scales{1};
  for (unsigned i = 0; i < dim; ++i)
  {
    channel_scales.at(JetShape::channel(i)) = 1 / lengths[i];
    for (unsigned j = i; j < dim; ++j)
      channel_scales.at(shape.channel(i, j)) = 1 / (lengths[i] * lengths[j]);
  }
  std::vector<double> magnitudes;
  for (unsigned channel = 0; channel < shape.n_channels(); ++channel)
    for (const FieldMagnitude &output : state.outputs)
      magnitudes.push_back(output.size * channel_scales.at(channel));

  std::vector<double> jets;
  while (jets.size() < points.size() * magnitudes.size())
    for (std::size_t k = 0; k < magnitudes.size(); ++k)
      jets.push_back((k < state.outputs.size() ? state.outputs[k].offset : 0) + draw_amplitude() * magnitudes[k]);
  magnitudes.resize(magnitudes.size() + state.parameters.size(), 1);

  const std::size_t row_count = points.size() * set.row_names.size();
  ResidualProbe probe{std::vector<double>(row_count), std::vector<double>(row_count * magnitudes.size())};
  set.evaluate(points,
               {0, points.size(), jets.data(), state.parameters.data(), probe.residuals.data(), probe.changes.data()});
  for (std::size_t k = 0; k < probe.changes.size(); ++k)
    probe.changes[k] *= magnitudes[k % magnitudes.size()];
  return probe;
}

std::vector<RowSensitivity> ResidualSystem::summarise_probe(const ResidualSet &set,
                                                            const TypicalState &state,
                                                            const ResidualProbe &probe,
                                                            const std::size_t first_point,
                                                            const std::size_t point_count) const
{
  const std::size_t n_jets = JetShape{dim, set.order}.n_channels() * state.outputs.size();
  const std::size_t n_variables = n_jets + state.parameters.size();
  const double factor = 1 / std::sqrt(static_cast<double>(point_count));
  std::vector rows(set.row_names.size(), RowSensitivity{{}, std::vector<double>(state.parameters.size())});
  for (std::size_t index = first_point * rows.size(); index < (first_point + point_count) * rows.size(); ++index)
    for (std::size_t k = 0; k < n_variables && std::isfinite(probe.residuals[index]); ++k)
    {
      RowSensitivity &row = rows[index % rows.size()];
      double &sum = k < n_jets ? row.changes.at(get_channel_order(k / state.outputs.size(), dim))
                               : row.parameter_slopes[k - n_jets];
      if (const double change = probe.changes[index * n_variables + k]; change != 0 && std::isfinite(change))
        sum = std::hypot(sum, factor * change);
    }
  return rows;
}

std::vector<RowSensitivity> ResidualSystem::estimate_sensitivities(const ResidualSet &set,
                                                                   const TypicalState &state) const
{
  Random random(0, Stream::probes);
  const CollocationPoints points = set.region.draw_points(probe_point_count, random);
  std::vector<RowSensitivity> rows;
  // Positive amplitudes come first, since a residual may be undefined for a negative field.
  for (const double min_amplitude : {0.0, -1.0})
  {
    const auto draw_amplitude = [&] { return min_amplitude + (max_amplitude - min_amplitude) * random.uniform(); };
    rows = summarise_probe(set, state, probe_residuals(set, points, state, draw_amplitude), 0, points.size());
    if (std::all_of(rows.begin(), rows.end(), [](const RowSensitivity &row) { return row.get_weight(false) > 0; }))
      break;
  }
  return rows;
}

TypicalState ResidualSystem::make_state(const Starts &starts) const
{
  TypicalState state{starts.fields, {}};
  for (const UnknownParameter &parameter : starts.parameters) // a factor of zero would hide a derivative
    state.parameters.push_back(parameter.initial_guess == 0 ? 1 : parameter.initial_guess);
  if (!auxiliary_outputs)
    return state;

  const std::size_t n_auxiliary = auxiliary_outputs->row_names.size();
  state.outputs.resize(fields.size() + n_auxiliary, {0, 0});
  Random random(0, Stream::probes);
  const std::vector<double> values =
      probe_residuals(*auxiliary_outputs, auxiliary_outputs->region.draw_points(probe_point_count, random), state,
                      [&] { return random.uniform(); })
          .residuals;
  // The geometric mean lies between the fluxes of materials in series and in parallel.
  for (std::size_t output = 0; output < n_auxiliary; ++output)
  {
    std::vector<double> logarithms;
    for (std::size_t k = output; k < values.size(); k += n_auxiliary)
      if (std::isnormal(values[k]))
        logarithms.push_back(std::log(std::abs(values[k])));
    state.outputs[fields.size() + output].size = logarithms.empty() ? 0 : std::exp(mean(logarithms));
  }
  return state;
}
} // namespace dealpinn
