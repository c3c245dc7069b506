#pragma once

#include "pinn/network/fused_network.h"
#include "pinn/network/torch_device.h"

namespace dealpinn
{
/// What a NetworkTile does, for thousands of points at once in LibTorch's operations, on any device.
class TensorNetwork
{
public:
  TensorNetwork(const Network &network, const torch::TensorOptions &options);

  void load(const double *parameters);

  /// From [channel][point][input] to [channel][point][output].
  torch::Tensor forward(const torch::Tensor &inputs, JetShape shape);

  /// Takes adjoints of the last outputs, as [channel][row][point][output], to derivatives by the parameters, as
  /// [row][point][parameter]. Unless `by_point`, the points are summed into one.
  torch::Tensor backward(const torch::Tensor &adjoints, bool by_point) const;

private:
  struct TensorLayer
  {
    torch::Tensor weights, biases;
    std::vector<torch::Tensor> coefficients; ///< α and ω of each term, for each neuron
    torch::Tensor links;                     ///< the derivatives of those by the activation's parameters

    torch::Tensor input, z; ///< of the last `forward`, as are the next two
    Derivatives<torch::Tensor> sigma;
    std::vector<Derivatives<torch::Tensor>> terms;
  };

  torch::Tensor activate(TensorLayer &layer) const;
  torch::Tensor activate_adjoint(const TensorLayer &layer, torch::Tensor &adjoint) const;
  torch::Tensor through_window(const Perceptron &patch, torch::Tensor jets, bool is_adjoint) const;

  PackedNetwork<double> packed;
  torch::TensorOptions options;
  std::vector<std::vector<TensorLayer>> parts;
  JetShape shape{};
  torch::Tensor inputs; ///< of the last `forward`
};
} // namespace dealpinn
