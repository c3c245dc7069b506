#include "pinn/sampling/mesh_sampler.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
/// On a coarser mesh a network can hide its errors between the nodes, where the verdict would miss them too.
constexpr std::size_t min_nodes_per_weight = 8;
} // namespace

MeshSampler::MeshSampler(const Mesh &mesh_, std::vector<double> half_thickness_, SetWeights set_weights_)
    : mesh(mesh_), half_thickness(std::move(half_thickness_)), set_weights(std::move(set_weights_))
{
  const NodalMesh &nodal = mesh.nodes;
  half_thickness.resize(nodal.points.size());
  for (std::size_t node = 0; node < nodal.points.size(); ++node)
    nodes.push_back(make_point(nodal.points[node], half_thickness[node]));
  for (const Boundary &boundary : nodal.boundaries)
  {
    CollocationPoints &points = boundaries.emplace_back();
    for (const BoundaryNode &node : boundary.nodes)
    {
      points.push_back(nodes[node.node]);
      points.back().normal = node.normal;
      points.back().node = node.node;
    }
  }
  for (std::size_t cell = 0; cell < nodal.cells.size(); ++cell)
  {
    const CellFrame frame = cell_frame(nodal, cell, nodal.shape().centre);
    cell_volumes.push_back(frame.determinant);
    cell_densities.push_back(make_point(frame.position, 0).sampling_density);
  }
}

CollocationPoint MeshSampler::make_point(const Point &position, const double local_half_thickness) const
{
  CollocationPoint point{position, local_half_thickness};
  if (set_weights)
    set_weights(point);
  return point;
}

CollocationPoint MeshSampler::make_point(const Point &position, const Location &location) const
{
  return make_point(position, location.interpolate(half_thickness));
}

CollocationPoint MeshSampler::locate_point(const Point &position) const
{
  return make_point(position, mesh.locator.nearest(position));
}

CollocationPoints MeshSampler::draw_interior(const Distribution distribution,
                                             const std::size_t count,
                                             const std::size_t weight_count,
                                             Random &random) const
{
  if (distribution == Distribution::uniform)
    return draw_in_cells(cell_volumes, count, random);
  // A raised sampling density marks a region for which any mesh is coarse.
  const bool is_coarse =
      nodes.size() < min_nodes_per_weight * weight_count ||
      std::any_of(nodes.begin(), nodes.end(), [](const CollocationPoint &node) { return node.sampling_density > 1; });
  if (distribution == Distribution::mesh || !is_coarse)
    return draw_subset(nodes, count, random);

  CollocationPoints points = draw_in_cells(cell_densities, count, random);
  const double mean_density = mean(cell_densities);
  for (CollocationPoint &point : points)
    point.importance_weight = mean_density / point.sampling_density;
  return points;
}

CollocationPoints
MeshSampler::draw_in_cells(const std::vector<double> &cell_weights, const std::size_t count, Random &random) const
{
  CollocationPoints points;
  for (const std::size_t cell : random.stratified(cell_weights, count))
  {
    const Point unit = mesh.nodes.shape().from_cube({random.uniform(), random.uniform(), random.uniform()});
    points.push_back(make_point(cell_frame(mesh.nodes, cell, unit).position, Location(mesh.nodes, cell, unit)));
    points.back().sampling_density = cell_densities[cell]; // the density of the draw
  }
  return points;
}

std::size_t MeshSampler::find_nearest_boundary(const Point &position) const
{
  std::pair<double, std::size_t> nearest{std::numeric_limits<double>::max(), 0};
  for (std::size_t b = 0; b < boundaries.size(); ++b)
    for (const CollocationPoint &node : boundaries[b])
      nearest = std::min(nearest, {distance(position, node.point), b});
  return nearest.second;
}

CollocationPoints draw_by_density(const CollocationPoints &points, const std::size_t count, Random &random)
{
  std::vector<double> densities(points.size());
  std::transform(points.begin(), points.end(), densities.begin(), std::mem_fn(&CollocationPoint::sampling_density));
  if (points.empty() || maximum(densities) == 1)
    return draw_subset(points, count, random);
  // This holds for few points too, since taking each once would ignore their densities.
  return draw_weighted(points, densities, count, random);
}
} // namespace dealpinn
