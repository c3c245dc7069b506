#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/continuation.h"
#include "fe_reference/flow/path_integrals.h"
#include "fe_reference/flow/singularities.h"
#include "fe_reference/flow/solution_difference.h"

namespace dealpinn
{
namespace
{
using Kind = ReportedNumber::Kind;

/// A kind whose numbers all vanish, as the heat flows of insulated walls do, has this fraction of a related scale.
constexpr double min_relative_scale = 1e-3;

void add_flow_totals(const ThermalFlow &problem,
                     const Mesh &mesh,
                     const Reference &reference,
                     std::vector<ReportedNumber> &numbers)
{
  double flow_rate = 0;
  for (std::size_t b = 0; b < reference.boundaries.size(); ++b)
    flow_rate += problem.boundaries[b].is_impermeable() ? 0 : std::max(reference.boundaries[b].flow_rate, 0.0);
  numbers.push_back({Kind::flow_rate, {"flow_rate"}, flow_rate});
  const double outlet = mesh.nodes.upper[0];
  if (const double speed = problem.mean_wall_speed({outlet, 0, 0}); mesh.geometry->roll_gap() && speed != 0)
  {
    numbers.push_back({Kind::sheet_thickness, {"sheet_thickness"}, flow_rate / std::abs(speed)});
    numbers.push_back({Kind::outlet_position, {"outlet_position"}, outlet});
  }
  numbers.push_back({Kind::pressure, {"peak_pressure"}, maximum(reference.fields.at(Field::p))});
  numbers.push_back({Kind::power, {"dissipated_power"}, reference.dissipated_power});
}

void add_boundary(const ThermalFlow &problem,
                  const unsigned dim,
                  const unsigned boundary,
                  const BoundaryBalance &balance,
                  const PathIntegrals &history,
                  std::vector<ReportedNumber> &numbers)
{
  const auto add = [&](const Kind kind, std::vector<std::string> keys, const double value) -> ReportedNumber &
  {
    keys.insert(keys.begin(), {"boundaries", balance.name});
    return numbers.emplace_back(ReportedNumber{kind, std::move(keys), value, boundary});
  };
  if (problem.with_flow)
  {
    add(Kind::flow_rate, {"flow_rate"}, balance.flow_rate);
    for (unsigned axis = 0; axis < dim; ++axis)
      add(Kind::force, {"force"}, balance.force.at(axis)).component = axis;
    add(Kind::power, {"power"}, balance.power);
    add(Kind::pressure, {"mean_pressure"}, balance.mean_pressure);
  }
  if (problem.with_heat)
  {
    add(Kind::heat_flow, {"heat_flow"}, balance.heat_flow);
    add(Kind::temperature, {"mixed_temperature"}, balance.mixed_temperature);
  }
  for (const auto &[name, integral] : history)
    if (const auto found = integral.outflows.find(balance.name); found != integral.outflows.end())
    {
      const Kind kind = name == "scorch" ? Kind::scorch : Kind::residence_time;
      add(kind, {name, "mean"}, found->second.mean);
      add(kind, {name, "percentile_99"}, found->second.high);
    }
}

/// The scales that the fields suggest, for kinds whose numbers may all be zero in the exact solution.
std::map<Kind, double> get_min_scales(const ThermalFlow &problem, const NodalMesh &mesh, const Reference &reference)
{
  const double length = distance(mesh.lower, mesh.upper);
  const double section = std::accumulate(mesh.volumes.begin(), mesh.volumes.end(), 0.0) / length;
  std::map<Kind, double> scales;
  if (problem.with_flow)
  {
    const std::vector<double> &pressure = reference.fields.at(Field::p);
    double speed = 0;
    for (std::size_t node = 0; node < pressure.size(); ++node)
      speed = std::max(speed, norm(velocity_at(reference.fields, node)));
    // A fluid at rest has only the rounding errors of its hydrostatic pressure.
    const double range = maximum(pressure) - minimum(pressure);
    speed = std::max(speed, 1e-6 * range * length / problem.material.viscosity(1.0).value);
    const double stress = std::max(range, reference.dissipated_power / std::max(speed * section, 1e-300));
    scales = {{Kind::flow_rate, min_relative_scale * speed * section},
              {Kind::pressure, min_relative_scale * stress},
              {Kind::force, min_relative_scale * stress * section},
              {Kind::power, min_relative_scale * stress * section * speed}};
  }
  if (problem.with_heat)
  {
    const std::vector<double> &temperature = reference.fields.at(Field::T);
    const double range = std::max(maximum(temperature) - minimum(temperature), 1e-6 * std::abs(maximum(temperature)));
    scales[Kind::temperature] = range;
    scales[Kind::heat_flow] = min_relative_scale * (problem.material.conductivity * range * section / length +
                                                    problem.material.heating_factor * reference.dissipated_power);
  }
  return scales;
}

std::vector<ReportedNumber> list_reported_numbers(const ThermalFlow &problem,
                                                  const Mesh &mesh,
                                                  const Reference &reference,
                                                  const PathIntegrals &history)
{
  std::vector<ReportedNumber> numbers;
  if (problem.with_flow)
    add_flow_totals(problem, mesh, reference, numbers);
  if (problem.with_heat)
  {
    numbers.push_back({Kind::temperature, {"peak_temperature"}, maximum(reference.fields.at(Field::T))});
    numbers.push_back({Kind::temperature, {"lowest_temperature"}, minimum(reference.fields.at(Field::T))});
  }
  for (unsigned b = 0; b < reference.boundaries.size(); ++b)
    add_boundary(problem, mesh.nodes.dim, b, reference.boundaries[b], history, numbers);

  std::map<Kind, double> scales = get_min_scales(problem, mesh.nodes, reference);
  for (const ReportedNumber &number : numbers)
    if (number.kind != Kind::temperature)
      scales[number.kind] = std::max(scales[number.kind], std::abs(number.value));
  for (ReportedNumber &number : numbers)
  {
    // The heat that is conducted through an inlet or an outlet is a small part of what crosses it.
    const bool is_advective = number.kind == Kind::heat_flow && problem.with_flow &&
                              !problem.boundaries[number.boundary.value()].is_impermeable();
    number.scale =
        std::max(scales[number.kind], is_advective ? problem.material.heating_factor * reference.dissipated_power : 0);
  }
  return numbers;
}

/// The hand-written method for flow and heat.
class FlowSolver : public FeSolver
{
public:
  explicit FlowSolver(const ThermalFlow &problem_) : problem(problem_) {}

