#pragma once

#include "fe_reference/base/small_matrix.h"
#include "pinn/training/least_squares.h"

namespace dealpinn
{
/// The first-order error of a trained network. The least-squares solution changes with its residuals: those of noisy
/// blocks have a given deviation, and the others that of the remaining PDE residual. Weights that no residual
/// constrains have a prior of about their own size. All ranks use it together. The model must outlive it.
class LinearisedPosterior
{
public:
  using Vector = std::vector<double>;

  /// The first `n_parameters` unknowns are the problem's. `noise` is the deviation of a noisy residual. Throws
  /// SolveError.
  LinearisedPosterior(const Model &model,
                      const Vector &unknowns,
                      std::size_t n_parameters,
                      const ResidualBlocks &blocks,
                      double noise,
                      const LeastSquares::Options &options);

  /// Of the problem's parameters.
  std::vector<Vector> compute_covariance() const;

  /// As [field][point]. The mean of each field with `is_floating` is removed.
  std::vector<Vector> compute_field_deviations(const std::vector<Point> &points,
                                               const std::vector<bool> &is_floating) const;

  /// For each row of a block that is part of the loss: its residual in a fit without it, less three times the deviation
  /// that is then to be expected, or zero.
  Vector compute_leave_one_out_misfits(const ResidualBlockPointer &block) const;

private:
  double get_prior_deviation(std::size_t i) const;
  double get_prior_precision(std::size_t i) const;
  double get_prior_gradient_scale(const std::size_t i) const { return get_prior_precision(i) * get_prior_deviation(i); }
  void factorise(const ResidualBlocks &blocks);
  Vector solve_for_parameter(std::size_t parameter) const;
  SmallMatrix compute_parameter_curvature() const;
  Vector multiply_jacobian(const Vector &direction) const;
  Vector draw_sample(unsigned index) const;

  const Model &model;
  Ranks ranks;
  double noise;
  std::size_t n_weights;
  std::size_t n_parameters;
  Vector theta;
  std::unique_ptr<LeastSquares> problem;
  NormalMatrix &matrix;
  SmallMatrix spurious_curvature; ///< of the loss without measurements, along the parameters
  Vector deviations;              ///< of each residual
  double error = 0;               ///< of one that is not noisy
  double regularisation = 0;      ///< added to the diagonal
};
} // namespace dealpinn
