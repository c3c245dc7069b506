#include "pinn/flow/flow_equations.h"

#include "fe_reference/base/errors.h"

namespace dealpinn
{
namespace
{
/// Each piece of impermeable boundary needs one of the `max_variables`.
constexpr std::size_t max_pieces = 60;

/// The stream function's scale, over the speed times the geometric mean of the greatest and the least half thickness.
constexpr double stream_function_factor = 0.6;
} // namespace

FlowEquations::FlowEquations(InverseProblem inverse_problem_,
                             const EquationSettings &settings,
                             const MeshSampler &sampler,
                             const TrainingData &training_data)
    : dim(sampler.mesh.nodes.dim), scaling(settings.scaling), energy_only(settings.energy_only),
      has_noisy_data(training_data.n_noisy > 0), inverse_problem(std::move(inverse_problem_)),
      problem(get_thermal_flow(*inverse_problem.initial_problem)), unknown_indices(problem.get_parameters().size()),
      scales(estimate_scales(problem, sampler.mesh.nodes, sampler.nodes, training_data.values))
{
  for (std::size_t k = 0; k < inverse_problem.targets.size(); ++k)
    for (const ParameterId id : inverse_problem.targets[k].ids)
      unknown_indices.at(id) = k;
  if (scaling == Scaling::paper)
  {
    const PaperScales &paper = settings.paper_scales;
    scales = {scales.extent,
              paper.length,
              paper.length,
              paper.speed,
              problem.with_flow ? paper.pressure(problem.material) : 0,
              paper.base_temperature,
              paper.temperature,
              1,
              scales.base_pressure};
  }
  const bool with_stresses = settings.formulation == FlowVariables::stress && !energy_only;
  if (problem.with_flow)
    assign_flow(with_stresses, with_stresses && dim == 2 && find_pieces(sampler.mesh.nodes));
  if (problem.with_heat)
    assign(Field::T, scales.temperature, scales.base_temperature);
  if (JetShape{dim, 2}.n_channels() * n_outputs + n_unknowns() > max_variables)
    throw InputError("The network can't take this many unknown parameters and given flow rates together.");
}

std::size_t FlowEquations::pressure_unknown(const std::size_t boundary) const
{
  return inverse_problem.targets.size() + std::count_if(problem.boundaries.data(), problem.boundaries.data() + boundary,
                                                        [](const FlowBoundary &condition)
                                                        { return condition.flow == FlowCondition::flow_rate; });
}

/// Returns whether a stream function can describe the flow. It can't if fluid may come out of a hole.
bool FlowEquations::find_pieces(const NodalMesh &mesh)
{
  const auto pieces = connected_pieces(mesh, [&](const unsigned b) { return problem.boundaries[b].is_impermeable(); });
  const auto loops = connected_pieces(mesh, [](unsigned /*boundary*/) { return true; });
  const auto is_permeable = [&](const std::vector<unsigned> &loop) { return !contains(pieces, loop); };
  if (pieces.size() > max_pieces || std::count_if(loops.begin(), loops.end(), is_permeable) > 1)
    return false;
  for (; n_pieces < pieces.size(); ++n_pieces)
    for (const unsigned node : pieces[n_pieces])
      piece_of_node[node] = n_pieces;
  return true;
}

double FlowEquations::stress_scale(const CollocationPoint &collocation) const
{
  // Between the local thickness and the greatest one, so that the thin parts, which set the flow rate, count more.
  const double thickness = is_local() ? std::max(collocation.half_thickness, scales.thinnest) : scales.length;
  return scales.stress(problem.material, std::sqrt(thickness * scales.length));
}

void FlowEquations::assign(const Field &field, const double scale, const double offset)
{
  fields.at(field.index) = {field.name, n_outputs++, scale, offset};
}

void FlowEquations::assign_flow(const bool with_stresses, const bool with_stream_function)
{
  if (with_stream_function)
  {
    const double flow_rate = stream_function_factor * scales.speed * std::sqrt(scales.length * scales.thinnest);
    stream_function = {"stream function", n_outputs++, flow_rate};
    fields[0] = {Field::ux.name, 0, flow_rate, 0, 1};
    fields[1] = {Field::uy.name, 0, -flow_rate, 0, 0};
  }
  else
    for (unsigned axis = 0; axis < dim; ++axis)
      assign(velocity_component(axis), scales.speed);

  assign(Field::p, scales.pressure, scales.base_pressure);
  while (with_stresses && stresses.size() < 3 * dim - 4)
    stresses.push_back(
        {"stress", n_outputs++, scales.temperature_factor * scales.stress(problem.material, scales.length)});
}
} // namespace dealpinn
