#include "fe_reference/base/statistics.h"
#include "fe_reference/generic/generic_newton.h"
#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
namespace
{
using Kind = ReportedNumber::Kind;

/// Fluxes that all vanish are measured against this fraction of the flux that the field's range would drive.
constexpr double min_relative_flux = 1e-3;

/// The fraction of the pointwise differences that counts in a reported number, as for a temperature.
constexpr double extreme_weight = 0.5;
constexpr double mean_weight = 0.2;

/// A smaller difference between two Dirichlet values at a node, over the field's range, is no jump.
constexpr double min_relative_jump = 1e-2;

double get_boundary_mean(const Boundary &boundary, const std::vector<double> &values)
{
  double sum = 0;
  double area = 0;
  for (const BoundaryNode &node : boundary.nodes)
  {
    sum += values[node.node] * node.area;
    area += node.area;
  }
  return sum / area;
}

/// Galerkin's method for any system of balance laws.
class GenericSolver : public FeSolver
{
public:
  explicit GenericSolver(const GenericProblem &problem_) : problem(problem_) {}

  bool needs_start() const override { return !is_linear(problem); }

  std::optional<Reference>
  try_solve(const Mesh &mesh, const NewtonOptions &options, unsigned &step_count) const override
  {
    try
    {
      return solve_generic(problem, mesh, options, step_count);
    }
    catch (const SolveError &)
    {
      return std::nullopt;
    }
  }

  /// The solution on a mesh that does not resolve it may be a worse start than none.
  Reference solve_on(const Mesh &mesh, const NewtonOptions &options, unsigned &step_count) const override
  {
    if (std::optional<Reference> solution = options.start.empty() ? std::nullopt : try_solve(mesh, options, step_count))
      return std::move(*solution);
    NewtonOptions without_start = options;
    without_start.start.clear();
    return solve_generic(problem, mesh, without_start, step_count);
  }

  std::vector<ReportedNumber> list_numbers(const MeshSolution &solution) const override
  {
    const NodalMesh &mesh = solution.mesh->nodes;
    std::vector<ReportedNumber> numbers;
    for (const auto &[field, scale] : get_field_scales(solution.reference.fields))
    {
      const std::vector<double> &values = solution.reference.fields.at(field);
      numbers.push_back({Kind::field_extreme, {"fields", field.name, "minimum"}, minimum(values), {}, {}, scale});
      numbers.push_back({Kind::field_extreme, {"fields", field.name, "maximum"}, maximum(values), {}, {}, scale});
      numbers.push_back(
          {Kind::field_mean, {"fields", field.name, "mean"}, get_volume_mean(mesh, values), {}, {}, scale});
      const auto &[fluxes, conductance] = solution.reference.field_balances.at(field);
      const double flux_scale = std::max({maximum(fluxes), -minimum(fluxes), min_relative_flux * conductance * scale});
      for (unsigned b = 0; b < mesh.boundaries.size(); ++b)
      {
        const Boundary &boundary = mesh.boundaries[b];
        if (!get_law(field.name).get_normal_flux().get_constant())
          numbers.push_back(
              {Kind::field_flux, {"boundaries", boundary.name, field.name, "flux"}, fluxes[b], b, {}, flux_scale});
        numbers.push_back({Kind::field_mean,
                           {"boundaries", boundary.name, field.name, "mean"},
                           get_boundary_mean(boundary, values),
                           b,
                           {},
                           scale});
      }
    }
    return numbers;
  }

  ErrorModel
  make_error_model(const MeshSolution &solution, const MeshSolution &finer, const MeshSolution &coarser) const override
  {
    NodalFields differences = transfer(coarser.reference.fields, *coarser.mesh, finer.mesh->nodes);
    for (auto &[field, values] : differences)
      std::transform(values.begin(), values.end(), finer.reference.fields.at(field).begin(), values.begin(),
                     [](const double a, const double b) { return std::abs(a - b); });
    const auto get_gross_change = [this, &finer, differences](const ReportedNumber &number)
    {
      const Field &field = get_law(number).field;
      const std::vector<double> &difference = differences.at(field);
      const std::vector<double> &values = finer.reference.fields.at(field);
      if (number.kind == Kind::field_extreme)
        return extreme_weight *
               difference[(number.keys.back() == "maximum" ? std::max_element(values.begin(), values.end())
                                                           : std::min_element(values.begin(), values.end())) -
                          values.begin()];
      const NodalMesh &mesh = finer.mesh->nodes;
      return number.kind == Kind::field_flux
                 ? 0
                 : mean_weight * (number.boundary ? get_boundary_mean(mesh.boundaries[*number.boundary], difference)
                                                  : get_volume_mean(mesh, difference));
    };
    return {get_gross_change,
            [this, &solution](const ReportedNumber &number) { return find_singularity(solution, number); }};
  }

private:
  const BalanceLaw &get_law(const std::string &name) const
  {
    return *std::find_if(problem.laws.begin(), problem.laws.end(),
                         [&](const BalanceLaw &law) { return law.field.name == name; });
  }

  const BalanceLaw &get_law(const ReportedNumber &number) const { return get_law(number.keys[number.keys.size() - 2]); }

  /// The first jump of a Dirichlet value of `law` at a node of `boundary`, or at any node.
  std::optional<Singularity>
  find_jump(const MeshSolution &solution, const BalanceLaw &law, const std::optional<unsigned> boundary) const
  {
    const NodalMesh &mesh = solution.mesh->nodes;
    const std::vector<double> &field = solution.reference.fields.at(law.field);
    const double tolerance = min_relative_jump / 2 * get_field_scales(solution.reference.fields).at(law.field);
    for (unsigned b = 0; b < law.conditions.size(); ++b)
    {
      if (law.conditions[b].kind != ConditionKind::value || b != boundary.value_or(b) || law.degree == 1)
        continue;
      const std::vector<double> values = problem.evaluate_on(law.conditions[b].data, mesh, b);
      for (std::size_t i = 0; i < values.size(); ++i)
        if (const unsigned node = mesh.boundaries[b].nodes[i].node; std::abs(values[i] - field[node]) > tolerance)
          return Singularity{
              fmt::format("{} jumps at ({:.4g}) m", law.field.name,
                          fmt::join(mesh.points[node].begin(), mesh.points[node].begin() + mesh.dim, ", ")),
              0};
    }
    return std::nullopt;
  }

  /// A jump makes the fluxes next to it and the extremes of a multiplier diverge.
  std::optional<Singularity> find_singularity(const MeshSolution &solution, const ReportedNumber &number) const
  {
    if (number.kind == Kind::field_flux || get_law(number).degree == 1)
      for (const BalanceLaw &law : problem.laws)
        if (std::optional<Singularity> jump = find_jump(solution, law, number.boundary))
          return jump;
    return std::nullopt;
  }

  const GenericProblem &problem;
};

DEALPINN_REGISTER_FE_SOLVER(GenericSolver, GenericProblem)
} // namespace
} // namespace dealpinn
