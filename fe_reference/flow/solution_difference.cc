#include "fe_reference/flow/solution_difference.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
/// The fraction of the absolute differences that counts. Most of them are errors of interpolation, which integrals do
/// not see, least of all those of the velocity and the temperature. Chosen on the seeds 1001 to 1024 of RandomProcess.
constexpr double pressure_weight = 0.5;
constexpr double peak_weight = 0.5;
constexpr double temperature_weight = 0.2;
constexpr double velocity_weight = 0.02;
constexpr double percentile_weight = 2;

/// The nodes above this fraction of a percentile decide it.
constexpr double tail_fraction = 0.8;
} // namespace

SolutionDifference::SolutionDifference(const ThermalFlow &problem_,
                                       const MeshSolution &finer,
                                       const MeshSolution &coarser)
    : problem(problem_), mesh(finer.mesh->nodes), reference(finer.reference)
{
  for (auto &[field, values] : transfer(coarser.reference.fields, *coarser.mesh, mesh))
    fields[field.name] = {&reference.fields.at(field), std::move(values)};
  for (const auto &[name, integral] : coarser.history)
    if (const auto found = finer.history.find(name); found != finer.history.end())
      fields[name] = {&found->second.values, transfer({{Field::T, integral.values}}, *coarser.mesh, mesh).at(Field::T)};
  if (problem.with_flow)
  {
    relative_pressure_change = get_relative_pressure_change();
    relative_velocity_change = get_relative_velocity_change();
  }
}

/// Over the pressure's variation plus the wall stress that the dissipation implies, so that its level does not matter.
double SolutionDifference::get_relative_pressure_change() const
{
  const FieldPair &pressure = fields.at(Field::p.name);
  const double volume = std::accumulate(mesh.volumes.begin(), mesh.volumes.end(), 0.0);
  const double level = get_volume_mean(mesh, *pressure.finer);
  double change = 0;
  double variation = 0;
  double speed = 1e-300;
  for (std::size_t node = 0; node < mesh.points.size(); ++node)
  {
    change += pressure.get_difference(node) * mesh.volumes[node] / volume;
    variation += 2 * std::abs((*pressure.finer)[node] - level) * mesh.volumes[node] / volume;
    speed = std::max(speed, norm(velocity_at(reference.fields, node)));
  }
  double area = 0;
  for (const Boundary &boundary : mesh.boundaries)
    for (const BoundaryNode &node : boundary.nodes)
      area += node.area;
  return change > 0 ? change / (variation + reference.dissipated_power / (speed * area)) : 0;
}

double SolutionDifference::get_relative_velocity_change() const
{
  double change = 0;
  double size = 0;
  for (const auto &[field, values] : reference.fields)
  {
    const FieldPair &pair = fields.at(field.name);
    for (std::size_t node = 0; is_velocity(field) && node < values.size(); ++node)
    {
      change += pair.get_difference(node) * mesh.volumes[node];
      size += std::abs(values[node]) * mesh.volumes[node];
    }
  }
  return size > 0 ? change / size : 0;
}

double SolutionDifference::get_peak_change(const FieldPair &field, const double sign)
{
  const auto get_peak = [sign](const std::vector<double> &values)
  { return sign > 0 ? maximum(values) : -minimum(values); };
  const double threshold = std::min(get_peak(*field.finer), get_peak(field.coarser));
  double change = 0;
  for (std::size_t node = 0; node < field.coarser.size(); ++node)
    if (std::max(sign * (*field.finer)[node], sign * field.coarser[node]) >= threshold)
      change = std::max(change, field.get_difference(node));
  return change;
}

template <typename Weight>
double
SolutionDifference::get_boundary_mean(const FieldPair &field, const unsigned boundary, const Weight &get_weight) const
{
  double sum = 0;
  double total_weight = 0;
  for (const BoundaryNode &node : mesh.boundaries[boundary].nodes)
  {
    const double weight = get_weight(node) * node.area;
    sum += weight * field.get_difference(node.node);
    total_weight += weight;
  }
  return total_weight > 0 ? sum / total_weight : 0;
}

double SolutionDifference::get_outflow(const BoundaryNode &node) const
{
  return dot(velocity_at(reference.fields, node.node), node.normal);
}

double SolutionDifference::get_gross_change(const ReportedNumber &number) const
{
  using Kind = ReportedNumber::Kind;
  const std::string &key = number.keys.back();
  if (number.kind == Kind::flow_rate || number.kind == Kind::sheet_thickness)
    return velocity_weight * relative_velocity_change * std::abs(number.value);
  if (number.kind == Kind::force || number.kind == Kind::power)
    return pressure_weight * relative_pressure_change * std::abs(number.value);
  if (number.kind == Kind::pressure || number.kind == Kind::temperature)
  {
    const bool is_pressure = number.kind == Kind::pressure;
    const FieldPair &field = fields.at((is_pressure ? Field::p : Field::T).name);
    if (!number.boundary)
      return peak_weight * get_peak_change(field, key == "lowest_temperature" ? -1 : 1);
    const bool is_mixed = !is_pressure && problem.with_flow && !problem.boundaries[*number.boundary].is_impermeable();
    return (is_pressure ? pressure_weight : temperature_weight) *
           get_boundary_mean(field, *number.boundary,
                             [&](const BoundaryNode &node) { return is_mixed ? std::abs(get_outflow(node)) : 1; });
  }
  if (key != "percentile_99")
    return 0;
  const FieldPair &field = fields.at(number.keys[number.keys.size() - 2]);
  const auto get_tail_outflow = [&](const BoundaryNode &node)
  { return (*field.finer)[node.node] >= tail_fraction * number.value ? std::max(get_outflow(node), 0.0) : 0; };
  return percentile_weight * get_boundary_mean(field, number.boundary.value(), get_tail_outflow);
}
} // namespace dealpinn
