#include "pinn/network/tensor_network.h"
#include "pinn/training/exception_collector.h"
#include "pinn/training/least_squares.h"

namespace dealpinn
{
namespace
{
using torch::Tensor;

class TensorMatrix : public NormalMatrix
{
public:
  TensorMatrix(const std::int64_t size, const torch::Device device)
      : values(torch::zeros({size, size}, torch::device(device).dtype(torch::kDouble)))
  {
  }

  void add_gram(const Tensor &rows)
  {
    const Tensor precise = rows.to(torch::kDouble);
    values.addmm_(precise.t(), precise);
  }

  void scale(const double by) override { by == 0 ? values.zero_() : values.mul_(by); }

  void sum_over(const Ranks &ranks) override
  {
    Vector all = entries();
    ranks.sum(all.data(), all.size());
    set_entries(all);
  }

  Vector diagonal() const override { return download(values.diagonal()); }
  Vector entries() const override { return download(values.triu()); }

  void set_entries(const Vector &all) override
  {
    const Tensor given = upload(all.data(), values.sizes(), values.options());
    values = given.triu() + given.triu(1).t();
  }

  bool factorise(const Vector &shifts) override
  {
    factor = values.clone();
    factor.diagonal().add_(upload(shifts.data(), {values.size(0)}, values.options()));
    Tensor failure;
    std::tie(factor, failure) = torch::linalg_cholesky_ex(factor);
    return failure.item<int>() == 0;
  }

  Vector solve(const Vector right_hand_side) const override
  {
    const Tensor load = upload(right_hand_side.data(), {values.size(0), 1}, values.options());
    return download(
        torch::linalg_solve_triangular(factor.t(), torch::linalg_solve_triangular(factor, load, false), true));
  }

private:
  Tensor values;
  Tensor factor; ///< L of LLᵀ
};

class TensorLeastSquares : public LeastSquares
{
public:
  TensorLeastSquares(const Model &model, const std::size_t n_unknowns_, const Options &chosen)
      : LeastSquares(model, n_unknowns_, chosen),
        options(torch::device(torch_device(chosen.device))
                    .dtype(chosen.precision == Precision::float32 ? torch::kFloat : torch::kDouble)),
        tensors(network, options)
  {
  }

  TensorMatrix &matrix() override { return gram ? *gram : gram.emplace(n_columns, options.device()); }

private:
  static constexpr std::size_t max_points = 16384;      ///< that go through the network together
  static constexpr std::size_t max_entries = 1U << 26U; ///< of J, at one time
  static constexpr std::size_t points_per_thread = 32;

  /// Some consecutive points of a LocalBlock, with their weighted rows.
  struct Chunk
  {
    std::size_t first_residual;
    Vector residuals;
    Tensor derivatives; ///< [point][row][each jet, then each unknown]
  };

  void update_local_block(const std::size_t index) override
  {
    const LocalBlock &local = local_blocks[index];
    input_jets.resize(local_blocks.size());
    input_jets[index] = upload(input_jets_of<double>(local).data(),
                               {static_cast<std::int64_t>(local.count), n_channels(local), network.n_inputs()}, options)
                            .transpose(0, 1)
                            .contiguous();
  }

  std::int64_t n_channels(const LocalBlock &local) const { return JetShape{dim, local.block->order}.n_channels(); }

