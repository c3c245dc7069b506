#pragma once

#include "pinn/surrogate/plate_tensors.h"
#include "pinn/surrogate/surrogate.h"

namespace dealpinn
{
/// Maps the edges of plates to their whole fields.
class PlateNetwork
{
public:
  virtual ~PlateNetwork() = default;

  /// The plates, in double, have zeros inside. The result has their edges exactly.
  virtual torch::Tensor forward(const torch::Tensor &plates, const SurrogateDesign &design, bool is_training) = 0;

  std::vector<torch::Tensor> all_tensors() const
  {
    std::vector<torch::Tensor> tensors = weights;
    tensors.insert(tensors.end(), statistics.begin(), statistics.end());
    return tensors;
  }

  torch::Device device() const { return weights.front().device(); }

  void move_to(const torch::Device target)
  {
    for (const std::vector<torch::Tensor> *tensors : {&weights, &statistics, &constants})
      for (const torch::Tensor &tensor : *tensors)
        tensor.set_data(tensor.to(target));
  }

  std::vector<torch::Tensor> weights;    ///< trained
  std::vector<torch::Tensor> statistics; ///< gathered in training
  std::vector<torch::Tensor> constants;  ///< that follow from the design
};

/// A linear U-Net in the form of a multigrid cycle. On each level a learned 5 × 5 filter turns the kernel's residual
/// into a correction, once on the way down and once on the way up. All deep levels share their filters, so the same
/// weights serve any size.
class MultigridUNet : public PlateNetwork
{
public:
  /// With small random filters.
  MultigridUNet(const Stencil &kernel, Random &random);

  /// With the filters of damped Jacobi, which need no training and about four times the passes.
  explicit MultigridUNet(const Stencil &kernel);

  torch::Tensor forward(const torch::Tensor &plates, const SurrogateDesign &design, bool is_training) override;

  /// The plates with the mean of their edges inside.
  static torch::Tensor initial_guess(const torch::Tensor &plates);

  /// One pass: better fields from worse ones.
  torch::Tensor improve(const torch::Tensor &fields) const;

private:
  torch::Tensor correction(const torch::Tensor &residual, std::size_t level) const;

  torch::Tensor kernel;
  std::vector<torch::Tensor> level_kernels; ///< in float
};

/// Convolutions with batch normalisation and ReLU on seven levels. Each has twice the channels of the one above.
std::unique_ptr<PlateNetwork> make_paper_unet(unsigned width, Random &random);
} // namespace dealpinn
