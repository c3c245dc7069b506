#include "pinn/training/least_squares.h"

#include "fe_reference/base/random.h"
#include "pinn/training/exception_collector.h"

#include <algorithm>
#include <cmath>

namespace dealpinn
{
using Vector = LeastSquares::Vector;

namespace
{
/// A block may throw for the points of one rank only, which must not leave the others waiting in the next sum.
template <typename Action>
void run_collectively(const Ranks &ranks, const Action &action)
{
  ExceptionCollector exceptions;
  exceptions.run_guarded(action);
  exceptions.rethrow_exception(ranks);
}
} // namespace

std::unique_ptr<LeastSquares>
LeastSquares::make(const Model &model, const std::size_t n_unknowns, const Options &options)
{
  return (options.device == Device::cpu ? make_fused_least_squares : make_tensor_least_squares)(model, n_unknowns,
                                                                                                options);
}

LeastSquares::LeastSquares(const Model &model, const std::size_t n_unknowns_, const Options &options)
    : dim(model.dim), inputs(model.inputs), network(model.network), n_unknowns(n_unknowns_),
      recovery_weight(network.activation.is_locally_adaptive() ? options.slope_recovery_weight : 0),
      ranks(options.ranks)
{
}

void LeastSquares::set_blocks(const ResidualBlocks &blocks, const LossParts &weights)
{
  local_blocks.resize(blocks.size());
  n_residuals = 1;
  for (std::size_t t = 0; t < blocks.size(); ++t)
  {
    LocalBlock &local = local_blocks[t];
    if (const ResidualBlock &block = *blocks[t]; local.block != blocks[t])
    {
      const std::size_t n_channels = JetShape{dim, block.order}.n_channels();
      const auto [first, end] = ranks.get_local_range(block.points.size());
      local = {blocks[t],
               first,
               end - first,
               block.names.size(),
               n_channels * inputs.size(),
               n_channels * network.n_outputs()};
      update_local_block(t);
    }
    local.first_residual = n_residuals;
    n_residuals += local.count * local.n_rows;
    local.row_weights.clear();
    for (const std::string &name : local.block->names)
      local.row_weights.push_back(weights.count(name) != 0 ? std::sqrt(weights.at(name)) : 1);
  }
}

template <typename Real>
std::vector<Real> LeastSquares::input_jets_of(const LocalBlock &local) const
{
  std::vector<Real> jets(local.count * local.n_input_jets);
#pragma omp parallel for
  for (std::size_t i = 0; i < local.count; ++i)
    map_inputs(inputs, local.block->points[local.first + i], {dim, local.block->order}, &jets[i * local.n_input_jets]);
  return jets;
}

template std::vector<float> LeastSquares::input_jets_of(const LocalBlock &) const;
template std::vector<double> LeastSquares::input_jets_of(const LocalBlock &) const;

Vector LeastSquares::residuals(const double *theta)
{
  Vector r = start(theta);
  run_collectively(ranks, [&] { evaluate_blocks(theta, r, r, nullptr); });
  return r;
}

Vector LeastSquares::multiply_transposed(const double *theta, const Vector *v, double *product)
{
  Vector r = start(theta);
  const Vector &factors = v != nullptr ? *v : r;
  const Vector recovery = recovery_row(theta);
  std::fill_n(product, n_weights + n_unknowns, 0.0);
  std::transform(recovery.begin(), recovery.end(), product, [&](const double entry) { return entry * factors[0]; });
  run_collectively(ranks, [&] { evaluate_blocks(theta, r, factors, product); });
  ranks.sum(product, n_weights + n_unknowns);
  return r;
}

void LeastSquares::update_matrix(const double *theta, const double kept)
{
  matrix().scale(kept / ranks.count);
  run_collectively(ranks, [&] { add_gram(theta, recovery_row(theta)); });
  if (ranks.count > 1)
    matrix().sum_over(ranks);
}

/// Calls `action(name, first, end, stride)` with the positions in r of each row of each block.
template <typename Action>
void LeastSquares::for_each_row(const Action &action) const
{
  if (recovery_weight > 0)
    action(slope_recovery_name, 0, 1, 1);
  for (const LocalBlock &local : local_blocks)
    for (std::size_t row = 0; row < local.n_rows; ++row)
      action(local.block->names[row], local.first_residual + row, local.first_residual + local.count * local.n_rows,
             local.n_rows);
}

LossParts LeastSquares::loss_parts(const Vector &r) const
{
  LossParts parts;
  for_each_row(
      [&](const std::string &name, const std::size_t first, const std::size_t end, const std::size_t stride)
      {
        double &sum = parts[name];
        for (std::size_t i = first; i < end; i += stride)
          sum += r[i] * r[i];
      });
  for (auto &[name, sum] : parts)
    ranks.sum(&sum, 1);
  return parts;
}

Vector LeastSquares::draw_normal_residuals(const unsigned counter) const
{
  Random random(0, Stream::probes, counter);
  Vector values{random.normal()};
  for (const LocalBlock &local : local_blocks)
    for (std::size_t point = 0; point < local.block->points.size(); ++point)
      for (std::size_t row = 0; row < local.n_rows; ++row)
        if (const double value = random.normal(); point >= local.first && point < local.first + local.count)
          values.push_back(value);
  return values;
}

Vector LeastSquares::only(const std::string &name, Vector residuals) const
{
  for_each_row(
      [&](const std::string &its_name, const std::size_t first, const std::size_t end, const std::size_t stride)
      {
        for (std::size_t i = first; i < end && its_name != name; i += stride)
          residuals[i] = 0;
      });
  return residuals;
}

/// r with only the slope recovery filled in.
Vector LeastSquares::start(const double *theta) const
{
  Vector r(n_residuals);
  r[0] = ranks.index == 0 ? std::sqrt(recovery_weight * network.slope_recovery(theta, nullptr)) : 0;
  return r;
}

/// The first row of J, or nothing if it is zero.
Vector LeastSquares::recovery_row(const double *theta) const
{
  if (recovery_weight == 0 || ranks.index > 0)
    return {};
  Vector row(n_weights + n_unknowns);
  const double factor = std::sqrt(recovery_weight / network.slope_recovery(theta, row.data())) / 2;
  std::transform(row.begin(), row.end(), row.begin(), [&](const double entry) { return entry * factor; });
  return row;
}

double total(const LossParts &parts)
{
  double sum = 0;
  for (const auto &[name, part] : parts)
    sum += part;
  return sum;
}

Vector evaluate(const std::shared_ptr<const ResidualBlock> &block,
                const Model &model,
                const Vector &unknowns,
                const Ranks &ranks)
{
  const std::unique_ptr<LeastSquares> problem = LeastSquares::make(model, unknowns.size(), {ranks});
  problem->set_blocks({block}, {});
  Vector theta = model.parameters;
  theta.insert(theta.end(), unknowns.begin(), unknowns.end());
  const Vector r = problem->residuals(theta.data());
  return ranks.join({r.begin() + 1, r.end()}, block->points.size(), block->names.size());
}
} // namespace dealpinn
