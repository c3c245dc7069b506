#include "pinn/surrogate/plate_network.h"

namespace dealpinn
{
namespace
{
constexpr unsigned n_poolings = 6;

// The defaults of Keras, whose layer names the paper's table has.
constexpr double normalisation_momentum = 0.01;
constexpr double normalisation_epsilon = 1e-3;

class PaperUNet : public PlateNetwork
{
public:
  PaperUNet(const std::int64_t width, Random &random)
  {
    for (unsigned level = 0; level <= n_poolings; ++level)
      add_pair(level == 0 ? 1 : width << (level - 1), width << level, random);
    for (unsigned level = n_poolings; level-- > 0;)
      add_pair(3 * (width << level), width << level, random);
    head = add_convolution(width, 1, 1, random);
  }

  torch::Tensor forward(const torch::Tensor &plates, const SurrogateDesign &design, const bool is_training) override
  {
    const double coldest = design.plates.coldest;
    const double range = design.plates.hottest - coldest;
    const torch::Tensor is_inside = with_zero_edges(torch::ones_like(inner_nodes(plates)));
    torch::Tensor features = ((plates - coldest) / range * (1 - is_inside)).to(torch::kFloat);

    auto block = blocks.begin();
    const auto through_pair = [&](const torch::Tensor &input)
    {
      const torch::Tensor between = block++->apply(input, is_training);
      return block++->apply(between, is_training);
    };
    std::vector<torch::Tensor> skipped;
    while (skipped.size() < n_poolings)
      features = torch::max_pool2d(skipped.emplace_back(through_pair(features)), 2, 2, 0, 1, true);
    features = through_pair(features);
    for (auto skip = skipped.rbegin(); skip != skipped.rend(); ++skip)
      features =
          through_pair(torch::cat({torch::upsample_nearest2d(features, {skip->size(2), skip->size(3)}), *skip}, 1));
    return plates + is_inside * (coldest + range * torch::conv2d(features, head.filter, head.bias).to(torch::kDouble));
  }

private:
  struct Convolution
  {
    torch::Tensor filter, bias;
  };

  struct Block
  {
    Convolution convolution;
    torch::Tensor scale, shift, mean, variance;

    torch::Tensor apply(const torch::Tensor &input, const bool is_training) const
    {
      return torch::batch_norm(torch::conv2d(input, convolution.filter, convolution.bias, 1, 1), scale, shift, mean,
                               variance, is_training, normalisation_momentum, normalisation_epsilon, true)
          .relu_();
    }
  };

  /// With Glorot's uniform weights.
  Convolution
  add_convolution(const std::int64_t n_in, const std::int64_t n_out, const std::int64_t size, Random &random)
  {
    const torch::Tensor filter = weights.emplace_back(torch::empty({n_out, n_in, size, size}));
    const double limit = std::sqrt(6.0 / static_cast<double>((n_in + n_out) * size * size));
    std::generate_n(filter.data_ptr<float>(), filter.numel(),
                    [&] { return static_cast<float>(limit * (2 * random.uniform() - 1)); });
    return {filter, weights.emplace_back(torch::zeros(n_out))};
  }

  void add_pair(const std::int64_t n_in, const std::int64_t n_out, Random &random)
  {
    for (const std::int64_t n_channels : {n_in, n_out})
      blocks.push_back({add_convolution(n_channels, n_out, 3, random), weights.emplace_back(torch::ones(n_out)),
                        weights.emplace_back(torch::zeros(n_out)), statistics.emplace_back(torch::zeros(n_out)),
                        statistics.emplace_back(torch::ones(n_out))});
  }

  std::vector<Block> blocks;
  Convolution head;
};
} // namespace

std::unique_ptr<PlateNetwork> make_paper_unet(const unsigned width, Random &random)
{
  return std::make_unique<PaperUNet>(width, random);
}
} // namespace dealpinn
