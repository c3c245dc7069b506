#include "pinn/flow/flow_domain.h"

#include "pinn/flow/local_thickness.h"

namespace dealpinn
{
namespace
{
/// The additional points of all patches, over those of the whole domain. A patch has about as many weights as the rest.
constexpr double patch_point_fraction = 0.6;

/// In local half thicknesses: the distance from a corner at which its weight is 1/2.
constexpr double corner_radius = 1;
constexpr double resolved_corner_radius = 0.1;

/// Reads all members of `domain` but its sampler, and keeps copies.
MeshSampler::SetWeights make_weight_setter(const FlowDomain &domain)
{
  const std::vector<Point> &nodes = domain.mesh.nodes.points;
  std::vector<std::pair<Point, double>> corners; // the position and the half thickness
  for (const Corner &corner : domain.corners)
    corners.emplace_back(nodes[corner.node], domain.half_thickness[corner.node]);
  std::vector<std::pair<Feature, double>> windows; // each with the additional density at its centre
  for (const Patch &patch : domain.patches)
  {
    double covered_count = 0;
    for (const Point &node : nodes)
      covered_count += patch.window.value(node);
    windows.emplace_back(patch.window, patch_point_fraction * static_cast<double>(nodes.size()) /
                                           (covered_count * static_cast<double>(domain.patches.size())));
  }
  const double radius = domain.resolves_corners ? resolved_corner_radius : corner_radius;
  return [corners, windows, radius](CollocationPoint &collocation)
  {
    for (const auto &[position, half_thickness] : corners)
    {
      const double relative_distance = distance(collocation.point, position) / half_thickness;
      collocation.corner_weight = std::min(collocation.corner_weight, relative_distance / (relative_distance + radius));
    }
    for (const auto &[window, density] : windows)
      collocation.sampling_density += density * window.value(collocation.point);
  };
}
} // namespace

FlowDomain::FlowDomain(const ThermalFlow &problem,
                       const Mesh &mesh_,
                       const bool resolves_corners_,
                       const bool has_patches)
    : mesh(mesh_), resolves_corners(resolves_corners_), corners(find_corners(problem, mesh)),
      half_thickness(compute_half_thickness(problem, mesh)),
      patches(has_patches ? make_patches(corners, mesh.nodes, half_thickness) : std::vector<Patch>()),
      sampler(mesh, half_thickness, make_weight_setter(*this))
{
}
} // namespace dealpinn
