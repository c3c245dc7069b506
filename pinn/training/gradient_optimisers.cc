#include "pinn/training/optimiser.h"

#include "pinn/training/torch_state.h"

#include <torch/optim/adam.h>
#include <torch/optim/lbfgs.h>

namespace dealpinn
{
namespace
{
/// Gives LibTorch's optimisers θ as a tensor, and its gradient from the hand-written adjoint.
class GradientOptimiser : public Optimiser
{
protected:
  explicit GradientOptimiser(std::vector<double> &values)
      : theta(torch::from_blob(values.data(), {static_cast<std::int64_t>(values.size())}, torch::kDouble))
  {
    theta.mutable_grad() = torch::zeros_like(theta);
  }

  /// Sets the gradient of the loss, and returns the residuals.
  std::vector<double> differentiate(LeastSquares &problem)
  {
    std::vector<double> r =
        problem.multiply_transposed(theta.data_ptr<double>(), nullptr, theta.grad().data_ptr<double>());
    theta.grad().mul_(2);
    return r;
  }

  torch::Tensor theta;
};

class Adam : public GradientOptimiser
{
public:
  Adam(std::vector<double> &values, std::vector<RatePeriod> schedule_)
      : GradientOptimiser(values), schedule(std::move(schedule_))
  {
  }

  std::vector<double> step(LeastSquares &problem) override
  {
    if (steps_in_period++ == schedule[period].n_steps && period + 1 < schedule.size())
    {
      ++period;
      steps_in_period = 1;
    }
    adam.param_groups()[0].options().set_lr(schedule[period].learning_rate);
    std::vector<double> r = differentiate(problem);
    adam.step();
    return r;
  }

  void exchange(Checkpoint &checkpoint) override
  {
    checkpoint.serialise_value("period", period);
    checkpoint.serialise_value("steps in period", steps_in_period);
    keep_optimiser(checkpoint, adam);
  }

private:
  std::vector<RatePeriod> schedule;
  std::size_t period = 0;
  unsigned steps_in_period = 0;
  torch::optim::Adam adam{std::vector{theta}};
};

class Lbfgs : public GradientOptimiser
{
public:
  explicit Lbfgs(std::vector<double> &values) : GradientOptimiser(values) {}

  std::vector<double> step(LeastSquares &problem) override
  {
    // A step starts where the last line search ended, so that evaluation is kept.
    const auto get_scaled_loss = [&]
    {
      if (!evaluated_at.defined() || !theta.equal(evaluated_at))
      {
        r = differentiate(problem);
        theta.grad().mul_(loss_scale);
        evaluated_at = theta.clone();
      }
      return loss_scale * total(problem.loss_parts(r));
    };
    if (const double loss = get_scaled_loss(); loss > 0 && loss < min_scaled_loss)
    {
      loss_scale *= max_scaled_loss / loss;
      loss_changes();
      get_scaled_loss();
    }
    std::vector<double> before = r;
    lbfgs.step([&] { return torch::tensor(get_scaled_loss(), torch::kDouble); });
    return before;
  }

  void loss_changes() override
  {
    evaluated_at.reset();
    lbfgs.state().clear();
  }

  void exchange(Checkpoint &checkpoint) override
  {
    // Its scratch space holds empty tensors, which LibTorch can't write.
    for (auto &[key, state] : lbfgs.state())
      dynamic_cast<torch::optim::LBFGSParamState &>(*state).al().reset();
    keep_optimiser(checkpoint, lbfgs);
    checkpoint.serialise_optional("loss scale", loss_scale, 1.0);
  }

private:
  // LibTorch discards curvature pairs with yᵀs ≤ 1e-10, whatever the loss. At a loss of 1e-5 that is all of them, and
  // the steps vanish. So the loss is rescaled whenever it falls below this interval.
  static constexpr double min_scaled_loss = 1;
  static constexpr double max_scaled_loss = 1e4;

  double loss_scale = 1;
  torch::optim::LBFGS lbfgs{std::vector{theta}, torch::optim::LBFGSOptions()
                                                    .max_iter(1)
                                                    .history_size(50)
                                                    .tolerance_grad(0)
                                                    .tolerance_change(1e-16)
                                                    .line_search_fn("strong_wolfe")};
  torch::Tensor evaluated_at;
  std::vector<double> r;
};
} // namespace

std::unique_ptr<Optimiser> make_adam(std::vector<double> &theta, const std::vector<RatePeriod> &schedule)
{
  return std::make_unique<Adam>(theta, schedule);
}

std::unique_ptr<Optimiser> make_lbfgs(std::vector<double> &theta)
{
  return std::make_unique<Lbfgs>(theta);
}
} // namespace dealpinn
