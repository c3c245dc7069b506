#include "tests/learning/autograd.h"
#include "tests/learning/devices.h"

#include "pinn/training/stopping_rule.h"
#include "pinn/training/trainer.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
/// In 2D with three outputs: the rows unknown × u0_xx × u2 + u1_y, and u2 - 1, which sees one perceptron only.
ResidualBlockPointer make_nonlinear_block(const std::vector<Point> &points)
{
  const auto evaluate = [](const Batch &batch)
  {
    for (std::size_t i = 0; i < batch.count; ++i)
    {
      const double *jets = batch.jets + 18 * i;
      batch.residuals[2 * i] = batch.unknowns[0] * jets[9] * jets[2] + jets[7];
      batch.residuals[2 * i + 1] = jets[2] - 1;
      if (batch.derivatives == nullptr)
        continue;
      double *rows = batch.derivatives + 38 * i;
      std::fill_n(rows, 38, 0.0);
      rows[9] = batch.unknowns[0] * jets[2];
      rows[2] = batch.unknowns[0] * jets[9];
      rows[7] = rows[19 + 2] = 1;
      rows[18] = jets[9] * jets[2];
    }
  };
  return std::make_shared<ResidualBlock>(ResidualBlock{{"first", "second"}, 2, points, evaluate});
}

torch::Tensor slope_recovery_of(const Network &network, const torch::Tensor &theta)
{
  std::vector<torch::Tensor> slopes;
  for (const Perceptron &part : network.parts)
    for (const Layer &layer : part.layers)
      if (layer.is_hidden && network.activation.is_locally_adaptive())
        slopes.push_back(theta
                             .narrow(0, static_cast<std::int64_t>(layer.first_activation_parameter()),
                                     static_cast<std::int64_t>(network.activation.n_parameters(layer.n_outputs)))
                             .mean());
  return slopes.empty() ? 0 * theta.narrow(0, 0, 1) : (0.7 / torch::stack(slopes).exp().mean()).sqrt().view({1});
}

class Jacobian : public testing::TestWithParam<ActivationKind>
{
};

TEST_P(Jacobian, AgreesWithAutograd)
{
  const Model model = random_model(2, GetParam());
  const std::vector<Point> points = random_points(GetParam() == ActivationKind::tanh ? 270 : 19, 2);
  std::vector<double> values = model.parameters;
  values.push_back(0.6);
  const torch::Tensor theta = torch::tensor(values, torch::kDouble).requires_grad_();
  const torch::Tensor jets = jets_of(model, theta, points, 2).flatten(1);
  const torch::Tensor rows = torch::stack(
      {theta[-1] * jets.select(1, 9) * jets.select(1, 2) + jets.select(1, 7), 3 * (jets.select(1, 2) - 1)}, 1);
  const torch::Tensor r = torch::cat({slope_recovery_of(model.network, theta), rows.flatten()});
  std::vector<torch::Tensor> gradients;
  for (const torch::Tensor &entry : r.unbind())
    gradients.push_back(torch::autograd::grad({entry}, {theta}, {}, true)[0]);
  const torch::Tensor jacobian = torch::stack(gradients);

  for (const Device device : available_devices())
    for (const auto &[precision, rounding] :
         {std::pair(Precision::float64, 1e-12), std::pair(Precision::float32, 1e-4)})
    {
      SCOPED_TRACE(static_cast<int>(device));
      const std::unique_ptr<LeastSquares> problem = LeastSquares::make(model, 1, {{}, device, precision, 0.7});
      problem->set_blocks({make_nonlinear_block({}), make_nonlinear_block(points)}, {{"second", 9}});
      EXPECT_LT(mismatch(problem->residuals(values.data()), r), rounding);
      std::vector<double> gradient(values.size());
      problem->multiply_transposed(values.data(), nullptr, gradient.data());
      EXPECT_LT(mismatch(gradient, jacobian.t().matmul(r)), rounding);
      problem->matrix().set_entries(std::vector<double>(values.size() * values.size(), 1));
      problem->update_matrix(values.data(), 0.25);
      EXPECT_LT(mismatch(problem->matrix().entries(), (0.25 + jacobian.t().matmul(jacobian)).triu()), rounding);
    }
}

INSTANTIATE_TEST_SUITE_P(All, Jacobian, testing::ValuesIn(all_activations));

TEST(NormalMatrix, SolvesAcrossBlocksAndRefusesAnIndefiniteMatrix)
{
  torch::manual_seed(1);
  for (const std::int64_t size : {3, 95, 96, 301})
  {
    const torch::Tensor root = torch::randn({size / 2 + 1, size}, torch::kDouble);
    const torch::Tensor matrix = root.t().matmul(root);
    const torch::Tensor solution = torch::randn({size}, torch::kDouble);
    const torch::Tensor load = matrix.matmul(solution) + 1e-4 * solution;
    for (const Device device : available_devices())
    {
      const auto problem = LeastSquares::make({2, {}, Network({{1, 1}}, {}), {}, {}, {}}, size - 2, {{}, device});
      NormalMatrix &normal = problem->matrix();
      normal.set_entries(download(matrix.triu()));
      EXPECT_FALSE(normal.factorise(std::vector<double>(size, -1e3)));
      ASSERT_TRUE(normal.factorise(std::vector<double>(size, 1e-4)));
      EXPECT_LT(mismatch(normal.solve(download(load)), solution), 1e-7);
    }
  }
}

