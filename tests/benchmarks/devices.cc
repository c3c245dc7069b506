// Seconds for one step of each optimiser and of the surrogates: device_benchmarks [cuda]. It needs only LibTorch.
#include "fe_reference/base/random.h"
#include "fe_reference/base/statistics.h"
#include "pinn/surrogate/surrogate_training.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr unsigned n_steps = 8;
constexpr unsigned n_outputs = 5;

/// Poisson's equation for each output: as many rows and derivatives as the calender has.
Objective poisson(const unsigned n_points)
{
  constexpr JetShape shape{2, 2};
  constexpr std::size_t n_jets = std::size_t{n_outputs} * shape.n_channels();
  ResidualBlock term{std::vector<std::string>(n_outputs, "poisson"), 2, std::vector<Point>(n_points), {}};
  Random random(1, Stream::collocation);
  std::generate(term.points.begin(), term.points.end(), [&] { return Point{random.uniform(), random.uniform(), 0}; });
  term.evaluate = [=](const Batch &batch)
  {
    const double weight = 1 / std::sqrt(n_points);
    if (batch.derivatives != nullptr)
      std::fill_n(batch.derivatives, batch.count * n_outputs * n_jets, 0.0);
    for (std::size_t row = 0; row < batch.count * n_outputs; ++row)
    {
      batch.residuals[row] = weight;
      for (const unsigned axis : {0, 1})
      {
        const std::size_t place = std::size_t{shape.channel(axis, axis)} * n_outputs + row % n_outputs;
        batch.residuals[row] += weight * batch.jets[row / n_outputs * n_jets + place];
        if (batch.derivatives != nullptr)
          batch.derivatives[row * n_jets + place] = weight;
      }
    }
  };
  return {[shared = std::make_shared<const ResidualBlock>(term)](const SamplingRequest &)
          { return ResidualBlocks{shared}; },
          {}};
}

template <typename Training>
double median_step(const Training &training)
{
  std::vector<double> seconds;
  training([&](const StepRecord &record) { seconds.push_back(record.seconds); });
  std::adjacent_difference(seconds.begin(), seconds.end(), seconds.begin());
  return median(seconds);
}

void time_steps(const Device device, const char *name)
{
  for (const auto &[optimiser, width, n_points] :
       {std::tuple(OptimiserKind::gauss_newton, 20U, 1200U), std::tuple(OptimiserKind::gauss_newton, 40U, 4800U),
        std::tuple(OptimiserKind::adam, 100U, 10000U), std::tuple(OptimiserKind::adam, 100U, 100000U)})
  {
    Model model{2,
                {{Feature::Kind::coordinate, 0}, {Feature::Kind::coordinate, 1}},
                Network({{2, width, width, width, width, n_outputs}}, {}),
                {},
                {},
                {}};
    model.parameters = model.network.initial_parameters(Initialisation::glorot, 1);
    const bool is_adam = optimiser == OptimiserKind::adam;
    TrainingSettings settings{
        {optimiser}, {{n_steps, 1e-3}}, n_steps, 0, is_adam ? Precision::float32 : Precision::float64};
    settings.device = device;
    fmt::print("{} {}, 4 x {}, {} points: {:.3g} s\n", name, is_adam ? "Adam" : "Gauss-Newton", width, n_points,
               median_step([&, objective = poisson(n_points)](const auto &observe)
                           { train(model, objective, settings, {}, observe); }));
  }
  for (const Architecture architecture : {Architecture::multigrid, Architecture::paper})
  {
    Surrogate surrogate({architecture, 64, {}, 16, 3, five_point_stencil}, 1, device);
    SurrogateTraining training;
    training.max_steps = architecture == Architecture::paper ? n_steps : training.max_steps;
    fmt::print("{} surrogate, {}: {:.3g} s\n", name, architecture == Architecture::paper ? "paper" : "multigrid",
               median_step([&](const auto &observe) { train_surrogate(surrogate, training, 1, {}, observe); }));
  }
}
} // namespace
} // namespace dealpinn

int main(int n_arguments, char **arguments)
{
  const bool on_gpu = n_arguments > 1 && arguments[1] == std::string("cuda");
  dealpinn::time_steps(on_gpu ? dealpinn::Device::cuda : dealpinn::Device::cpu, on_gpu ? "cuda" : "cpu");
}
