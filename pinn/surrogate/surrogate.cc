#include "pinn/network/torch_device.h"
#include "pinn/surrogate/plate_network.h"

#include <torch/utils.h>

namespace dealpinn
{
namespace
{
constexpr unsigned max_bounding_passes = 200;

/// Calls `action(tensor, index of its first plate)` for one batch of the plates after the other.
template <typename Action>
void for_each_batch(const Plates &plates, const Surrogate &surrogate, const Action &action)
{
  const torch::NoGradGuard no_gradients;
  const std::size_t batch_size = surrogate.batch_size();
  for (std::size_t first = 0; first < plates.size(); first += batch_size)
    action(to_tensor(Plates(&plates[first], plates.data() + std::min(first + batch_size, plates.size())))
               .to(surrogate.network->device()),
           first);
}

/// The equations that a bound refers to. The zeros of a learned kernel are only zero to rounding.
Stencil bounded_law(Stencil kernel)
{
  if (distance(kernel, five_point_stencil) < 1e-6)
    return five_point_stencil;
  for (std::array<double, 3> &row : kernel)
    std::replace_if(
        row.begin(), row.end(), [](const double entry) { return std::abs(entry) < 1e-11; }, 0);
  return kernel;
}

/// The greatest error for each unit of residual, by the maximum principle: if no neighbour has a positive weight, and a
/// barrier w ≥ 0 has a residual of at least m > 0 everywhere, then |error| ≤ w max |residual| / m.
std::optional<double> error_per_residual(const torch::Tensor &law, const std::int64_t size)
{
  const torch::Tensor place = torch::arange(size, torch::kDouble);
  const torch::Tensor parabola = place * (size - 1 - place);
  const torch::Tensor barrier = parabola.view({1, 1, 1, -1}) + parabola.view({1, 1, -1, 1});
  const auto least = torch::conv2d(barrier, law).min().item<double>();
  if ((law > 0).sum().item<int>() > 1 || least <= 0)
    return std::nullopt;
  return barrier.max().item<double>() / least;
}
} // namespace

Surrogate::Surrogate(const SurrogateDesign &design_, const std::uint32_t seed, const Device device) : design(design_)
{
  Random random(seed, Stream::weights);
  if (design.architecture == Architecture::paper)
    network = make_paper_unet(design.width, random);
  else
    network = std::make_shared<MultigridUNet>(design.kernel, random);
  network->move_to(torch_device(device));
}

Plates Surrogate::predict(const Plates &plates) const
{
  Plates fields = plates;
  for_each_batch(plates, *this,
                 [&](const torch::Tensor &batch, const std::size_t first)
                 {
                   const torch::Tensor result = network->forward(batch, design, false).cpu().contiguous();
                   for (std::int64_t k = 0; k < result.size(0); ++k)
                     std::copy_n(result[k].data_ptr<double>(), result[k].numel(),
                                 fields[first + k].temperatures.begin());
                 });
  return fields;
}

/// The maximum principle alone overestimates the error of a rough residual a thousandfold. So further passes turn the
/// residual into a change of the field, and the principle bounds only what they leave. This holds whatever they do.
std::optional<std::vector<double>> Surrogate::error_bounds(const Plates &fields) const
{
  torch::Tensor law = to_tensor(bounded_law(design.kernel));
  const std::optional<double> gain = error_per_residual(law, fields.front().n_columns);
  if (!gain)
    return std::nullopt;
  law = law.to(network->device());
  MultigridUNet solver(bounded_law(design.kernel));
  solver.move_to(network->device());
  if (design.architecture == Architecture::multigrid)
    solver.weights = network->weights;
  const double rounding = 10 * std::numeric_limits<double>::epsilon() * law.abs().sum().item<double>();

  std::vector<double> bounds;
  for_each_batch(fields, *this,
                 [&](const torch::Tensor &batch, std::size_t /*first*/)
                 {
                   torch::Tensor better = batch;
                   torch::Tensor best = torch::full({batch.size(0)}, HUGE_VAL, batch.options());
                   for (unsigned pass = 0; pass < max_bounding_passes; ++pass, better = solver.improve(better))
                   {
                     const torch::Tensor certain = peak(better - batch) + *gain * rounding * peak(better);
                     const torch::Tensor rest = *gain * peak(residual_of(better, law));
                     best = torch::fmin(best, certain + rest);
                     if ((rest <= 2 * certain).all().item<bool>())
                       break;
                   }
                   for (const double bound : download(best))
                     bounds.push_back(bound);
                 });
  return bounds;
}

std::size_t Surrogate::n_weights() const
{
  std::size_t count = 0;
  for (const torch::Tensor &tensor : network->weights)
    count += tensor.numel();
  return count;
}
} // namespace dealpinn
