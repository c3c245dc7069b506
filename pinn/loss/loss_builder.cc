#include "pinn/loss/loss_builder.h"

#include "fe_reference/base/statistics.h"
#include "pinn/loss/loss_options.h"

namespace dealpinn
{
LossBuilder::LossBuilder(const Formulation &formulation_,
                         const TrainingData &training_data,
                         const Measurements &guide,
                         const PinnSettings &settings_,
                         const std::uint32_t seed_,
                         Ranks ranks_)
    : formulation(formulation_), settings(settings_), ranks(std::move(ranks_)),
      noise_weight(compute_noise_weight(training_data)), seed(seed_),
      relies_on_sensors(training_data.boundary == BoundaryKnowledge::none || !formulation.transforms.empty())
{
  const auto add_set = [](std::vector<DataSet> &sets, DataSet set)
  {
    if (!set.empty())
      sets.push_back(std::move(set));
  };
  for (const auto &[field, readout] : formulation.readouts)
  {
    add_set(sensors, {formulation, training_data.measurements, MeasurementKind::sensor, field, noise_weight});
    add_set(boundary_data, {formulation, training_data.measurements, MeasurementKind::boundary, field, noise_weight});
    add_set(guides, {formulation, guide, MeasurementKind::sensor, field, noise_weight, true});
  }
}

ResidualBlocks LossBuilder::make_blocks(const SamplingRequest &request)
{
  const auto point_count = static_cast<std::size_t>(std::ceil(settings.n_points * request.point_fraction));
  ResidualBlocks blocks = formulation.make_integral_blocks(request.model);
  Random interior_random(seed, Stream::collocation, request.index);
  for (std::size_t set = 0; set < formulation.n_equation_sets; ++set)
  {
    CollocationPoints points = draw_interior(set, point_count, request, interior_random);
    if (set == 0 && request.point_fraction <= 1)
      collocation_points = get_positions(points);
    blocks.push_back(formulation.make_equation_block(set, std::move(points), request.step));
  }

  // Points that stay for the whole training must cover the boundary and the data well, so they are not subsampled.
  const bool is_redrawn = settings.training.redraw_interval > 0;
  const std::size_t boundary_count =
      is_redrawn
          ? std::max(point_count / loss_options.interior_points_per_boundary_point, loss_options.min_boundary_points)
          : settings.n_points;
  Random random(seed, Stream::boundary, request.index);
  for (ResidualBlockPointer &block : formulation.make_condition_blocks(boundary_count, random))
    blocks.push_back(std::move(block));

  // If the boundary determines the solution too, a few sensors in each step do as well as many.
  const std::size_t reading_count = loss_options.readings_per_boundary_point * boundary_count;
  const std::size_t sensor_count = relies_on_sensors ? point_count : reading_count;
  for (const DataSet &set : sensors)
    blocks.push_back(
        set.make_block(is_redrawn ? sensor_count : std::numeric_limits<std::size_t>::max(), request.step, random));
  for (const DataSet &set : boundary_data)
    blocks.push_back(set.make_block(reading_count, request.step, random));
  for (const DataSet &set : guides)
    blocks.push_back(
        set.make_block(request.step < loss_options.n_guided_steps ? boundary_count : 0, request.step, random));
  return blocks;
}

unsigned LossBuilder::count_opening_steps() const
{
  unsigned step_count = std::max(formulation.n_opening_steps, guides.empty() ? 0 : loss_options.n_guided_steps);
  for (const std::vector<DataSet> *sets : {&sensors, &boundary_data})
    for (const DataSet &set : *sets)
      step_count = std::max(step_count, set.count_opening_steps());
  return step_count;
}

std::vector<double> LossBuilder::compute_residual_norms(const std::size_t set,
                                                        const CollocationPoints &points,
                                                        const SamplingRequest &request) const
{
  const std::vector<double> rows =
      evaluate(formulation.make_indicator_block(set, points, request.step), request.model, request.unknowns, ranks);
  const std::size_t row_count = rows.size() / points.size();
  std::vector<double> norms(points.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    norms[i / row_count] += rows[i] * rows[i] * static_cast<double>(points.size());
  std::transform(norms.begin(), norms.end(), norms.begin(), [](const double square) { return std::sqrt(square); });
  return norms;
}

CollocationPoints LossBuilder::draw_interior(const std::size_t set,
                                             const std::size_t count,
                                             const SamplingRequest &request,
                                             Random &random) const
{
  if (settings.distribution != Distribution::adaptive || request.step < loss_options.first_adaptive_step)
    return formulation.draw_points(set, count, request.model, random);

  // The density is |r| / mean |r| + 1, as in Wu et al. (2023). Each point is weighted by its inverse, so the expected
  // loss stays the same, and only its variance from step to step decreases.
  CollocationPoints candidates =
      formulation.draw_points(set, loss_options.candidates_per_point * count, request.model, random);
  if (candidates.size() <= count)
    return candidates;
  std::vector<double> density = compute_residual_norms(set, candidates, request);
  const double mean_norm = mean(density) + std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < density.size(); ++i)
  {
    density[i] = (density[i] / mean_norm + 1) / 2;
    candidates[i].importance_weight /= density[i];
  }
  return draw_weighted(candidates, density, count, random);
}
} // namespace dealpinn
