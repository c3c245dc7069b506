#include "pinn/network/model.h"

#include "pinn/network/fused_network.h"

namespace dealpinn
{
namespace
{
unsigned channel_of(const Readout &field, const JetShape &shape, const std::optional<unsigned> &along)
{
  if (along)
    return field.axis ? shape.channel(*field.axis, *along) : JetShape::channel(*along);
  return field.axis ? JetShape::channel(*field.axis) : 0;
}
} // namespace

std::vector<std::vector<double>>
predict(const Model &model, const std::vector<Point> &points, const std::optional<unsigned> along)
{
  const bool needs_derivatives =
      std::any_of(model.fields.begin(), model.fields.end(), [](const Readout &field) { return field.axis; });
  const JetShape shape{model.dim, (needs_derivatives ? 1U : 0U) + (along ? 1U : 0U)};
  const std::size_t n_input_jets = shape.n_channels() * model.inputs.size();
  PackedNetwork<double> network(model.network);
  network.load(model.parameters.data());

  std::vector<std::vector<double>> values(model.fields.size(), std::vector<double>(points.size()));
#pragma omp parallel
  {
    NetworkTile<double> tile(network, model.dim);
    std::vector<double> inputs(points_per_tile * n_input_jets);
#pragma omp for
    for (std::size_t first = 0; first < points.size(); first += points_per_tile)
    {
      const std::size_t count = std::min(points_per_tile, points.size() - first);
      for (std::size_t i = 0; i < count; ++i)
        map_inputs(model.inputs, points[first + i], shape, &inputs[i * n_input_jets]);
      const double *jets = tile.forward(inputs.data(), count, shape.order);
      for (std::size_t f = 0; f < values.size(); ++f)
        for (std::size_t i = 0; i < count; ++i)
        {
          const Readout &field = model.fields[f];
          const std::size_t row = i * shape.n_channels() + channel_of(field, shape, along);
          values[f][first + i] =
              (along ? 0 : field.offset) + field.scale * jets[row * model.network.n_outputs() + field.output];
        }
    }
  }
  return values;
}

std::vector<std::vector<double>> predict(const Model &model, const std::vector<Point> &points, const Ranks &ranks)
{
  const auto [first, end] = ranks.get_local_range(points.size());
  std::vector<std::vector<double>> values = predict(model, {points.data() + first, points.data() + end});
  for (std::vector<double> &field : values)
    field = ranks.join(std::move(field), points.size());
  return values;
}
} // namespace dealpinn
