#include "pinn/network/fused_network.h"
#include "pinn/training/exception_collector.h"
#include "pinn/training/jacobian_rows.h"
#include "pinn/training/least_squares.h"

#include <omp.h>

namespace dealpinn
{
namespace
{
template <typename Real>
class FusedLeastSquares : public LeastSquares
{
public:
  FusedLeastSquares(const Model &model, const std::size_t n_unknowns_, const Options &options)
      : LeastSquares(model, n_unknowns_, options), packed(network)
  {
    for (int thread = 0; thread < omp_get_max_threads(); ++thread)
    {
      workers.push_back({NetworkTile<Real>(packed, dim)});
      for (const PackedPerceptron<Real> &part : packed.parts)
        workers.back().packed_gradients.emplace_back(part.values.size());
    }
  }

  TiledMatrix &matrix() override { return gram ? *gram : gram.emplace(n_weights + n_unknowns); }

private:
  /// One thread's memory.
  struct Worker
  {
    NetworkTile<Real> tile;
    Vector residuals{}, derivatives{}, adjoints{}, unknown_gradient{}, row{};
    std::vector<AlignedVector<Real>> packed_gradients{};
  };

  void update_local_block(const std::size_t index) override
  {
    input_jets.resize(local_blocks.size());
    input_jets[index] = input_jets_of<Real>(local_blocks[index]);
  }

  void evaluate_blocks(const double *theta, Vector &r, const Vector &factors, double *product) override
  {
    packed.load(theta);
    for (std::size_t w = 0; w < workers.size() && product != nullptr; ++w)
    {
      workers[w].unknown_gradient.assign(n_unknowns, 0);
      for (AlignedVector<Real> &gradient : workers[w].packed_gradients)
        std::fill(gradient.begin(), gradient.end(), 0);
    }
    for (const LocalBlock &local : local_blocks)
      for_each_tile(local, 0, local.count, theta, product != nullptr,
                    [&](Worker &worker, const std::size_t first, const std::size_t count)
                    {
                      const std::size_t offset = local.first_residual + first * local.n_rows;
                      for (std::size_t i = 0; i < worker.residuals.size(); ++i)
                        r[offset + i] = worker.residuals[i] * local.row_weights[i % local.n_rows];
                      if (product != nullptr)
                        add_gradient(local, worker, count, &factors[offset]);
                    });
    for (std::size_t w = 0; w < workers.size() && product != nullptr; ++w)
    {
      for (std::size_t part = 0; part < packed.parts.size(); ++part)
        packed.parts[part].unpack_gradient(workers[w].packed_gradients[part].data(), product);
      for (std::size_t i = 0; i < n_unknowns; ++i)
        product[n_weights + i] += workers[w].unknown_gradient[i];
    }
  }

  /// Each row of a block has its own buffer, since the rows differ in the perceptrons that they see.
  void add_gram(const double *theta, const Vector &first_row) override
  {
    packed.load(theta);
    for (const LocalBlock &local : local_blocks)
    {
      while (buffers.size() < local.n_rows)
        buffers.emplace_back(n_weights + n_unknowns);
      for (std::size_t begin = 0; begin < local.count; begin += JacobianRows::max_rows)
      {
        const std::size_t end = std::min(begin + JacobianRows::max_rows, local.count);
        for_each_tile(local, begin, end, theta, true,
                      [&](Worker &worker, const std::size_t first, const std::size_t count)
                      {
                        for (std::size_t row = 0; row < local.n_rows; ++row)
                          store_rows(local, worker, row, count, first - begin, buffers[row]);
                      });
        for (std::size_t row = 0; row < local.n_rows; ++row)
          buffers[row].add_gram(end - begin, matrix());
      }
    }
    if (!first_row.empty())
    {
      buffers[0].set_row(0, first_row.data());
      buffers[0].add_gram(1, matrix());
    }
  }