TEST(StoppingRule, AsksForMorePointsAndThenStops)
{
  StoppingRule rule({3, 0.1, 1});
  const auto feed = [&](const double loss)
  {
    for (const double spike : {1.0, 100.0, 1.0})
      rule.record(loss * spike);
  };
  feed(8);
  feed(4);
  EXPECT_EQ(rule.point_fraction(), 0.5);
  feed(3.9);
  EXPECT_EQ(rule.point_fraction(), 1);
  feed(3);
  EXPECT_FALSE(rule.has_converged());
  feed(2.9);
  EXPECT_TRUE(rule.has_converged());
}

/// Fits the one output to sin(2 x) + y.
Objective fit_objective(const double factor = 1)
{
  const std::vector<Point> points = random_points(100, 2);
  const auto evaluate = [=](const Batch &batch)
  {
    for (std::size_t i = 0; i < batch.count; ++i)
    {
      const Point &point = points[batch.first + i];
      batch.residuals[i] = factor * (batch.jets[i] - std::sin(2 * point[0]) - point[1]) / 10;
      if (batch.derivatives != nullptr)
        batch.derivatives[i] = factor / 10;
    }
  };
  return {[term = std::make_shared<ResidualBlock>(ResidualBlock{{"fit"}, 0, points, evaluate})](const SamplingRequest &)
          { return ResidualBlocks{term}; },
          {}};
}

Model small_model(const ActivationKind kind)
{
  Model model{
      2, {{Feature::Kind::coordinate, 0}, {Feature::Kind::coordinate, 1}}, Network({{2, 8, 8, 1}}, {kind}), {}, {}, {}};
  model.parameters = model.network.initial_parameters(Initialisation::glorot, 1);
  return model;
}

class Optimisers : public testing::TestWithParam<std::tuple<OptimiserKind, ActivationKind>>
{
};

TEST_P(Optimisers, FitASmoothFunction)
{
  const auto [optimiser, activation] = GetParam();
  Model model = small_model(activation);
  const TrainingSettings settings{
      {optimiser}, {{300, 1e-2}, {200, 1e-3}}, optimiser == OptimiserKind::gauss_newton ? 40U : 800U, 0};
  double loss = 1;
  const TrainingResult result =
      train(model, fit_objective(), settings, {}, [&](const StepRecord &record) { loss = record.loss.at("fit"); });
  EXPECT_LT(loss, optimiser == OptimiserKind::adam ? 1e-3 : 1e-6);
  EXPECT_EQ(result.stop == Stop::schedule_ended && result.n_steps == 500, optimiser == OptimiserKind::adam);
}

INSTANTIATE_TEST_SUITE_P(
    All,
    Optimisers,
    testing::Combine(testing::Values(OptimiserKind::gauss_newton, OptimiserKind::adam, OptimiserKind::lbfgs),
                     testing::ValuesIn(all_activations)));

TEST(Trainer, TakesTheSameStepsOnEachDevice)
{
  for (const OptimiserKind optimiser : {OptimiserKind::gauss_newton, OptimiserKind::adam})
  {
    std::map<Device, std::vector<double>> trained;
    for (const Device device : available_devices())
    {
      Model model = small_model(ActivationKind::rowdy);
      TrainingSettings settings{{optimiser}, {{10, 1e-2}}, 10, 0};
      settings.device = device;
      train(model, fit_objective(), settings, {}, [](const StepRecord &) {});
      trained[device] = model.parameters;
      EXPECT_LT(mismatch(model.parameters, torch::tensor(trained.at(Device::cpu), torch::kDouble)), 1e-7);
    }
  }
}

TEST(Trainer, RunsOptimisersInTurn)
{
  Model model = small_model(ActivationKind::tanh);
  std::vector<double> losses;
  train(model, fit_objective(), {{OptimiserKind::adam, OptimiserKind::gauss_newton}, {{20, 1e-4}}, 50, 0}, {},
        [&](const StepRecord &record) { losses.push_back(total(record.loss)); });
  ASSERT_EQ(losses.size(), 50U);
  EXPECT_GT(losses[20], losses[0] / 2);
  EXPECT_LT(losses.back(), 1e-6);
}

TEST(Trainer, BalancedWeightsLiftAWeakTerm)
{
  // Beside the strong term, a weak one asks for the same values on a shifted square.
  const Objective strong = fit_objective();
  const Objective weak = fit_objective(0.02);
  const auto terms = [&](const SamplingRequest &draw)
  {
    ResidualBlock other = *weak.make_blocks(draw)[0];
    other.names = {"weak"};
    for (Point &point : other.points)
      point[0] += 2;
    return ResidualBlocks{strong.make_blocks(draw)[0], std::make_shared<ResidualBlock>(other)};
  };
  std::map<LossWeights, double> weak_loss;
  for (const LossWeights weights : {LossWeights::fixed, LossWeights::balanced})
  {
    Model model = small_model(ActivationKind::tanh);
    train(model, {terms, {}}, {{OptimiserKind::adam}, {{1000, 1e-2}}, 1000, 0, Precision::float64, weights}, {},
          [&](const StepRecord &record) { weak_loss[weights] = record.loss.at("weak"); });
  }
  EXPECT_LT(weak_loss[LossWeights::balanced], weak_loss[LossWeights::fixed] / 3);
}

TEST(Trainer, ReportsALossThatIsNotFinite)
{
  Model model = small_model(ActivationKind::tanh);
  EXPECT_EQ(train(model, fit_objective(std::nan("")), {}, {}, [](const StepRecord &) {}).stop, Stop::diverged);
}
} // namespace
} // namespace dealpinn
