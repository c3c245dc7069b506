#include "fe_reference/flow/path_integrals.h"

#include "fe_reference/flow/continuation.h"
#include "fe_reference/physics/laws/arrhenius.h"

#include <numeric>

namespace dealpinn
{
namespace
{
/// Fluid on a wall or in a closed eddy stays for ever. So the integral diffuses a little, as at this Péclet number.
constexpr double peclet_number = 1e5;

constexpr double percentile = 0.99;
constexpr double active_set_tolerance = 1e-6;

/// The outflow at each node of a boundary, in m³/s.
std::vector<double> get_outflows(const Boundary &boundary, const NodalFields &fields)
{
  std::vector<double> rates;
  for (const BoundaryNode &node : boundary.nodes)
    rates.push_back(std::max(0.0, dot(velocity_at(fields, node.node), node.normal)) * node.area);
  return rates;
}

PathIntegral::Outflow compute_outflow_statistics(const Boundary &boundary,
                                                 const std::vector<double> &rates,
                                                 const std::vector<double> &values)
{
  const double total_outflow = std::accumulate(rates.begin(), rates.end(), 0.0);
  std::multimap<double, double> fractions;
  for (std::size_t i = 0; i < rates.size(); ++i)
    fractions.emplace(values[boundary.nodes[i].node], rates[i] / total_outflow);
  PathIntegral::Outflow outflow{0, 0};
  // Each node stands for the middle of its fraction of the flow, and the percentile is interpolated between two nodes.
  double below = 0;
  double previous_rank = 0;
  double previous_value = fractions.begin()->first;
  for (const auto &[value, fraction] : fractions)
  {
    outflow.mean += value * fraction;
    const double rank = below + fraction / 2;
    if (previous_rank < percentile && rank > previous_rank)
      outflow.high = previous_value +
                     (value - previous_value) * std::min(1.0, (percentile - previous_rank) / (rank - previous_rank));
    below += fraction;
    previous_rank = rank;
    previous_value = value;
  }
  return outflow;
}

/// u·grad a = rate, with a = 0 in what flows in, is the heat equation for ρ c = 1.
PathIntegral
integrate(const ThermalFlow &problem, const Mesh &mesh, const NodalFields &fields, std::vector<double> rate)
{
  const NodalMesh &nodes = mesh.nodes;
  double throughput = 0;
  double boundary_flow_scale = 0; // if the fluid on the boundary moved across it, and not along it
  ThermalFlow transport;
  transport.with_flow = false;
  transport.boundaries = problem.boundaries;
  for (std::size_t b = 0; b < nodes.boundaries.size(); ++b)
  {
    FlowBoundary &condition = transport.boundaries[b];
    condition.heat = &heat_conditions().at(condition.is_impermeable() ? "insulated" : "inflow temperature");
    condition.temperature = 0;
    for (const double part : get_outflows(nodes.boundaries[b], fields))
      throughput += condition.is_impermeable() ? 0 : part;
    for (const BoundaryNode &node : nodes.boundaries[b].nodes)
      boundary_flow_scale += norm(velocity_at(fields, node.node)) * node.area;
  }
  if (throughput <= 1e-8 * boundary_flow_scale)
    throw SolveError("No fluid passes through the domain, so it has no residence time.");
  const double volume = std::accumulate(nodes.volumes.begin(), nodes.volumes.end(), 0.0);
  transport.material.density = transport.material.heat_capacity = 1;
  transport.material.conductivity = throughput * std::pow(volume, 2.0 / nodes.dim - 1) / peclet_number;

  const AdvectionField advection_field{fields, std::move(rate)};
  unsigned n_steps = 0;
  const Reference transported =
      solve_with_continuation(transport, mesh, {{}, active_set_tolerance, &advection_field}, n_steps);
  PathIntegral integral{transported.fields.at(Field::T), {}};
  for (std::size_t b = 0; b < nodes.boundaries.size(); ++b)
  {
    const std::vector<double> rates = get_outflows(nodes.boundaries[b], fields);
    const double outflow = std::accumulate(rates.begin(), rates.end(), 0.0);
    if (problem.boundaries[b].is_impermeable() || outflow < 1e-6 * throughput)
      continue;
    PathIntegral::Outflow &own = integral.outflows[nodes.boundaries[b].name] =
        compute_outflow_statistics(nodes.boundaries[b], rates, integral.values);
    // With no backflow the solver's own mean is the same, and its quadrature sees the slow fluid beside the walls.
    if (transported.boundaries[b].flow_rate > 0.99 * outflow)
      own.mean = transported.boundaries[b].mixed_temperature;
  }
  return integral;
}
} // namespace

std::map<std::string, PathIntegral>
compute_path_integrals(const ThermalFlow &problem, const Mesh &mesh, const NodalFields &fields, const ScorchLaw &law)
{
  std::map<std::string, PathIntegral> integrals;
  integrals["residence_time"] = integrate(problem, mesh, fields, std::vector<double>(mesh.nodes.points.size(), 1));
  if (!law.time)
    return integrals;
  const BoundLaw scorch_factor{&arrhenius_law, {{law.activation_energy, law.reference_temperature}}};
  std::vector<double> rate = fields.at(Field::T);
  for (double &value : rate)
    value = 1 / (*law.time * scorch_factor(value).value);
  integrals["scorch"] = integrate(problem, mesh, fields, rate);
  return integrals;
}
} // namespace dealpinn
