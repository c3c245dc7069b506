#include "pinn/surrogate/surrogate_training.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/stopwatch.h"
#include "pinn/surrogate/plate_network.h"
#include "pinn/training/torch_state.h"

#include <fmt/format.h>
#include <torch/optim/adam.h>

namespace dealpinn
{
namespace
{
constexpr unsigned max_passes = 300;

/// A smooth error leaves almost no residual on a fine grid, but its whole size on a coarse one. The logarithm keeps
/// the gradient alive as the error falls by orders of magnitude.
torch::Tensor log_loss_on_all_grids(torch::Tensor misfit, const bool is_residual)
{
  torch::Tensor sum = misfit.square().mean({1, 2, 3}) + 1e-28;
  while (is_residual && has_coarser_grid(misfit))
  {
    misfit = coarsened(misfit);
    sum = sum + misfit.square().mean({1, 2, 3});
  }
  return sum.log().mean();
}

double rate_in(unsigned epoch, const std::vector<RatePeriod> &schedule)
{
  auto period = schedule.begin();
  for (; epoch >= period->n_steps; ++period)
    epoch -= period->n_steps;
  return period->learning_rate;
}

/// The plates of a step. Each epoch has its own order, and its last batch is filled up from its first.
torch::Tensor batch_of(const unsigned step, const SurrogateTraining &training, const std::uint32_t seed)
{
  std::vector<std::int64_t> order(training.n_plates);
  std::iota(order.begin(), order.end(), 0);
  order = Random(seed, Stream::collocation, step / training.steps_per_epoch()).choose(order, order.size());
  std::vector<std::int64_t> batch(training.batch_size);
  for (std::size_t k = 0; k < batch.size(); ++k)
    batch[k] = order[(step % training.steps_per_epoch() * batch.size() + k) % order.size()];
  return torch::tensor(batch);
}

/// The fewest passes after which all further ones together change new plates by less than the tolerance.
unsigned count_passes(const Surrogate &surrogate, const double tolerance, const std::uint32_t seed)
{
  const torch::NoGradGuard no_gradients;
  const SurrogateDesign &design = surrogate.design;
  Random random(seed, Stream::probes);
  // Profiles hold all that constant edges do, and the saved model may be asked for them.
  const PlateFamily probes{EdgeKind::profiles, 0, 1};
  torch::Tensor fields = MultigridUNet::initial_guess(
      to_tensor(probes.draw(surrogate.batch_size(), design.plate_size, random)).to(surrogate.network->device()));
  std::vector<double> changes;
  while (changes.empty() || !(changes.back() < tolerance / 100))
  {
    if (changes.size() == max_passes || (!changes.empty() && !(changes.back() < 100)))
      throw SolveError(fmt::format("The surrogate does not settle to the Tolerance of {:g} in {} passes. It may need a "
                                   "longer training, or the kernel's law has no stable solution on this plate.",
                                   tolerance, max_passes));
    const torch::Tensor next = dynamic_cast<const MultigridUNet &>(*surrogate.network).improve(fields);
    changes.push_back(peak(next - fields).max().item<double>());
    fields = next;
  }
  for (double error = 0; changes.size() > 1 && error + changes.back() < tolerance; changes.pop_back())
    error += changes.back();
  return static_cast<unsigned>(changes.size());
}
} // namespace

unsigned SurrogateTraining::n_steps(const Supervision supervision) const
{
  double count = 0;
  for (const RatePeriod &period : schedules.at(supervision))
    count += static_cast<double>(period.n_steps) * steps_per_epoch();
  return static_cast<unsigned>(std::min<double>(count, max_steps));
}

void train_surrogate(Surrogate &surrogate,
                     const SurrogateTraining &training,
                     const std::uint32_t seed,
                     const std::function<Plates(Plates)> &solve,
                     const std::function<void(const StepRecord &)> &observe,
                     const Checkpointing &checkpointing)
{
  const Stopwatch stopwatch;
  const SurrogateDesign &design = surrogate.design;
  const Supervision supervision = solve ? Supervision::labels : Supervision::kernel;
  Random random(seed, Stream::training_plates);
  Plates drawn = design.plates.draw(training.n_plates, design.training_size(), random);
  const torch::Device device = surrogate.network->device();
  const torch::Tensor plates = to_tensor(drawn).to(device);
  const torch::Tensor labels = solve ? to_tensor(solve(std::move(drawn))).to(device) : torch::Tensor();
  const torch::Tensor kernel = to_tensor(design.kernel).to(device);

  const bool is_logarithmic = training.loss == SurrogateLoss::all_grids;
  std::vector<torch::Tensor> &weights = surrogate.network->weights;
  for (torch::Tensor &tensor : weights)
    tensor.set_requires_grad(true);
  torch::optim::Adam adam(weights);
  unsigned step = 0;
  double earlier_seconds = 0;
  const auto exchange = [&](Checkpoint &checkpoint)
  {
    double seconds = earlier_seconds + stopwatch.seconds();
    checkpoint.serialise_value("seconds", seconds);
    earlier_seconds = checkpoint.is_restoring ? seconds - stopwatch.seconds() : earlier_seconds;
    checkpoint.serialise_value("step", step);
    const std::vector<torch::Tensor> tensors = surrogate.network->all_tensors();
    for (std::size_t k = 0; k < tensors.size(); ++k)
    {
      const torch::Tensor copy = tensors[k].detach().to(torch::kCPU, torch::kFloat, false, true);
      checkpoint.serialise_numbers(fmt::format("tensor {}", k), copy.data_ptr<float>(), copy.numel());
      tensors[k].detach().copy_(copy);
    }
    keep_optimiser(checkpoint, adam);
  };
  checkpointing.restore(exchange);
  for (; step < training.n_steps(supervision); ++step, checkpointing.offer(exchange))
  {
    const torch::Tensor batch = batch_of(step, training, seed).to(device);
    const torch::Tensor fields = surrogate.network->forward(plates.index_select(0, batch), design, true);
    const torch::Tensor misfit = (solve ? fields - labels.index_select(0, batch) : residual_of(fields, kernel)) /
                                 (design.plates.hottest - design.plates.coldest);
    // The factor gives the paper's loss, in its degrees. A far smaller one would drown in Adam's epsilon.
    const torch::Tensor loss =
        is_logarithmic ? log_loss_on_all_grids(misfit, !solve) : (100 * inner_nodes(misfit)).square().mean();
    const double value = is_logarithmic ? std::exp(loss.item<double>()) : loss.item<double>();
    if (!std::isfinite(value))
      throw SolveError(fmt::format("The training diverged: its loss is not finite at step {}.", step));
    observe({step, earlier_seconds + stopwatch.seconds(), {{"loss", value}}, {}});

    adam.zero_grad();
    loss.backward();
    // The logarithm is steep wherever one plate happens to be nearly right.
    for (const torch::Tensor &tensor : weights)
      if (is_logarithmic)
        tensor.grad().div_(tensor.grad().norm().clamp_min(1));
    adam.param_groups()[0].options().set_lr(
        rate_in(step / training.steps_per_epoch(), training.schedules.at(supervision)));
    adam.step();
  }
  if (design.architecture == Architecture::multigrid)
    surrogate.design.n_passes = count_passes(surrogate, training.tolerance, seed);
}
} // namespace dealpinn
