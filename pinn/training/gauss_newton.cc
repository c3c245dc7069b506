#include "pinn/training/optimiser.h"
#include "pinn/training/vectors.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
using Vector = std::vector<double>;

class GaussNewton : public Optimiser
{
public:
  GaussNewton(Vector &theta_, NormalMatrix &matrix_) : theta(theta_), matrix(matrix_) {}

  Vector step(LeastSquares &problem) override
  {
    Vector gradient(theta.size());
    Vector r = problem.multiply_transposed(theta.data(), nullptr, gradient.data());
    const double loss = total(problem.loss_parts(r));
    const DampingOptions restraint = loss > small_loss ? usual : near_the_end;
    problem.update_matrix(theta.data(), ++n_steps > n_forgetful_steps && has_new_points ? restraint.memory : 0);

    for (unsigned attempt = 0; attempt < max_attempts && std::isfinite(loss); ++attempt)
    {
      const bool is_definite = matrix.factorise(Vector(theta.size(), damping));
      const double length = is_definite ? descend(problem, r, loss, matrix.solve(gradient)) : 0;
      damping *= length == 1 ? 0.5 : std::pow(std::max(length, 0.1), -1.5);
      damping = std::clamp(damping, restraint.least_damping * std::min(loss, 1e-2), 1e8);
      if (length > 0)
        break;
    }
    has_new_points = false;
    return r;
  }

  void loss_changes() override { has_new_points = true; }

  void exchange(Checkpoint &checkpoint) override
  {
    Vector entries = matrix.entries();
    checkpoint.serialise_numbers("matrix", entries.data(), entries.size());
    if (checkpoint.is_restoring)
      matrix.set_entries(entries);
    checkpoint.serialise_value("damping", damping);
    checkpoint.serialise_value("optimiser's steps", n_steps);
  }

private:
  /// With few points, a step could lower their residuals at the cost of all others, and would still count as a success.
  struct DampingOptions
  {
    double memory; ///< the fraction of the last matrix that stays, and holds the residuals at earlier points still
    double least_damping; ///< over the loss
  };

  /// The smaller the loss, the more of it a step can fit by chance.
  static constexpr DampingOptions usual{0.5, 1e-3};
  static constexpr DampingOptions near_the_end{0.75, 1e-2};
  static constexpr double small_loss = 1e-5;
  static constexpr unsigned n_forgetful_steps = 60; ///< in which the last matrix is too far out of date
  static constexpr unsigned max_attempts = 6;

  /// Moves θ along the geodesic that starts against `uphill`, and shortens the step until the loss falls, which costs
  /// far less than another factorisation. Returns its length as a fraction of the whole step, or 0 if none helps.
  double descend(LeastSquares &problem, const Vector &r, const double loss, const Vector &uphill)
  {
    const Vector bend = second_order_correction(problem, r, uphill);
    for (const double length : {1.0, 0.7, 0.5, 0.25})
    {
      const bool bends_gently = length * norm(bend) < 1.5 * norm(uphill);
      const Vector trial =
          add_scaled(add_scaled(theta, -length, uphill), bends_gently ? -length * length / 2 : 0, bend);
      if (total(problem.loss_parts(problem.residuals(trial.data()))) < loss)
      {
        std::copy(trial.begin(), trial.end(), theta.begin());
        return length;
      }
    }
    return 0;
  }

  /// For the residuals' curvature along a direction (Transtrum and Sethna, 2012).
  Vector second_order_correction(LeastSquares &problem, const Vector &r, const Vector &direction) const
  {
    const double h = 0.1;
    Vector curvature = problem.residuals(add_scaled(theta, h, direction).data());
    const Vector behind = problem.residuals(add_scaled(theta, -h, direction).data());
    for (std::size_t i = 0; i < r.size(); ++i)
      curvature[i] = (curvature[i] - 2 * r[i] + behind[i]) / (h * h);
    Vector projected(theta.size());
    problem.multiply_transposed(theta.data(), &curvature, projected.data());
    return matrix.solve(projected);
  }

  Vector &theta;
  NormalMatrix &matrix;
  double damping = 1;
  unsigned n_steps = 0;
  bool has_new_points = false;
};
} // namespace

std::unique_ptr<Optimiser> make_gauss_newton(std::vector<double> &theta, NormalMatrix &matrix)
{
  return std::make_unique<GaussNewton>(theta, matrix);
}

double gauss_newton_bytes(const std::size_t n_parameters)
{
  return 4 * sizeof(double) * std::pow(static_cast<double>(n_parameters), 2);
}
} // namespace dealpinn