  /// Runs the network and the block on the points `begin` to `end` of `local`, and `action(worker, first, count)` after
  /// each tile. The schedule is static, so that sums come out the same in every run.
  template <typename Action>
  void for_each_tile(const LocalBlock &local,
                     const std::size_t begin,
                     const std::size_t end,
                     const double *theta,
                     const bool with_derivatives,
                     const Action &action)
  {
    const std::vector<Real> &given = input_jets[&local - local_blocks.data()];
    const auto evaluate_tile = [&](const std::size_t first)
    {
      Worker &worker = workers[omp_get_thread_num()];
      const std::size_t count = std::min(points_per_tile, end - first);
      worker.residuals.resize(count * local.n_rows);
      worker.derivatives.resize(count * local.n_rows * (local.n_jets + n_unknowns));
      const double *jets = worker.tile.forward(&given[first * local.n_input_jets], count, local.block->order);
      local.block->evaluate({local.first + first, count, jets, theta + n_weights, worker.residuals.data(),
                             with_derivatives ? worker.derivatives.data() : nullptr});
      action(worker, first, count);
    };
    ExceptionCollector exceptions;
#pragma omp parallel for schedule(static) num_threads(workers.size())
    for (std::size_t first = begin; first < end; first += points_per_tile)
      exceptions.run_guarded([&] { evaluate_tile(first); });
    exceptions.rethrow_exception();
  }

  /// Adds the rows of a tile, each times its factor, to the worker's gradients.
  void add_gradient(const LocalBlock &local, Worker &worker, const std::size_t count, const double *factors) const
  {
    const std::size_t n_variables = local.n_jets + n_unknowns;
    worker.adjoints.assign(count * n_variables, 0);
    for (std::size_t i = 0; i < count * local.n_rows; ++i)
    {
      const double factor = factors[i] * local.row_weights[i % local.n_rows];
      double *adjoints = &worker.adjoints[i / local.n_rows * n_variables];
      for (std::size_t k = 0; k < n_variables; ++k)
        adjoints[k] += factor * worker.derivatives[i * n_variables + k];
    }
    for (std::size_t point = 0; point < count; ++point)
      for (std::size_t k = 0; k < n_unknowns; ++k)
        worker.unknown_gradient[k] += worker.adjoints[point * n_variables + local.n_jets + k];
    for (std::size_t part = 0; part < packed.parts.size(); ++part)
      if (worker.tile.backward(part, worker.adjoints.data(), n_variables))
        worker.tile[part].gradient(0, count, true, worker.packed_gradients[part].data());
  }

  /// Stores the Jacobian of one row of a block, at the points of a tile, from `first_row` on.
  void store_rows(const LocalBlock &local,
                  Worker &worker,
                  const std::size_t row,
                  const std::size_t count,
                  const std::size_t first_row,
                  JacobianRows &rows) const
  {
    const std::size_t n_variables = local.n_jets + n_unknowns;
    worker.adjoints.resize(count * n_variables);
    for (std::size_t point = 0; point < count; ++point)
      for (std::size_t k = 0; k < n_variables; ++k)
        worker.adjoints[point * n_variables + k] =
            local.row_weights[row] * worker.derivatives[(point * local.n_rows + row) * n_variables + k];
    std::vector<std::size_t> used_parts;
    for (std::size_t part = 0; part < packed.parts.size(); ++part)
      if (worker.tile.backward(part, worker.adjoints.data(), n_variables))
        used_parts.push_back(part);

    Vector &values = worker.row;
    values.resize(n_weights + n_unknowns);
    for (std::size_t point = 0; point < count; ++point)
    {
      std::fill(values.begin(), values.end(), 0.0);
      for (const std::size_t part : used_parts)
      {
        worker.tile[part].gradient(point, 1, false, worker.packed_gradients[part].data());
        packed.parts[part].unpack_gradient(worker.packed_gradients[part].data(), values.data());
      }
      std::copy_n(worker.adjoints.data() + point * n_variables + local.n_jets, n_unknowns, values.data() + n_weights);
      rows.set_row(first_row + point, values.data());
    }
  }

  PackedNetwork<Real> packed;
  std::vector<Worker> workers;
  std::vector<std::vector<Real>> input_jets; ///< of each LocalBlock
  std::optional<TiledMatrix> gram;
  std::vector<JacobianRows> buffers;
};
} // namespace

std::unique_ptr<LeastSquares>
make_fused_least_squares(const Model &model, const std::size_t n_unknowns, const LeastSquares::Options &options)
{
  if (options.precision == Precision::float32)
    return std::make_unique<FusedLeastSquares<float>>(model, n_unknowns, options);
  return std::make_unique<FusedLeastSquares<double>>(model, n_unknowns, options);
}
} // namespace dealpinn
