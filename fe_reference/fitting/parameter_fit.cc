#include "fe_reference/fitting/parameter_fit.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/base/stopwatch.h"
#include "fe_reference/fitting/covariance.h"
#include "fe_reference/fitting/sensitivities.h"
#include "fe_reference/fitting/trust_region.h"
#include "fe_reference/fitting/weighted_readings.h"
#include "fe_reference/problem/field_ranges.h"
#include "fe_reference/solvers/checked_reference.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr unsigned max_searches = 3; // for another start, on one mesh

/// A linear parameter's derivatives are recomputed if its scale is wrong by more than this factor.
constexpr double max_scale_error = 30;
constexpr double max_scale_growth = 1e4; // per solve, since a derivative below the rounding error is zero
constexpr unsigned max_rescalings = 8;

/// A chance of under one in a thousand, for any number of readings, with room for the mesh's own error.
constexpr double max_misfit = 4;

/// The change of a free variable that changes some field by its entry in `sizes`, to first order.
double get_typical_change(const NodalFields &slopes, const std::map<Field, double> &sizes)
{
  double change = HUGE_VAL;
  for (const auto &[field, values] : slopes)
    change = std::min(change, sizes.at(field) / std::max(std::abs(maximum(values)), std::abs(minimum(values))));
  return change;
}

/// Levenberg-Marquardt with a trust region. The free variables are recentred at each iterate, and those of linear
/// parameters are rescaled by their effect on the fields, so the initial guess sets neither a step size nor a prior.
class GaussNewtonFit
{
public:
  GaussNewtonFit(InverseProblem family_, const Measurements &measurements)
      : family(std::move(family_)), origin(family.transforms.size()),
        readings(measurements, family.initial_problem->get_floating_fields())
  {
  }

  /// Returns whether it converged. `fields` are the start, if there are some, and then the result.
  bool fit_on_mesh(const Mesh &mesh, NodalFields &fields)
  {
    // A start from a coarser mesh has already been searched.
    unsigned n_searches = fields.empty() ? 0 : max_searches;
    bool has_converged = descend(mesh, fields);
    while (n_searches++ < max_searches && search_start(mesh, has_converged))
    {
      fields.clear();
      has_converged = descend(mesh, fields);
    }
    return has_converged;
  }

  std::shared_ptr<const Problem> get_problem() const { return family.make_problem_at(origin); }

  ParameterFit get_result(const Mesh &mesh, NodalFields fields) const
  {
    const SmallVector final_residuals = readings.get_residuals(fields, mesh);
    const double misfit =
        ublas::norm_2(final_residuals) /
        std::sqrt(std::max(static_cast<double>(final_residuals.size()) - static_cast<double>(origin.size()), 1.0));
    const bool has_deviations = readings.has_stated_deviations();
    if (has_deviations && misfit > max_misfit)
      throw SolveError(fmt::format(
          "At their best the parameters miss the measurements by {:.3g} times their deviations. Something else in "
          "the problem is wrong, or the sensors are less precise than stated.",
          misfit));
    const double noise_scale = has_deviations ? 1 : std::max(misfit, 1e-3);
    const auto covariance = rows_of(covariance_of(equations.information / (noise_scale * noise_scale)));
    Estimates estimates = make_estimates(family.transforms, origin, covariance);
    judge_linear_parameters(family.transforms, typical_changes, estimates);
    return {estimates, std::move(fields), has_deviations ? std::optional(misfit) : std::nullopt, n_solves, 0, {},
            slopes,    covariance};
  }

private:
  std::optional<Sensitivities> solve_at(const std::vector<double> &free, const Mesh &mesh, NodalFields start)
  {
    ++n_solves;
    return find_sensitivities(family, free, mesh, std::move(start));
  }

  std::map<Field, double> get_ranges(const Problem &problem, const Mesh &mesh, const NodalFields &fields) const
  {
    return get_field_ranges(fields, problem.estimate_pressure_scale(mesh.nodes, fields));
  }

  void recentre(const std::vector<double> &free) { family.transforms = recentre_transforms(family.transforms, free); }

  /// Rescales the linear parameters and their derivatives. Returns whether the previous scales were adequate.
  bool rescale_parameters(const Mesh &mesh, Sensitivities &solution)
  {
    const std::map<Field, double> ranges = get_ranges(*get_problem(), mesh, solution.fields);
    readings.update_deviations(ranges);
    residuals = readings.get_residuals(solution.fields, mesh);
    std::map<Field, double> sizes = ranges;
    for (const auto &[field, misfit] : readings.get_max_misfits(residuals))
      sizes[field] = std::max(sizes[field], misfit);

    ParameterTransforms transforms = family.transforms;
    bool is_adequate = true;
    typical_changes.clear();
    for (std::size_t k = 0; k < transforms.size(); ++k)
    {
      typical_changes.push_back(transforms[k].scale *
                                std::min(get_typical_change(solution.slopes[k], ranges), max_scale_growth));
      if (!transforms[k].is_linear())
        continue;
      const double factor = std::min(get_typical_change(solution.slopes[k], sizes), max_scale_growth);
      is_adequate &= std::max(factor, 1 / factor) < max_scale_error;
      transforms[k].scale *= factor;
      for (auto &[field, values] : solution.slopes[k])
        for (double &value : values)
          value *= factor;
    }
    family.transforms = transforms;
    return is_adequate;
  }

