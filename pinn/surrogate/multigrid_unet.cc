#include "pinn/surrogate/plate_network.h"

namespace dealpinn
{
namespace
{
constexpr std::int64_t filter_size = 5;
constexpr std::size_t n_filter_levels = 3; // the last one serves all below it
constexpr std::size_t max_levels = 16;

/// The kernel that a grid of half the size sees: interpolate, apply the kernel, and sum back.
torch::Tensor coarser_kernel(const torch::Tensor &kernel)
{
  const torch::Tensor tent = to_tensor(Stencil{{{0.25, 0.5, 0.25}, {0.5, 1, 0.5}, {0.25, 0.5, 0.25}}});
  const torch::Tensor product = torch::conv2d(torch::conv2d(torch::constant_pad_nd(kernel, {4, 4, 4, 4}), tent), tent);
  return product.slice(2, 1, 7, 2).slice(3, 1, 7, 2).contiguous();
}
} // namespace

MultigridUNet::MultigridUNet(const Stencil &kernel_) : kernel(to_tensor(kernel_))
{
  for (torch::Tensor next = kernel; level_kernels.size() < max_levels; next = coarser_kernel(next))
    level_kernels.push_back(next.to(torch::kFloat));
  constants = level_kernels;
  constants.push_back(kernel);
  weights = {torch::zeros({n_filter_levels, 2, 1, 1, filter_size, filter_size})};
  weights[0].select(5, filter_size / 2).select(4, filter_size / 2).fill_(0.8);
}

MultigridUNet::MultigridUNet(const Stencil &kernel_, Random &random) : MultigridUNet(kernel_)
{
  std::generate_n(weights[0].data_ptr<float>(), weights[0].numel(),
                  [&] { return static_cast<float>(0.01 * random.normal()); });
}

torch::Tensor MultigridUNet::forward(const torch::Tensor &plates, const SurrogateDesign &design, bool /*is_training*/)
{
  torch::Tensor fields = initial_guess(plates);
  for (unsigned pass = 0; pass < design.n_passes; ++pass)
    fields = improve(fields);
  return fields;
}

torch::Tensor MultigridUNet::initial_guess(const torch::Tensor &plates)
{
  const torch::Tensor mean = plates.sum({2, 3}, true) / (4 * (plates.size(3) - 1));
  return plates + with_zero_edges(mean.expand_as(inner_nodes(plates)));
}

torch::Tensor MultigridUNet::improve(const torch::Tensor &fields) const
{
  // Float is enough for a correction, once the residual is taken in double and scaled to size one.
  const torch::Tensor residual = residual_of(fields, kernel);
  const torch::Tensor size = peak(residual.detach()).clamp_min(1e-300).view({-1, 1, 1, 1});
  return fields - size * correction((residual / size).to(torch::kFloat), 0);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each halving of the grid
torch::Tensor MultigridUNet::correction(const torch::Tensor &residual, const std::size_t level) const
{
  const torch::Tensor &own_kernel = level_kernels.at(level);
  const torch::Tensor filters =
      weights[0][static_cast<std::int64_t>(std::min(level, n_filter_levels - 1))] / own_kernel[0][0][1][1];
  const auto filtered = [&](const torch::Tensor &input, const std::int64_t way)
  { return with_zero_edges(torch::conv2d(input, filters[way], {}, 1, filter_size / 2 - 1)); };

  torch::Tensor result = filtered(residual, 0);
  if (has_coarser_grid(residual))
    result = result +
             refined(correction(coarsened(residual - residual_of(result, own_kernel)), level + 1), residual.size(3));
  return result + filtered(residual - residual_of(result, own_kernel), 1);
}
} // namespace dealpinn
