#include "dealpinn/pinn.h"

#include "fe_reference/geometry/cell_mesh.h"
#include "fe_reference/geometry/ranks_of.h"
#include "pinn/network/model_file.h"
#include "pinn/pinn.h"
#include "plugin/api/coefficient_jumps.h"
#include "plugin/api/pde_adapter.h"
#include "plugin/api/training_checkpoint.h"
#include "plugin/output/file_writing.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr int max_derivatives = 64; // of a Number
constexpr unsigned min_points = 8;

void require_input(const bool condition, const char *message)
{
  if (!condition)
    throw std::invalid_argument(message);
}

bool are_finite(const std::vector<double> &values)
{
  return std::all_of(values.begin(), values.end(), [](const double value) { return std::isfinite(value); });
}

template <int dim>
void validate_input(const Pde<dim> &pde, const TrainingOptions &options)
{
  require_input(!pde.fields.empty() && !pde.equations.empty(), "A Pde needs a field and an equation.");
  require_input(options.depth > 0 && options.width > 0 && options.n_points >= min_points && options.max_steps > 0 &&
                    options.tolerance > 0,
                "The options must be positive, with at least 8 points.");
  require_input(are_finite(pde.unknowns), "The initial guesses in Pde::unknowns must be finite.");
  for (const FieldScale &field : pde.fields)
    require_input(field.size > 0 && are_finite({field.size, field.offset}),
                  "The size of a field must be positive, and its size and offset finite.");
  for (const typename Pde<dim>::Equation &equation : pde.equations)
  {
    require_input(!equation.samples.empty(), "An equation has no samples. Does its boundary id exist?");
    require_input(equation.residual && equation.order <= 2 && are_finite({equation.weight}),
                  "An equation needs a residual, an order of at most 2 and a finite weight.");
    require_input(
        JetShape{dim, equation.order}.n_channels() * pde.fields.size() + pde.unknowns.size() <= max_derivatives,
        "An equation may have 64 variables: at order 2, 6 for each field in 2D, 10 in 3D, and 1 for each unknown.");
  }
  for (const auto &[points, values, field, deviations] : pde.readings)
  {
    require_input(field < pde.fields.size() && points.size() == values.size() && are_finite(values),
                  "Readings need a field of the Pde, and a finite value for each point.");
    require_input((deviations.size() <= 1 || deviations.size() == values.size()) && are_finite(deviations) &&
                      std::none_of(deviations.begin(), deviations.end(), [](const double sigma) { return sigma < 0; }),
                  "Readings need no deviation, one for all values or one for each, finite and not negative.");
  }
}

template <int dim>
Measurements make_measurements(const Pde<dim> &pde, const std::vector<Field> &fields)
{
  Measurements measurements;
  for (const auto &[points, values, field, deviations] : pde.readings)
    for (std::size_t i = 0; i < points.size(); ++i)
    {
      const Reading reading{values[i], deviations.empty() ? 0 : deviations[i % deviations.size()]};
      measurements.push_back({to_point<dim>(points[i]), MeasurementKind::sensor, {{fields[field], reading}}});
    }
  return measurements;
}

template <int dim>
PinnSettings make_settings(const Pde<dim> &pde, const TrainingOptions &options)
{
  PinnSettings settings(pde.unknowns.empty() ? Task::reconstruct : Task::identify);
  settings.depth = options.depth;
  settings.width = options.width;
  settings.n_points = options.n_points;
  settings.training.max_steps = options.max_steps;
  settings.tolerance = options.tolerance;
  return settings;
}

/// The strong form of an equation with a discontinuous coefficient has a solution, but not the physical one.
std::optional<Verdict> check_interfaces(const GenericTrainingProblem &problem)
{
  const ResidualSystem &system = problem.system;
  for (const ResidualSet &set : system.equations)
    if (const auto jump = find_coefficient_jump(system, set, system.make_state(problem.select_initial_starts())))
      return Verdict{Verdict::Kind::bad,
                     {},
                     fmt::format("In {}, the coefficient of a second derivative jumps at ({:.3g}), and nothing makes "
                                 "the flux continuous there. State the equation in mixed form, with the components of "
                                 "the flux as further fields.",
                                 set.row_names.front(), fmt::join(jump->begin(), jump->begin() + system.dim, ", "))};
  return std::nullopt;
}
} // namespace

template <int dim>
Solution<dim> train(const Pde<dim> &pde, const TrainingOptions &options)
{
  validate_input(pde, options);
  const Ranks ranks = options.communicator ? ranks_of(*options.communicator) : Ranks{};
  const PinnSettings settings = make_settings(pde, options);
  const GenericTrainingProblem problem(make_residual_system(pde), make_starts(pde), settings);
  const TrainingData training_data = select_training_data(settings, make_measurements(pde, problem.system.fields));
  Pinn pinn = train_pinn(problem, training_data, settings, options.seed, ranks, {},
                         make_checkpointing(problem, training_data, options, ranks));
  if (!options.checkpoint_file.empty() && ranks.index == 0)
  {
    std::error_code ignored; // the result matters more than a file that remains
    std::filesystem::remove(options.checkpoint_file, ignored);
  }
  if (pinn.stop == Stop::diverged)
    throw SolveError("The training diverged: its loss is not finite at step " + std::to_string(pinn.n_steps) + ".");

  const Verdict verdict = check_interfaces(problem).value_or(pinn.verdict);
  return {NetworkFunction<dim>(std::make_shared<const Model>(std::move(pinn.model))),
          pinn.estimates.values,
          pinn.loss,
          pinn.stop == Stop::converged && verdict.is_accepted(),
          {verdict.get_result(), verdict.explanation, verdict.is_accepted()},
          pinn.estimates.standard_errors};
}

template <int dim>
void Solution<dim>::save(const std::filesystem::path &file) const
{
  const StoredModel stored{function.get_model(),
                           ModelVerdict{verdict.result, verdict.explanation, verdict.is_accepted}};
  write_atomically(file, [&](std::ostream &out) { save_model(stored, out); });
}

template Solution<2> train(const Pde<2> &, const TrainingOptions &);
template Solution<3> train(const Pde<3> &, const TrainingOptions &);
template struct Solution<2>;
template struct Solution<3>;
} // namespace dealpinn
