#include "pinn/loss/data_set.h"

#include "fe_reference/base/statistics.h"
#include "pinn/loss/loss_options.h"

namespace dealpinn
{
double compute_noise_weight(const TrainingData &training_data)
{
  for (const auto &[field, readings] : training_data.values)
  {
    const double precise = loss_options.precise_deviation * (maximum(readings) - minimum(readings));
    for (const Measurement &measurement : training_data.measurements)
      if (const auto found = measurement.readings.find(field);
          found != measurement.readings.end() && found->second.sigma > 0 && found->second.sigma < precise)
        return loss_options.min_noise_weight;
  }
  const auto noisy_count = static_cast<double>(std::max<std::size_t>(training_data.n_noisy, 1));
  return std::clamp(std::sqrt(loss_options.remaining_equation_loss / noisy_count), loss_options.min_noise_weight,
                    loss_options.max_noise_weight);
}

DataSet::DataSet(const Formulation &formulation_,
                 const Measurements &measurements,
                 const MeasurementKind kind,
                 const Field &field_,
                 const double noise_weight_,
                 const bool is_guide)
    : field(field_), formulation(formulation_),
      name((is_guide ? "start " : (kind == MeasurementKind::sensor ? "sensors " : "boundary ")) + field_.name),
      noise_weight(noise_weight_)
{
  std::vector<Point> positions;
  std::vector<double> values;
  for (const Measurement &measurement : measurements)
    if (const auto reading = measurement.readings.find(field);
        measurement.kind == kind && reading != measurement.readings.end())
    {
      positions.push_back(measurement.point);
      values.push_back(reading->second.value);
      sigmas.push_back(formulation.has_statistical_weights ? reading->second.sigma : 0);
      is_noisy |= reading->second.sigma > 0;
    }
  if (values.empty())
    return;

  const std::vector<ReadingWeight> weights = formulation.get_reading_weights(field, kind, positions, values);
  std::map<std::size_t, double> group_sizes;
  for (const ReadingWeight &weight : weights)
    group_sizes[weight.group] += weight.density;
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    const auto &[weight, point_factor, density, group] = weights[i];
    fractions.push_back(density / (group_sizes[group] * static_cast<double>(group_sizes.size())));
    data.push_back({positions[i], values[i],
                    weight * (is_guide ? loss_options.guide_weight : 1) * std::sqrt(fractions[i]) * point_factor});
  }
}

unsigned DataSet::count_opening_steps() const
{
  return is_noisy ? loss_options.n_noise_decay_steps : 0;
}

std::vector<DataSet::Datum> DataSet::weight_by_noise(const unsigned step) const
{
  const double remaining_decay = std::max(0.0, 1 - 1.0 * step / loss_options.n_noise_decay_steps);
  const double noise_residual = noise_weight * std::pow(loss_options.initial_noise_factor, remaining_decay);
  std::vector<Datum> weighted = data;
  for (std::size_t i = 0; i < data.size(); ++i)
    weighted[i].weight /= std::hypot(1, data[i].weight * sigmas[i] / noise_residual);
  return weighted;
}

ResidualBlockPointer DataSet::make_misfit_block(std::vector<Datum> selected) const
{
  const Readout &readout = formulation.readouts.at(field);
  ResidualBlock block{{name}, readout.axis ? 1U : 0U, std::vector<Point>(selected.size()), {}, is_noisy, true};
  std::transform(selected.begin(), selected.end(), block.points.begin(), std::mem_fn(&Datum::position));
  const std::size_t jet_count =
      std::size_t{JetShape{formulation.dim, block.order}.n_channels()} * formulation.n_outputs;
  const std::size_t variable_count = jet_count + formulation.n_unknowns;
  const std::size_t jet =
      (readout.axis ? JetShape::channel(*readout.axis) : 0) * formulation.n_outputs + readout.output;
  block.evaluate = [=, readings = std::move(selected)](const Batch &batch)
  {
    if (batch.derivatives != nullptr)
      std::fill_n(batch.derivatives, batch.count * variable_count, 0.0);
    for (std::size_t i = 0; i < batch.count; ++i)
    {
      const Datum &datum = readings[batch.first + i];
      batch.residuals[i] =
          (readout.offset + readout.scale * batch.jets[i * jet_count + jet] - datum.value) * datum.weight;
      if (batch.derivatives != nullptr)
        batch.derivatives[i * variable_count + jet] = readout.scale * datum.weight;
    }
  };
  return std::make_shared<const ResidualBlock>(std::move(block));
}

std::pair<ResidualBlockPointer, std::vector<double>> DataSet::make_validation_block(const std::size_t max_count) const
{
  Random random(0, Stream::probes);
  std::vector<Datum> selected = weight_by_noise(loss_options.n_noise_decay_steps);
  selected.erase(std::remove_if(selected.begin(), selected.end(), [](const Datum &datum) { return datum.weight == 0; }),
                 selected.end());
  selected = draw_subset(selected, max_count, random);
  std::vector<double> weights(selected.size());
  std::transform(selected.begin(), selected.end(), weights.begin(), std::mem_fn(&Datum::weight));
  return {make_misfit_block(std::move(selected)), weights};
}

ResidualBlockPointer DataSet::make_block(const std::size_t max_count, const unsigned step, Random &random) const
{
  if (is_noisy)
    return make_misfit_block(weight_by_noise(step));
  if (data.size() <= max_count)
    return make_misfit_block(data);
  std::vector<Datum> drawn;
  for (const std::size_t i : random.stratified(fractions, max_count))
    drawn.emplace_back(data[i]).weight /= std::sqrt(fractions[i] * static_cast<double>(max_count));
  return make_misfit_block(std::move(drawn));
}
} // namespace dealpinn
