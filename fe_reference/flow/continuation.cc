#include "fe_reference/flow/continuation.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/boundary_values.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr unsigned max_pseudo_time_steps = 200;

/// The continuation in the loads: its increments, and the Newton solve after each.
constexpr double initial_increment = 0.25;
constexpr double min_increment = 0.004;
constexpr double intermediate_tolerance = 1e-2;
constexpr unsigned max_corrector_steps = 10;
constexpr unsigned max_increment_count = 40;

constexpr double max_resolved_viscosity_ratio = 4; ///< within one cell, by the temperature

Quantity scale_about(const Quantity &quantity, const double centre, const double factor)
{
  return Quantity([=](const Point &point) { return centre + factor * (quantity(point) - centre); });
}

/// With this fraction of the heat loads and of the inertia. At 0 the flow is isothermal and creeping.
ThermalFlow scale_loads(ThermalFlow problem, const NodalMesh &mesh, const double fraction)
{
  const double mean_temperature = problem.with_heat ? mean(get_stated_temperatures(problem, mesh)) : 0;
  for (FlowBoundary &condition : problem.boundaries)
  {
    condition.temperature = scale_about(condition.temperature, mean_temperature, fraction);
    if (const auto flux = condition.heat_coefficients.find(heat_flux_entry); flux != condition.heat_coefficients.end())
      flux->second = scale_about(flux->second, 0, fraction);
  }
  problem.heat_source = scale_about(problem.heat_source, 0, fraction);
  problem.material.heating_factor.value *= fraction;
  problem.material.density.value *= fraction;
  problem.material.heat_capacity.value /= fraction;
  return problem;
}

/// Empty if the cells resolve the variation of the viscosity with the temperature in `fields`.
std::string describe_unresolved_layer(const ThermalFlow &problem, const NodalMesh &mesh, const NodalFields &fields)
{
  double max_ratio = 1;
  Point position{};
  for (std::size_t cell = 0; problem.with_heat && cell < mesh.cells.size(); ++cell)
  {
    std::vector<double> factors;
    for (const unsigned node : mesh.cells[cell])
      factors.push_back(
          problem.material.temperature_factor(std::max(fields.at(Field::T)[node], lowest_law_temperature)).value);
    if (const double ratio = maximum(factors) / minimum(factors); ratio > max_ratio)
    {
      max_ratio = ratio;
      position = mesh.points[mesh.cells[cell].front()];
    }
  }
  if (max_ratio > max_resolved_viscosity_ratio)
    return fmt::format("The temperature changes the viscosity by a factor of {:.3g} within one cell at ({:.3g}) m, and "
                       "such an unresolved thermal layer is unstable. Refine the mesh there.",
                       max_ratio, fmt::join(position.begin(), position.begin() + mesh.dim, ", "));
  return "";
}

class Continuation
{
public:
  Continuation(const ThermalFlow &problem_, const Mesh &mesh_, const NewtonOptions &options_, unsigned &n_steps_)
      : problem(problem_), mesh(mesh_), options(options_), n_steps(n_steps_)
  {
  }

  Reference run()
  {
    NewtonOptions transient = options;
    transient.uses_pseudo_time = true;
    transient.max_step_count = max_pseudo_time_steps;
    if (try_newton(problem, options) || try_newton(problem, transient) || continue_in_loads())
      return std::move(solution.value());
    throw_failure();
  }

private:
  /// The linear solvers may fail at an iterate that is far from the solution, which is a divergence too.
  bool try_newton(const ThermalFlow &scaled, const NewtonOptions &attempt)
  {
    solution.reset();
    linear_failure.clear();
    try
    {
      solution = solve_by_newton(scaled, mesh, attempt, n_steps);
    }
    catch (const ThermalRunaway &)
    {
      throw;
    }
    catch (const SolveError &error)
    {
      linear_failure = error.what();
    }
    return solution.has_value();
  }

  bool continue_in_loads()
  {
    NewtonOptions corrector{{}, intermediate_tolerance};
    corrector.degree = options.degree;
    if (!try_newton(scale_loads(problem, mesh.nodes, min_increment), corrector))
      return false;
    fraction = min_increment;
    corrector.max_step_count = max_corrector_steps;
    double increment = initial_increment;
    for (unsigned count = 0; count < max_increment_count && increment >= min_increment; ++count)
    {
      if (solution)
        corrector.start = last_fields = std::move(solution->fields);
      const double next = std::min(fraction + increment, 1.0);
      corrector.tolerance = next == 1 ? options.tolerance : intermediate_tolerance;
      const bool has_converged = try_newton(scale_loads(problem, mesh.nodes, next), corrector);
      increment = (has_converged ? 1.5 : 0.4) * (next - fraction);
      fraction = has_converged ? next : fraction;
      if (fraction == 1)
        return true;
    }
    return false;
  }

  [[noreturn]] void throw_failure() const
  {
    if (fraction == 0)
      throw SolveError(!linear_failure.empty()
                           ? linear_failure
                           : "Newton's method did not converge, even for the isothermal creeping flow. Check that the "
                             "stress of the viscosity model rises with the shear rate, and that the boundary "
                             "conditions determine the flow.");
    const std::string loads = !problem.with_heat ? "inertia" : "heat loads";
    const std::string history = fmt::format(
        "No steady state was found. Continuation follows the steady flow up to {:.0f}% of the {}{}, where it ends or "
        "turns back, and the transient does not settle. ",
        100 * fraction, loads, problem.with_heat && problem.with_inertia ? " and the inertia" : "");
    if (const std::string layer = describe_unresolved_layer(problem, mesh.nodes, last_fields); !layer.empty())
      throw UnresolvedLayer(history + layer);
    throw SolveError(history + (problem.with_inertia
                                    ? "The flow may be unsteady at this Reynolds number."
                                    : "The coupling of the viscosity and the temperature is unstable."));
  }

  const ThermalFlow &problem;
  const Mesh &mesh;
  const NewtonOptions &options;
  unsigned &n_steps;
  std::optional<Reference> solution; ///< of the last attempt
  NodalFields last_fields;           ///< at that fraction
  std::string linear_failure;        ///< that ended the last attempt
  double fraction = 0;               ///< of the loads that has been solved for
};
} // namespace

Reference
solve_with_continuation(const ThermalFlow &problem, const Mesh &mesh, const NewtonOptions &options, unsigned &n_steps)
{
  if (problem.with_flow)
    return Continuation(problem, mesh, options, n_steps).run();
  if (std::optional<Reference> solution = solve_by_newton(problem, mesh, options, n_steps))
    return std::move(*solution);
  throw SolveError("The heat equation has no finite solution, or the active set of its limiter did not converge.");
}
} // namespace dealpinn
