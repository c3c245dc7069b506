#include "pinn/pinn.h"

#include "fe_reference/base/stopwatch.h"
#include "fe_reference/solvers/reference.h"
#include "pinn/training_attempt.h"

namespace dealpinn
{
/// Checkpoints have the key "first_guess" for `initial_guess`.
void to_json(nlohmann::json &json, const UnknownParameter &parameter)
{
  json = {{"name", parameter.name}, {"first_guess", parameter.initial_guess}, {"scale", parameter.scale}};
}

void from_json(const nlohmann::json &json, UnknownParameter &parameter)
{
  parameter = {json.at("name").get<std::string>(), json.at("first_guess").get<double>(),
               json.at("scale").get<double>()};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FieldMagnitude, offset, size)

namespace
{
constexpr std::uint32_t retry_seed_step = 1000003; // beyond the seeds of a study
constexpr unsigned max_restarts = 4;               // each corrects a scale by an order of magnitude or more

/// The guide is subsampled in each step, so more nodes would only cost time.
constexpr std::size_t guide_node_count = 5000;

/// A training that ran out of steps before this one says nothing about the parameters.
constexpr unsigned min_informative_steps = 100;

/// What distinguishes one attempt from another.
struct AttemptInput
{
  unsigned retry = 0;
  std::vector<UnknownParameter> starts;
  std::vector<FieldMagnitude> field_scales; ///< has its own key in a checkpoint
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AttemptInput, retry, starts)

/// The finite element solution at some nodes.
Measurements solve_for_guide(const Problem &nominal, const Mesh &mesh, const std::uint32_t seed)
{
  const NodalFields fields = solve(nominal, mesh).fields;
  Measurements guide;
  for (const std::size_t node :
       Random(seed, Stream::probes).stratified(std::vector<double>(mesh.nodes.points.size(), 1), guide_node_count))
  {
    Measurement &row = guide.emplace_back(Measurement{mesh.nodes.points[node], MeasurementKind::sensor, {}});
    for (const auto &[field, values] : fields)
      row.readings[field] = {values[node]};
  }
  return guide;
}

bool has_plateaued(const Stop stop)
{
  return stop == Stop::converged || stop == Stop::stalled;
}

/// Lower is better.
int get_quality_rank(const Pinn &pinn)
{
  if (pinn.stop == Stop::diverged)
    return 3;
  if (pinn.verdict.is_accepted())
    return 0;
  return pinn.verdict.kind == Verdict::Kind::undetermined ? 1 : 2;
}

/// Trains until an attempt needs neither a restart from other scales nor a retry from other weights.
class AttemptSequence
{
public:
  AttemptSequence(const TrainingProblem &problem_,
                  const TrainingData &training_data_,
                  const PinnSettings &settings_,
                  const std::uint32_t seed_,
                  const Ranks &ranks_,
                  const GuideFactory &make_guide_)
      : problem(problem_), training_data(training_data_), settings(settings_), seed(seed_), ranks(ranks_),
        make_guide(make_guide_),
        initial_starts(problem.select_initial_starts()), input{0, initial_starts.parameters, initial_starts.fields}
  {
  }

  /// Returns the best attempt.
  Pinn run_attempts(const Observer &observe, const Checkpointing &checkpointing)
  {
    const auto exchange = [this](Checkpoint &checkpoint) { exchange_state(checkpoint); };
    checkpointing.restore(exchange);
    if (!best_state.history.empty())
      best = assess_attempt(*make_attempt(best_input), best_state);

    Checkpointing attempt_checkpointing = checkpointing.with(exchange);
    while (run_attempt(observe, attempt_checkpointing))
      attempt_checkpointing.restore = Checkpointing().restore;
    best->n_retries = input.retry;
    best->n_restarts = n_restarts;
    return std::move(*best);
  }

private:
  void exchange_state(Checkpoint &checkpoint)
  {
    checkpoint.serialise_value("retry", input.retry);
    checkpoint.serialise_optional("starts", input.starts, settings.equations.unknowns);
    checkpoint.serialise_optional("restarts", n_restarts, {});
    checkpoint.serialise_optional("best input", best_input, {});
    checkpoint.serialise_optional("field scales", input.field_scales, initial_starts.fields);
    checkpoint.serialise_optional("best field scales", best_input.field_scales, {});
    checkpoint.serialise_optional("best state", best_state, {});
  }

  std::unique_ptr<TrainingAttempt> make_attempt(const AttemptInput &attempt_input) const
  {
    const std::uint32_t attempt_seed = seed + attempt_input.retry * retry_seed_step;
    std::unique_ptr<const Formulation> formulation =
        problem.make_formulation({attempt_input.starts, attempt_input.field_scales});
    return std::make_unique<TrainingAttempt>(
        std::move(formulation), training_data,
        make_guide ? make_guide(attempt_input.starts, attempt_seed) : Measurements(), settings, attempt_seed, ranks);
  }