  Chunk evaluate_chunk(const LocalBlock &local,
                       const std::size_t first,
                       const std::size_t count,
                       const double *theta,
                       const bool with_derivatives)
  {
    const auto n_points = static_cast<std::int64_t>(count);
    const Tensor given = input_jets[&local - local_blocks.data()].narrow(1, static_cast<std::int64_t>(first), n_points);
    const Vector jets = download(tensors.forward(given, {dim, local.block->order}).transpose(0, 1));
    Chunk chunk{local.first_residual + first * local.n_rows, Vector(count * local.n_rows), {}};
    const std::size_t n_variables = local.n_jets + n_unknowns;
    Vector derivatives(with_derivatives ? chunk.residuals.size() * n_variables : 0);
    const auto evaluate_batch = [&](const std::size_t i)
    {
      local.block->evaluate({local.first + first + i, std::min(points_per_thread, count - i), &jets[i * local.n_jets],
                             theta + n_weights, &chunk.residuals[i * local.n_rows],
                             with_derivatives ? &derivatives[i * local.n_rows * n_variables] : nullptr});
    };
    ExceptionCollector exceptions;
#pragma omp parallel for
    for (std::size_t i = 0; i < count; i += points_per_thread)
      exceptions.run_guarded([&] { evaluate_batch(i); });
    exceptions.rethrow_exception();
    for (std::size_t i = 0; i < chunk.residuals.size(); ++i)
      chunk.residuals[i] *= local.row_weights[i % local.n_rows];
    const auto n_rows = static_cast<std::int64_t>(local.n_rows);
    if (with_derivatives)
      chunk.derivatives =
          upload(derivatives.data(), {n_points, n_rows, static_cast<std::int64_t>(n_variables)}, options) *
          upload(local.row_weights.data(), {n_rows, 1}, options);
    return chunk;
  }

  /// Rows of J from derivatives like a chunk's, or the sum over the points of each row.
  Tensor chain(const LocalBlock &local, const Tensor &derivatives, const bool by_point) const
  {
    const auto n_jets = static_cast<std::int64_t>(local.n_jets);
    const Tensor adjoints =
        derivatives.slice(2, 0, n_jets).reshape({derivatives.size(0), derivatives.size(1), n_channels(local), -1});
    const Tensor by_unknowns = derivatives.slice(2, n_jets).transpose(0, 1);
    return torch::cat({tensors.backward(adjoints.permute({2, 1, 0, 3}), by_point),
                       by_point ? by_unknowns : by_unknowns.sum(1, true)},
                      2)
        .flatten(0, 1);
  }

  void evaluate_blocks(const double *theta, Vector &r, const Vector &factors, double *product) override
  {
    tensors.load(theta);
    Tensor sum = torch::zeros({1, n_columns}, options);
    for (const LocalBlock &local : local_blocks)
      for (std::size_t first = 0; first < local.count; first += max_points)
      {
        const Chunk chunk =
            evaluate_chunk(local, first, std::min(max_points, local.count - first), theta, product != nullptr);
        std::copy(chunk.residuals.begin(), chunk.residuals.end(), &r[chunk.first_residual]);
        if (product == nullptr)
          continue;
        const Tensor own =
            upload(&factors[chunk.first_residual], {chunk.derivatives.size(0), chunk.derivatives.size(1), 1}, options);
        sum += chain(local, (own * chunk.derivatives).sum(1, true), false);
      }
    if (product != nullptr)
      std::transform(product, product + n_columns, download(sum).begin(), product, std::plus<>());
  }

  void add_gram(const double *theta, const Vector &first_row) override
  {
    tensors.load(theta);
    for (const LocalBlock &local : local_blocks)
    {
      const std::size_t length =
          std::clamp<std::size_t>(max_entries / (std::max<std::size_t>(local.n_rows, 1) * n_columns), 1, max_points);
      for (std::size_t first = 0; first < local.count; first += length)
        matrix().add_gram(chain(
            local, evaluate_chunk(local, first, std::min(length, local.count - first), theta, true).derivatives, true));
    }
    if (!first_row.empty())
      matrix().add_gram(upload(first_row.data(), {1, n_columns}, options));
  }

  torch::TensorOptions options;
  TensorNetwork tensors;
  std::int64_t n_columns = static_cast<std::int64_t>(n_weights + n_unknowns);
  std::vector<Tensor> input_jets; ///< of each LocalBlock, as [channel][point][input]
  std::optional<TensorMatrix> gram;
};
} // namespace

std::unique_ptr<LeastSquares>
make_tensor_least_squares(const Model &model, const std::size_t n_unknowns, const LeastSquares::Options &options)
{
  return std::make_unique<TensorLeastSquares>(model, n_unknowns, options);
}
} // namespace dealpinn