  bool needs_start() const override { return problem.with_flow; }

  std::optional<Reference>
  try_solve(const Mesh &mesh, const NewtonOptions &options, unsigned &step_count) const override
  {
    return solve_by_newton(problem, mesh, options, step_count);
  }

  Reference solve_on(const Mesh &mesh, const NewtonOptions &options, unsigned &step_count) const override
  {
    return solve_with_continuation(problem, mesh, options, step_count);
  }

  std::vector<ReportedNumber> list_numbers(const MeshSolution &solution) const override
  {
    return list_reported_numbers(problem, *solution.mesh, solution.reference, solution.history);
  }

  ErrorModel
  make_error_model(const MeshSolution &solution, const MeshSolution &finer, const MeshSolution &coarser) const override
  {
    return {[difference = SolutionDifference(problem, finer, coarser)](const ReportedNumber &number)
            { return difference.get_gross_change(number); },
            [finder = SingularityFinder(problem, solution.mesh->nodes, solution.reference.fields)](
                const ReportedNumber &number) { return finder.find_singularity(number); }};
  }

  PathIntegrals integrate_paths(const MeshSolution &solution, const ScorchLaw &law) const override
  {
    return compute_path_integrals(problem, *solution.mesh, solution.reference.fields, law);
  }

private:
  const ThermalFlow &problem;
};

DEALPINN_REGISTER_FE_SOLVER(FlowSolver, ThermalFlow)
} // namespace
} // namespace dealpinn
