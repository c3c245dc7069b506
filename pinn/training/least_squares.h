#pragma once

#include "pinn/network/device.h"
#include "pinn/network/model.h"
#include "pinn/training/normal_matrix.h"

#include <map>

namespace dealpinn
{
/// Of the arithmetic in the network.
enum class Precision
{
  float32,
  float64
};

inline constexpr const char *slope_recovery_name = "slope recovery";

/// A number for each named part of the loss.
using LossParts = std::map<std::string, double>;

/// The residuals r(θ) of some blocks on a network, and their Jacobian J. θ is the network's parameters, followed by the
/// unknowns. Each rank holds its part of r, and all ranks get the whole of every sum.
class LeastSquares
{
public:
  using Vector = std::vector<double>;

  struct Options
  {
    Ranks ranks{};
    Device device = Device::cpu;
    Precision precision = Precision::float64;
    double slope_recovery_weight =
        0; ///< for a locally adaptive activation; the first residual is the root of that loss
  };

  static std::unique_ptr<LeastSquares> make(const Model &model, std::size_t n_unknowns, const Options &options);
  virtual ~LeastSquares() = default;

  /// `weights` multiply the parts of the loss. A part that they do not name has the weight 1.
  void set_blocks(const ResidualBlocks &blocks, const LossParts &weights);

  Vector residuals(const double *theta);

  /// Writes Jᵀ v, where v is r itself if `v` is null. Returns r.
  Vector multiply_transposed(const double *theta, const Vector *v, double *product);

  /// Sets `matrix()` to JᵀJ + `kept` × itself.
  void update_matrix(const double *theta, double kept);

  virtual NormalMatrix &matrix() = 0;

  /// The sums of squares of `residuals`, by name.
  LossParts loss_parts(const Vector &residuals) const;

  /// This rank's part of a standard normal vector with the layout of r. Each entry depends only on `counter` and on
  /// its global row index, and not on the number of ranks.
  Vector draw_normal_residuals(unsigned counter) const;

  /// `residuals` with zeros in all rows but those of one name.
  Vector only(const std::string &name, Vector residuals) const;

protected:
  /// This rank's points of a block.
  struct LocalBlock
  {
    std::shared_ptr<const ResidualBlock> block;
    std::size_t first = 0, count = 0;
    std::size_t n_rows = 0, n_input_jets = 0, n_jets = 0; ///< at each point
    Vector row_weights{};
    std::size_t first_residual = 0;
  };

  LeastSquares(const Model &model, std::size_t n_unknowns, const Options &options);

  /// The jets of the network's inputs, as [point][channel][input].
  template <typename Real>
  std::vector<Real> input_jets_of(const LocalBlock &local) const;

  /// The block with this index is another one than before.
  virtual void update_local_block(std::size_t index) = 0;

  /// Fills in the blocks' residuals. With a `product`, it adds Jᵀ `factors`, which may be r, for this rank's rows.
  virtual void evaluate_blocks(const double *theta, Vector &r, const Vector &factors, double *product) = 0;

  /// Adds JᵀJ of this rank's rows to the matrix. `first_row` is empty where it would be zero.
  virtual void add_gram(const double *theta, const Vector &first_row) = 0;

  const unsigned dim;
  const InputMap inputs;
  const Network network;
  const std::size_t n_weights = network.n_parameters();
  const std::size_t n_unknowns;
  std::vector<LocalBlock> local_blocks;

private:
  template <typename Action>
  void for_each_row(const Action &action) const;
  Vector start(const double *theta) const;
  Vector recovery_row(const double *theta) const;

  double recovery_weight;
  Ranks ranks;
  std::size_t n_residuals = 1;
};

/// On the CPU, with the SIMD kernels.
std::unique_ptr<LeastSquares>
make_fused_least_squares(const Model &model, std::size_t n_unknowns, const LeastSquares::Options &options);

/// With LibTorch's operations. The blocks still run on the CPU.
std::unique_ptr<LeastSquares>
make_tensor_least_squares(const Model &model, std::size_t n_unknowns, const LeastSquares::Options &options);

double total(const LossParts &parts);

/// The residuals of a block on a model, as [point][row].
std::vector<double> evaluate(const std::shared_ptr<const ResidualBlock> &block,
                             const Model &model,
                             const std::vector<double> &unknowns,
                             const Ranks &ranks = {});
} // namespace dealpinn
