#pragma once

#include <cstdint>
#include <vector>

namespace dealpinn
{
enum class ActivationKind
{
  tanh,
  layer_adaptive,  ///< L-LAAF: tanh(n a z), one a for each layer
  neuron_adaptive, ///< N-LAAF: one a for each neuron
  rowdy,           ///< α₁ tanh(ω₁ z) + Σ α_k n sin((k - 1) n ω_k z), for each layer
  kronecker_tanh   ///< KNN-tanh: Σ α_k tanh(ω_k z), for each layer
};

struct Activation
{
  ActivationKind kind = ActivationKind::tanh;
  unsigned n_kronecker_terms = 2; ///< K
  double scale_factor = 1;        ///< n

  bool is_locally_adaptive() const
  {
    return kind == ActivationKind::layer_adaptive || kind == ActivationKind::neuron_adaptive;
  }

  /// The number of terms α f(ω z) with trainable coefficients.
  unsigned n_terms() const;

  /// The number of its parameters in a layer.
  std::size_t n_parameters(unsigned width) const;
};

/// An affine map and, but for the last of a perceptron, an activation. Its parameters are the weights
/// ([input][output]), the biases, and then the activation's: the slopes a, or α and ω for each term.
struct Layer
{
  unsigned n_inputs;
  unsigned n_outputs;
  bool is_hidden;
  std::size_t first_weight;

  std::size_t first_bias() const { return first_weight + std::size_t{n_inputs} * n_outputs; }
  std::size_t first_activation_parameter() const { return first_bias() + n_outputs; }
};

/// A multilayer perceptron that gives some of a network's outputs.
struct Perceptron
{
  std::vector<Layer> layers;
  unsigned first_input;
  unsigned first_output;
  std::size_t first_parameter;
  std::size_t end_parameter;

  /// A patch adds to all outputs. Its own are first multiplied by its window, an input that is zero in most places.
  bool is_patch;

  unsigned n_inputs() const { return layers.front().n_inputs; }
  unsigned n_outputs() const { return layers.back().n_outputs; }
  unsigned window() const { return first_input + n_inputs(); }
};

enum class Initialisation
{
  small_outputs, ///< weights of variance 1 / fan-in, random biases, and outputs that start near zero
  glorot         ///< weights of variance 2 / (fan-in + fan-out), no biases
};

/// Perceptrons side by side on the same inputs, and then patches, each on its own inputs and its window. All their
/// parameters form one vector, which is kept elsewhere.
class Network
{
public:
  Network() = default;

  /// Each of `layer_sizes` lists one perceptron's inputs, hidden widths and outputs. The last ones are the patches.
  Network(const std::vector<std::vector<unsigned>> &layer_sizes,
          const Activation &activation,
          std::size_t n_patches = 0);

  std::vector<std::vector<unsigned>> layer_sizes() const;
  std::size_t n_patches() const;
  unsigned n_inputs() const { return parts.back().window() + (parts.back().is_patch ? 1 : 0); }
  unsigned n_outputs() const { return parts.back().first_output + parts.back().n_outputs(); }
  std::size_t n_parameters() const { return parts.back().end_parameter; }

  std::vector<double> initial_parameters(Initialisation initialisation, std::uint32_t seed) const;

  /// Jagtap's slope recovery term, 1 / the mean over the hidden layers of exp(the layer's mean slope), or 0 for an
  /// activation without slopes. Writes its derivatives by the slopes into `gradient`, if given.
  double slope_recovery(const double *parameters, double *gradient) const;

  std::vector<Perceptron> parts;
  Activation activation;
};
} // namespace dealpinn