  Pinn assess_attempt(TrainingAttempt &attempt, const TrainedState &state) const
  {
    Pinn pinn = attempt.assess_state(state);
    const Formulation &formulation = attempt.get_formulation();
    if (!pinn.estimates.is_determined.empty())
      judge_linear_parameters(formulation.transforms, problem.get_typical_changes(formulation, pinn.estimates.values),
                              pinn.estimates);
    return pinn;
  }

  /// A restart has better scales than its predecessor, so their losses are not comparable.
  bool is_improvement(const Pinn &pinn) const
  {
    if (!best || get_quality_rank(pinn) != get_quality_rank(*best))
      return !best || get_quality_rank(pinn) < get_quality_rank(*best);
    return input.retry == best_input.retry || pinn.loss < best->loss;
  }

  std::optional<Starts> find_restart(TrainingAttempt &attempt, const TrainedState &state) const
  {
    if (n_restarts == max_restarts || state.stop == Stop::diverged ||
        (!has_plateaued(state.stop) && state.n_steps < min_informative_steps) ||
        (n_restarts > 0 && best->verdict.is_accepted()))
      return std::nullopt;
    const Formulation &formulation = attempt.get_formulation();
    return problem.select_restart({{input.starts, input.field_scales},
                                   formulation,
                                   attempt.make_trained_model(state),
                                   make_estimates(formulation.transforms, state.unknowns).values,
                                   [&] { return attempt.search_parameters(state); }});
  }

  /// Returns whether another attempt is due, and then sets its input.
  bool run_attempt(const Observer &observe, const Checkpointing &checkpointing)
  {
    const std::unique_ptr<TrainingAttempt> attempt = make_attempt(input);
    const TrainedState state = attempt->train_network(observe, checkpointing);
    if (Pinn pinn = assess_attempt(*attempt, state); is_improvement(pinn))
    {
      best = std::move(pinn);
      best_input = input;
      best_state = state;
    }
    if (const std::optional<Starts> starts = find_restart(*attempt, state))
    {
      input = {input.retry, starts->parameters, starts->fields};
      ++n_restarts;
      return true;
    }
    if (!has_plateaued(state.stop) || best->verdict.kind != Verdict::Kind::bad || input.retry == settings.n_retries)
      return false;
    input = {input.retry + 1, initial_starts.parameters, initial_starts.fields};
    return true;
  }

  const TrainingProblem &problem;
  const TrainingData &training_data;
  const PinnSettings &settings;
  const std::uint32_t seed;
  const Ranks &ranks;
  const GuideFactory &make_guide;
  const Starts initial_starts;
  AttemptInput input;
  unsigned n_restarts = 0;
  AttemptInput best_input;
  TrainedState best_state;
  std::optional<Pinn> best; ///< the assessment of `best_state`
};
} // namespace

NodalFields Pinn::evaluate_fields(const std::vector<Point> &points, const Ranks &ranks) const
{
  std::vector<std::vector<double>> values = predict(model, points, ranks);
  NodalFields result;
  for (std::size_t i = 0; i < fields.size(); ++i)
    result[fields[i]] = std::move(values[i]);
  return result;
}

Pinn train_pinn(const TrainingProblem &problem,
                const TrainingData &training_data,
                const PinnSettings &settings,
                const std::uint32_t seed,
                const Ranks &ranks,
                const Observer &observe,
                const Checkpointing &checkpointing,
                const GuideFactory &make_guide)
{
  const Stopwatch stopwatch;
  Pinn pinn =
      AttemptSequence(problem, training_data, settings, seed, ranks, make_guide).run_attempts(observe, checkpointing);
  pinn.seconds = std::max(stopwatch.seconds(), pinn.history.back().seconds);
  return pinn;
}

Pinn train_pinn(const Problem &problem,
                const Mesh &mesh,
                const Measurements &measurements,
                const PinnSettings &settings,
                const std::uint32_t seed,
                const Ranks &ranks,
                const Observer &observe,
                const Checkpointing &checkpointing)
{
  const Stopwatch stopwatch;
  const TrainingData training_data = select_training_data(settings, measurements);
  GuideFactory make_guide;
  if (settings.starts_from_finite_elements)
    make_guide = [&](const std::vector<UnknownParameter> &parameters, const std::uint32_t attempt_seed)
    {
      return solve_for_guide(*select_unknowns(parameters, problem, settings.equations.paper_scales).initial_problem,
                             mesh, attempt_seed);
    };
  Pinn pinn =
      train_pinn(*get_formulation_factory(problem).make_training_problem(problem, mesh, training_data, settings),
                 training_data, settings, seed, ranks, observe, checkpointing, make_guide);
  pinn.seconds = std::max(stopwatch.seconds(), pinn.seconds); // includes the setup
  return pinn;
}
} // namespace dealpinn
