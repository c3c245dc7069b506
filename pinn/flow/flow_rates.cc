#include "pinn/flow/flow_rates.h"

#include <numeric>

namespace dealpinn
{
namespace
{
/// A reading counts for a node within this fraction of the boundary's length.
constexpr double max_reading_distance = 0.005;

/// The velocity at each node of a boundary, if there is an exact reading next to every one.
std::optional<std::vector<Point>>
find_measured_velocities(const CollocationPoints &nodes, const double length, const Measurements &measurements)
{
  std::vector<std::pair<Point, Point>> readings;
  for (const auto &[point, kind, values] : measurements)
    if (kind == MeasurementKind::boundary && values.count(Field::ux) != 0 && values.count(Field::uy) != 0 &&
        values.at(Field::ux).sigma == 0 && values.at(Field::uy).sigma == 0)
      readings.push_back({point, {values.at(Field::ux).value, values.at(Field::uy).value, 0}});

  std::vector<Point> velocities;
  for (const CollocationPoint &collocation : nodes)
  {
    const auto nearest =
        std::min_element(readings.begin(), readings.end(),
                         [&](const auto &a, const auto &b)
                         { return distance(a.first, collocation.point) < distance(b.first, collocation.point); });
    if (nearest == readings.end() || distance(nearest->first, collocation.point) > max_reading_distance * length)
      return std::nullopt;
    velocities.push_back(nearest->second);
  }
  return velocities;
}

/// The pieces of impermeable boundary at the start and at the end of an opening, which is traversed with the fluid on
/// the left. Empty unless the opening is one curve between two walls.
std::vector<std::size_t>
find_adjacent_walls(const FlowEquations &equations, const NodalMesh &mesh, const unsigned opening)
{
  std::multimap<bool, std::size_t> pieces; // by whether the opening ends there
  for (const auto &[cell, face, boundary] : mesh.faces)
  {
    if (boundary != opening)
      continue;
    const CellShape::Face &unit_face = mesh.shape().faces[face];
    Point unit_centre{};
    for (const auto &[k, weight] : unit_face.nodes)
      unit_centre = add_scaled(unit_centre, 1.0 / static_cast<double>(unit_face.nodes.size()), mesh.shape().nodes[k]);
    const CellFrame centre = cell_frame(mesh, cell, unit_centre);
    const Point normal = centre.gradient(unit_face.vector_area);
    for (const auto &[k, weight] : unit_face.nodes)
      if (const auto wall = equations.piece_of_node.find(mesh.cells[cell][k]); wall != equations.piece_of_node.end())
        pieces.emplace(cross(normal, add_scaled(mesh.points[wall->first], -1, centre.position))[2] > 0, wall->second);
  }
  if (pieces.count(false) != 1 || pieces.count(true) != 1 ||
      connected_pieces(mesh, [&](const unsigned boundary) { return boundary == opening; }).size() != 1)
    return {};
  return {pieces.find(false)->second, pieces.find(true)->second};
}

std::optional<FlowRate> find_known_flow_rate(const FlowBoundary &condition,
                                             const FlowDomain &domain,
                                             const std::size_t boundary,
                                             const TrainingData &training_data)
{
  const bool uses_conditions = training_data.boundary == BoundaryKnowledge::conditions;
  if (uses_conditions && condition.flow == FlowCondition::flow_rate)
    return FlowRate{0, 1, boundary};
  const std::vector<BoundaryNode> &nodes = domain.mesh.nodes.boundaries[boundary].nodes;
  const double length = std::accumulate(nodes.begin(), nodes.end(), 0.0,
                                        [](const double sum, const BoundaryNode &node) { return sum + node.area; });
  const std::optional<std::vector<Point>> measured =
      find_measured_velocities(domain.sampler.boundaries[boundary], length, training_data.measurements);
  if (!measured && !(uses_conditions && condition.gives_velocity()))
    return std::nullopt;

  double flow_rate = 0;
  double gross_flow = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i)
  {
    const Point velocity =
        measured ? (*measured)[i] : condition.velocity_at(domain.mesh.nodes.points[nodes[i].node], nodes[i].normal);
    flow_rate += dot(velocity, nodes[i].normal) * nodes[i].area;
    gross_flow += std::abs(dot(velocity, nodes[i].normal)) * nodes[i].area;
  }
  // A small difference of inflow and backflow is known less well.
  return FlowRate{flow_rate, gross_flow > 0 ? std::abs(flow_rate) / gross_flow : 1};
}
} // namespace

FlowRates::FlowRates(const Equations &equations_, const FlowDomain &domain_, const TrainingData &training_data)
    : equations(equations_), domain(domain_)
{
  const ThermalFlow &problem = equations->problem;
  for (std::size_t b = 0;
       b < problem.boundaries.size() && problem.with_flow && training_data.boundary != BoundaryKnowledge::none; ++b)
  {
    if (problem.boundaries[b].is_impermeable())
      continue;
    const std::vector<std::size_t> walls = find_adjacent_walls(*equations, domain.mesh.nodes, b);
    if (walls.size() != 2)
      by_velocity.insert(by_velocity.end(),
                         training_data.boundary == BoundaryKnowledge::conditions &&
                                 problem.boundaries[b].flow == FlowCondition::flow_rate
                             ? 1
                             : 0,
                         b);
    else if (const std::optional<FlowRate> rate = find_known_flow_rate(problem.boundaries[b], domain, b, training_data))
      by_stream_function.push_back(
          make_flow_rate_block(equations, walls[0], walls[1], *rate, domain.sampler.nodes.front()));
  }
}

ResidualBlocks FlowRates::make_blocks(const Model &model) const
{
  ResidualBlocks blocks = by_stream_function;
  for (const std::size_t b : by_velocity)
  {
    const std::vector<std::vector<double>> fields = predict(model, get_positions(domain.sampler.boundaries[b]));
    std::vector<double> outflows;
    for (const BoundaryNode &node : domain.mesh.nodes.boundaries[b].nodes)
    {
      const std::size_t i = outflows.size();
      const Point velocity{fields[0][i], fields[1][i], model.dim == 3 ? fields[2][i] : 0};
      outflows.push_back(dot(velocity, node.normal));
    }
    blocks.push_back(make_throughput_block(equations, domain.mesh.nodes, b, outflows));
  }
  return blocks;
}
} // namespace dealpinn
