#include "pinn/training/trainer.h"

#include "fe_reference/base/stopwatch.h"
#include "pinn/training/stopping_rule.h"
#include "pinn/training/vectors.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
/// The fraction of the newest iterate in the running mean, which averages out the chance in each step's points.
constexpr double averaging_rate = 0.1;

/// An optimiser, and the pace that suits it.
struct Plan
{
  std::unique_ptr<Optimiser> optimiser;
  unsigned redraw_interval;
  unsigned rebalancing_interval;
  StoppingRule::StoppingCriteria criteria;
  std::optional<std::size_t> n_steps{};       ///< of a schedule, which then ends it in place of the stopping rule
  double max_final_loss = max_converged_loss; ///< a plateau above it is a stall
};

Plan plan_for(const OptimiserKind kind,
              const TrainingSettings &settings,
              std::vector<double> &theta,
              LeastSquares &problem)
{
  const bool redraws = settings.redraw_interval > 0;
  if (kind == OptimiserKind::gauss_newton)
    return {make_gauss_newton(theta, problem.matrix()),
            settings.redraw_interval,
            25,
            {50, settings.min_relative_decrease, redraws ? 1U : 0U}};
  if (kind == OptimiserKind::lbfgs)
  {
    // It learns the curvature of one loss, so that loss must last.
    const unsigned lifetime = 200;
    return {
        make_lbfgs(theta), redraws ? std::max(settings.redraw_interval, lifetime) : 0,
        lifetime,          {2 * lifetime, 0.01, 0},
        std::nullopt,      StoppingRule::negligible_loss}; // it also plateaus in narrow valleys, far from the minimum
  }
  std::size_t n_steps = 0;
  for (const RatePeriod &period : settings.adam_schedule)
    n_steps += period.n_steps;
  return {make_adam(theta, settings.adam_schedule), settings.redraw_interval, 100, {100, 0, 0}, n_steps};
}

class Trainer
{
public:
  Trainer(Model &model_,
          const Objective &objective_,
          const TrainingSettings &settings_,
          const Ranks &ranks,
          const std::function<void(const StepRecord &)> &observe_)
      : model(model_), objective(objective_), settings(settings_), observe(observe_), unknowns(objective.unknowns),
        theta(model.parameters),
        problem(LeastSquares::make(
            model, unknowns.size(), {ranks, settings.device, settings.precision, settings.slope_recovery_weight}))
  {
    theta.insert(theta.end(), unknowns.begin(), unknowns.end());
    drawn_theta = theta;
  }

  TrainingResult run(const Checkpointing &checkpointing)
  {
    begin_phase();
    const auto exchange = [this](Checkpoint &checkpoint) { exchange_state(checkpoint); };
    checkpointing.restore(exchange);
    Stop stop = run_phase([&] { checkpointing.offer(exchange); });
    while (stop != Stop::diverged && ++phase < settings.optimisers.size())
    {
      begin_phase();
      stop = run_phase([&] { checkpointing.offer(exchange); });
    }
    publish(theta);
    return {stop, step, unknowns};
  }

private:
  void begin_phase()
  {
    plan = plan_for(settings.optimisers.at(phase), settings, theta, *problem);
    rule = StoppingRule(plan.criteria);
    average = theta;
    first_step = step;
  }

  void exchange_state(Checkpoint &checkpoint)
  {
    checkpoint.serialise_value("phase", phase);
    if (checkpoint.is_restoring)
      begin_phase();
    double seconds = earlier_seconds + stopwatch.seconds();
    checkpoint.serialise_value("seconds", seconds);
    checkpoint.serialise_value("step", step);
    checkpoint.serialise_value("first step", first_step);
    checkpoint.serialise_value("loss weights", weights);
    checkpoint.serialise_value("drawn", drawn);
    checkpoint.serialise_value("drawn at step", drawn_step);
    for (const auto &[name, values] :
         {std::pair("theta", &theta), std::pair("average", &average), std::pair("drawn at theta", &drawn_theta)})
      checkpoint.serialise_numbers(name, values->data(), values->size());
    rule.exchange(checkpoint);
    plan.optimiser->exchange(checkpoint);
    if (!checkpoint.is_restoring)
      return;
    earlier_seconds = seconds - stopwatch.seconds();
    take_terms();
  }

