#include "pinn/diagnostics/linearised_posterior.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/random.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/fitting/estimates.h"
#include "pinn/training/vectors.h"

namespace dealpinn
{
namespace
{
using Vector = LinearisedPosterior::Vector;

/// The remaining PDE residual is smooth, and acts like this many independent errors however many points
/// sample it.
constexpr double n_independent_errors = 450;
constexpr double weight_deviation = 1; // the size of a trained weight
constexpr unsigned n_samples = 16;     // gives the deviation of a field to about 20%

// The steps of the finite differences in θ, which is of order one.
constexpr double central_difference_step = 1e-5;
constexpr double forward_difference_step = 1e-6;

/// The first-order formula diverges at a leverage of 1, so 1 - leverage has this lower bound.
constexpr double min_leverage_complement = 0.05;

/// Noise explains a misfit of up to this many standard deviations.
constexpr double explained_sigmas = 3;

} // namespace

LinearisedPosterior::LinearisedPosterior(const Model &model_,
                                         const Vector &unknowns,
                                         const std::size_t n_parameters_,
                                         const ResidualBlocks &blocks,
                                         const double noise_,
                                         const LeastSquares::Options &options)
    : model(model_), ranks(options.ranks), noise(noise_), n_weights(model.parameters.size()),
      n_parameters(n_parameters_), theta(model.parameters),
      problem(LeastSquares::make(model, unknowns.size(), options)), matrix(problem->matrix())
{
  theta.insert(theta.end(), unknowns.begin(), unknowns.end());
  problem->set_blocks(blocks, {});
  const Vector residuals = problem->residuals(theta.data());
  LossParts parts = problem->loss_parts(residuals);
  Vector is_noisy(residuals.size());
  for (const auto &block : blocks)
    if (block->is_noisy && parts.erase(block->names.front()) != 0)
      is_noisy = add_scaled(is_noisy, 1, problem->only(block->names.front(), Vector(residuals.size(), 1)));
  error = std::sqrt(total(parts) / n_independent_errors);
  for (const double flag : is_noisy)
    deviations.push_back(flag > 0 ? noise : error);
  if (n_parameters > 0)
  {
    ResidualBlocks unmeasured;
    std::copy_if(blocks.begin(), blocks.end(), std::back_inserter(unmeasured),
                 [](const auto &block) { return !block->is_measured; });
    factorise(unmeasured);
    spurious_curvature = compute_parameter_curvature();
  }
  factorise(blocks);
}

double LinearisedPosterior::get_prior_deviation(const std::size_t i) const
{
  return i < n_weights ? weight_deviation : prior_deviation;
}

double LinearisedPosterior::get_prior_precision(const std::size_t i) const
{
  return std::pow(error / get_prior_deviation(i), 2) + regularisation;
}

void LinearisedPosterior::factorise(const ResidualBlocks &blocks)
{
  problem->set_blocks(blocks, {});
  problem->update_matrix(theta.data(), 0);
  const double greatest = maximum(matrix.diagonal());
  Vector precisions(theta.size());
  for (regularisation = 1e-16 * greatest; regularisation < greatest; regularisation *= 10)
  {
    for (std::size_t i = 0; i < theta.size(); ++i)
      precisions[i] = get_prior_precision(i);
    if (matrix.factorise(precisions))
      return;
  }
  throw SolveError("The trained network's derivatives are not finite.");
}

/// J × a direction, by central differences.
Vector LinearisedPosterior::multiply_jacobian(const Vector &direction) const
{
  const double h = central_difference_step / std::max(maximum(direction), -minimum(direction));
  const Vector forward = problem->residuals(add_scaled(theta, h, direction).data());
  const Vector change = add_scaled(forward, -1, problem->residuals(add_scaled(theta, -h, direction).data()));
  return add_scaled(Vector(change.size()), 0.5 / h, change);
}

/// The column of the inverse normal matrix for one parameter.
Vector LinearisedPosterior::solve_for_parameter(const std::size_t parameter) const
{
  Vector unit(theta.size());
  unit[n_weights + parameter] = 1;
  return matrix.solve(unit);
}

/// The curvature of the loss along the parameters, if all else follows them.
SmallMatrix LinearisedPosterior::compute_parameter_curvature() const
{
  SmallMatrix inverse_curvature(n_parameters, n_parameters);
  for (std::size_t k = 0; k < n_parameters; ++k)
    std::copy_n(solve_for_parameter(k).data() + n_weights, n_parameters, &inverse_curvature(k, 0));
  return shifted_inverse(inverse_curvature, 0);
}

std::vector<Vector> LinearisedPosterior::compute_covariance() const
{
  if (n_parameters == 0)
    return {};
  std::vector<Vector> responses; // of each parameter to each source of error
  while (responses.size() < n_parameters)
  {
    const Vector column = solve_for_parameter(responses.size());
    Vector &response = responses.emplace_back(multiply_jacobian(column));
    std::transform(response.begin(), response.end(), deviations.begin(), response.begin(), std::multiplies<>());
    for (std::size_t i = 0; i < column.size() && ranks.index == 0; ++i)
      response.push_back(get_prior_gradient_scale(i) * column[i]);
  }
  SmallMatrix covariance(n_parameters, n_parameters);
  for (std::size_t k = 0; k < n_parameters * n_parameters; ++k)
    covariance.data()[k] = inner_product(responses[k / n_parameters], responses[k % n_parameters]);
  ranks.sum(&covariance(0, 0), n_parameters * n_parameters);

  // The equations have a solution for any parameters, but the weights can't follow it to first order. That constrains
  // the parameters like a prior, which a training overcomes. Only the remaining curvature is information.
  const SmallMatrix curvature = compute_parameter_curvature();
  const SmallMatrix correction =
      ublas::prod(shifted_inverse(curvature - spurious_curvature, get_prior_precision(n_weights)), curvature);
  return rows_of(ublas::prod(correction, SmallMatrix(ublas::prod(covariance, ublas::trans(correction)))));
}

/// A random change of θ with the posterior distribution.
Vector LinearisedPosterior::draw_sample(const unsigned index) const
{
  Vector errors = problem->draw_normal_residuals(index);
  std::transform(errors.begin(), errors.end(), deviations.begin(), errors.begin(), std::multiplies<>());
  Vector gradient(theta.size());
  problem->multiply_transposed(theta.data(), &errors, gradient.data());
  Random common(0, Stream::weights, index + 1);
  for (std::size_t i = 0; i < gradient.size(); ++i)
    gradient[i] += get_prior_gradient_scale(i) * common.normal();
  return matrix.solve(gradient);
}

std::vector<Vector> LinearisedPosterior::compute_field_deviations(const std::vector<Point> &points,
                                                                  const std::vector<bool> &is_floating) const
{
  Model perturbed = model;
  for (Readout &field : perturbed.fields)
    field.offset = 0; // its rounding error would dominate the finite differences
  const std::vector<Vector> fields = predict(perturbed, points, ranks);
  std::vector<Vector> variances(fields.size(), Vector(points.size()));
  const double h = forward_difference_step;
  for (unsigned index = 0; index < n_samples; ++index)
  {
    perturbed.parameters = add_scaled(model.parameters, h, draw_sample(index));
    const std::vector<Vector> others = predict(perturbed, points, ranks);
    for (std::size_t f = 0; f < fields.size(); ++f)
    {
      const Vector change = add_scaled(others[f], -1, fields[f]);
      const double level = is_floating[f] ? mean(change) : 0;
      for (std::size_t i = 0; i < points.size(); ++i)
        variances[f][i] += std::pow((change[i] - level) / h, 2) / n_samples;
    }
  }
  for (Vector &field : variances)
    std::transform(field.begin(), field.end(), field.begin(),
                   [](const double variance) { return std::sqrt(variance); });
  return variances;
}

/// With the leverage s = jᵀ (JᵀJ)⁻¹ j of a row j, a fit without it leaves r / (1 - s), of deviation σ / sqrt(1 - s).
Vector LinearisedPosterior::compute_leave_one_out_misfits(const ResidualBlockPointer &block) const
{
  const auto rows = LeastSquares::make(model, theta.size() - n_weights, {});
  rows->set_blocks({block}, {});
  const Vector residuals = rows->residuals(theta.data());
  Vector misfits;
  Vector row(theta.size());
  for (std::size_t k = 1; k < residuals.size(); ++k) // the first is not the block's
  {
    Vector unit(residuals.size());
    unit[k] = 1;
    rows->multiply_transposed(theta.data(), &unit, row.data());
    const double complement = std::max(1 - inner_product(row, matrix.solve(row)), min_leverage_complement);
    misfits.push_back(std::max(0.0, std::abs(residuals[k]) / complement -
                                        (block->is_noisy ? explained_sigmas * noise / std::sqrt(complement) : 0)));
  }
  return misfits;
}
} // namespace dealpinn