  /// Makes `solution`, which was found at the free variables `step`, the current iterate.
  void accept_iterate(const std::vector<double> &step, const Mesh &mesh, Sensitivities &solution)
  {
    recentre(step);
    for (unsigned n_rescalings = 0; !rescale_parameters(mesh, solution) && n_rescalings < max_rescalings;
         ++n_rescalings)
      solution = solve_at(origin, mesh, solution.fields).value_or(solution);
    SmallMatrix jacobian(residuals.size(), origin.size());
    for (std::size_t k = 0; k < origin.size(); ++k)
      ublas::column(jacobian, k) = readings.get_derivatives(solution.slopes[k], mesh);
    equations = {jacobian, residuals};
  }

  bool descend(const Mesh &mesh, NodalFields &fields)
  {
    std::optional<Sensitivities> current = solve_at(origin, mesh, fields);
    if (!current)
      return false;
    accept_iterate(origin, mesh, *current);
    const auto try_step = [&](const SmallVector &proposal)
    {
      // After a long step, the solution before it is a safer start than its extrapolation.
      const std::vector<double> &step = proposal.data();
      std::optional<Sensitivities> trial =
          solve_at(step, mesh, ublas::norm_inf(proposal) < 0.3 ? current->after(step) : current->fields);
      if (!trial || !(ublas::norm_2(readings.get_residuals(trial->fields, mesh)) < ublas::norm_2(residuals)))
        return false;
      current = std::move(trial);
      accept_iterate(step, mesh, *current);
      return true;
    };
    const std::optional<SmallVector> last_step = minimise_least_squares(equations, try_step);
    if (!last_step)
      return false;
    fields = current->after(last_step->data());
    slopes = std::move(current->slopes);
    recentre(last_step->data());
    return true;
  }

  /// Moves the start over orders of magnitude, and reverses velocities. After a converged descent the first concerns
  /// only parameters on a plateau, which change χ² by a negligible fraction. Returns whether the start has moved.
  bool search_start(const Mesh &mesh, const bool has_converged)
  {
    const CostFunction get_cost = [&](const std::vector<double> &free)
    {
      const std::optional<Sensitivities> solution = solve_at(free, mesh, {});
      if (!solution)
        return HUGE_VAL;
      if (residuals.empty()) // no solve has succeeded yet
      {
        readings.update_deviations(get_ranges(*family.make_problem_at(free), mesh, solution->fields));
        residuals = readings.get_residuals(solution->fields, mesh);
      }
      return ublas::norm_2(readings.get_residuals(solution->fields, mesh));
    };
    std::vector<double> free = origin;
    for (std::size_t k = 0; k < free.size(); ++k)
      if (!has_converged || equations.information(k, k) < 1 + 1e-4 * ublas::inner_prod(residuals, residuals))
        free = search_decades(family.transforms, free, k, get_cost, 2);
    // Viscous heating is nearly even in the velocity, so temperatures have a second minimum at the opposite sign.
    for (std::size_t k = 0; k < free.size(); ++k)
      if (const ParameterTransform &transform = family.transforms[k]; transform.is_velocity())
      {
        std::vector<double> mirrored = free;
        mirrored[k] = transform.get_free_variable(-transform.get_value(free[k]));
        if (get_cost(mirrored) < 0.9 * get_cost(free))
          free = mirrored;
      }
    recentre(free);
    return free != origin;
  }

  InverseProblem family; ///< centred at the current iterate
  const std::vector<double> origin;
  WeightedReadings readings;
  SmallVector residuals;
  NormalEquations equations;
  std::vector<NodalFields> slopes;     ///< of the last converged descent
  std::vector<double> typical_changes; ///< of the linear parameters, in their units
  unsigned n_solves = 0;
};
} // namespace

NodalFields ParameterFit::get_uncertainty(const std::vector<Point> &points) const
{
  std::vector<NodalFields> local_slopes;
  local_slopes.reserve(slopes.size());
  for (const NodalFields &slope : slopes)
    local_slopes.push_back(interpolate_fields(slope, *mesh, points));
  NodalFields deviations;
  for (const auto &[field, values] : fields)
    for (std::size_t i = 0; i < points.size(); ++i)
    {
      double variance = 0;
      for (std::size_t a = 0; a < slopes.size(); ++a)
        for (std::size_t b = 0; b < slopes.size(); ++b)
          variance += local_slopes[a].at(field)[i] * covariance[a][b] * local_slopes[b].at(field)[i];
      deviations[field].push_back(std::sqrt(std::max(variance, 0.0)));
    }
  return deviations;
}

ParameterFit fit_parameters(const InverseProblem &family,
                            const Mesh &mesh,
                            const Measurements &measurements,
                            const ErrorControl &control)
{
  const Stopwatch stopwatch;
  GaussNewtonFit fit(family, measurements);
  NodalFields fields;
  std::shared_ptr<const Mesh> previous_mesh;
  bool has_converged = false;
  const auto fit_on_mesh = [&](const std::shared_ptr<const Mesh> &next_mesh)
  {
    fields = has_converged ? transfer(fields, *previous_mesh, next_mesh->nodes) : NodalFields();
    has_converged = fit.fit_on_mesh(*next_mesh, fields);
    previous_mesh = next_mesh;
  };
  for (const std::shared_ptr<const Mesh> &next_mesh : list_mesh_levels(mesh))
    fit_on_mesh(next_mesh);
  if (has_converged && control.tolerance)
    if (const CheckedReference checked = solve_to_tolerance(*fit.get_problem(), mesh, {}, control, std::nullopt);
        checked.mesh.get() != &mesh)
      fit_on_mesh(checked.mesh);
  if (!has_converged)
    throw SolveError("The finite element fit did not converge. Try other first guesses, or fewer unknown parameters.");
  ParameterFit result = fit.get_result(*previous_mesh, std::move(fields));
  result.mesh = previous_mesh;
  result.seconds = stopwatch.seconds();
  return result;
}
} // namespace dealpinn