  /// Runs one optimiser.
  Stop run_phase(const std::function<void()> &after_step)
  {
    const auto has_ended = [&] { return plan.n_steps ? step == first_step + *plan.n_steps : rule.has_converged(); };
    for (; !has_ended() && step < settings.max_steps; ++step, after_step())
    {
      const bool is_redrawn = draw(plan.redraw_interval > 0 ? step / plan.redraw_interval : 0, rule.point_fraction());
      const bool is_rebalanced =
          settings.loss_weights == LossWeights::balanced && step % plan.rebalancing_interval == 0;
      if (is_rebalanced)
        rebalance();
      if (is_redrawn || is_rebalanced)
        plan.optimiser->loss_changes();

      publish(theta);
      const StepRecord record{step, earlier_seconds + stopwatch.seconds(),
                              unweighted(problem->loss_parts(plan.optimiser->step(*problem))), unknowns};
      observe(record);
      if (!std::isfinite(total(record.loss)))
        return Stop::diverged;
      if (step >= objective.n_opening_steps)
        rule.record(progress(record.loss));
      for (std::size_t i = 0; i < theta.size(); ++i)
        average[i] += averaging_rate * (theta[i] - average[i]);
    }

    if (plan.redraw_interval > 0)
      prefer_average();
    if (!std::isfinite(loss_at(theta)))
      return Stop::diverged;
    if (!has_ended())
      return Stop::max_steps;
    if (plan.n_steps)
      return Stop::schedule_ended;
    return rule.get_last_median() < plan.max_final_loss ? Stop::converged : Stop::stalled;
  }

  /// Takes the running mean for θ, unless it lags so far that its loss on many new points is clearly higher.
  void prefer_average()
  {
    draw(step + 1, 4);
    if (loss_at(average) < 1.5 * loss_at(theta))
      std::copy(average.begin(), average.end(), theta.begin());
  }

  /// Copies θ into the model and the unknowns.
  void publish(const std::vector<double> &values)
  {
    std::copy_n(values.begin(), model.parameters.size(), model.parameters.begin());
    unknowns.assign(values.begin() + static_cast<std::ptrdiff_t>(model.parameters.size()), values.end());
  }

  /// Asks the objective for blocks, unless the present ones are the same. Returns whether it did.
  bool draw(const unsigned index, const double point_fraction)
  {
    if (drawn == std::pair(index, point_fraction) && step > objective.n_opening_steps)
      return false;
    drawn = {index, point_fraction};
    drawn_step = step;
    drawn_theta = theta;
    take_terms();
    return true;
  }

  /// They may depend on the network, as it was when they were drawn.
  void take_terms()
  {
    publish(drawn_theta);
    blocks = objective.make_blocks({drawn_step, drawn.first, drawn.second, model, unknowns});
    problem->set_blocks(blocks, weights);
  }

  double loss_at(const std::vector<double> &values) const
  {
    return total(problem->loss_parts(problem->residuals(values.data())));
  }

  LossParts unweighted(LossParts parts) const
  {
    for (const auto &[name, weight] : weights)
      parts.at(name) /= weight;
    return parts;
  }

  /// The loss without the parts that can't fall to zero.
  double progress(LossParts parts) const
  {
    parts.erase(slope_recovery_name);
    for (const auto &term : blocks)
      if (term->is_noisy)
        parts.erase(term->names.front());
    return total(parts);
  }

  /// Moves each weight toward the one that gives its part of JᵀJ the (geometric) mean trace, within a factor of 1000.
  /// The trace is the expected |Jᵀ v|² for a Gaussian v.
  void rebalance()
  {
    const std::vector<double> probe = problem->draw_normal_residuals(step);
    LossParts log_traces;
    std::vector<double> pulled(theta.size());
    for (const auto &[name, part] : problem->loss_parts(probe))
    {
      const std::vector<double> own = problem->only(name, probe);
      problem->multiply_transposed(theta.data(), &own, pulled.data());
      const double trace = inner_product(pulled, pulled);
      if (name != slope_recovery_name && trace > 0)
        log_traces[name] = std::log(trace / weights.emplace(name, 1).first->second);
    }
    const double centre = total(log_traces) / static_cast<double>(log_traces.size());
    for (const auto &[name, log_trace] : log_traces)
      weights[name] = std::pow(weights[name], 0.7) * std::pow(std::clamp(std::exp(centre - log_trace), 1e-3, 1e3), 0.3);
    problem->set_blocks(blocks, weights);
  }

  Model &model;
  const Objective &objective;
  const TrainingSettings &settings;
  const std::function<void(const StepRecord &)> &observe;
  Stopwatch stopwatch;
  std::vector<double> unknowns;
  std::vector<double> theta;
  std::unique_ptr<LeastSquares> problem;
  ResidualBlocks blocks;
  std::pair<unsigned, double> drawn{}; ///< the index and the fraction of the present blocks
  unsigned drawn_step = 0;
  std::vector<double> drawn_theta;
  std::size_t phase = 0; ///< in the list of optimisers
  Plan plan{};
  StoppingRule rule{{}};
  std::vector<double> average;
  std::size_t first_step = 0; ///< of the phase
  double earlier_seconds = 0; ///< before a resumption
  LossParts weights;
  unsigned step = 0;
};
} // namespace

TrainingResult train(Model &model,
                     const Objective &objective,
                     const TrainingSettings &settings,
                     const Ranks &ranks,
                     const std::function<void(const StepRecord &)> &observe,
                     const Checkpointing &checkpointing)
{
  return Trainer(model, objective, settings, ranks, observe).run(checkpointing);
}
} // namespace dealpinn
