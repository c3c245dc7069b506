#include "pinn/flow/corners.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/boundary_values.h"

namespace dealpinn
{
namespace
{
/// A smaller difference, over the range of the given values, is no jump.
constexpr double min_jump = 0.02;

struct Side
{
  const FlowBoundary *condition;
  Point normal;
};

class CornerClassifier
{
public:
  CornerClassifier(const ThermalFlow &problem_, const Mesh &mesh_) : problem(problem_), mesh(mesh_)
  {
    for (const auto &[node, constraint] : find_velocity_constraints(problem, mesh.nodes))
      speed = std::max(speed, norm(constraint.value));
    if (const std::vector<double> temperatures = get_stated_temperatures(problem, mesh.nodes); !temperatures.empty())
      temperature_range = maximum(temperatures) - minimum(temperatures);
  }

  bool has_jump(const Point &point, const Side &a, const Side &b) const
  {
    // A wall that slides around a bend has two directions there, but is meant to be smooth.
    const bool gives_velocities = problem.with_flow && a.condition != b.condition && a.condition->gives_velocity() &&
                                  b.condition->gives_velocity();
    return (gives_velocities && distance(a.condition->velocity_at(point, a.normal),
                                         b.condition->velocity_at(point, b.normal)) > min_jump * speed) ||
           (is_fixed(a) && is_fixed(b) &&
            std::abs(a.condition->temperature(point) - b.condition->temperature(point)) > min_jump * temperature_range);
  }

  bool is_singular(const unsigned node, const Side &a, const Side &b) const
  {
    if (problem.with_flow && ((a.condition->is_wall() && b.condition->gives_traction()) ||
                              (b.condition->is_wall() && a.condition->gives_traction())))
      return true;
    if (dot(a.normal, b.normal) > min_smooth_cosine)
      return !problem.with_flow && is_fixed(a) != is_fixed(b);
    // The direction from one normal to the other leads into the domain only where that bends around the edge.
    const double step = 0.5 * std::pow(mesh.nodes.volumes[node], 1.0 / mesh.nodes.dim);
    const Point across = normalised(add_scaled(a.normal, -1, b.normal));
    return mesh.locator.find(add_scaled(mesh.nodes.points[node], step, across), 0) &&
           mesh.locator.find(add_scaled(mesh.nodes.points[node], -step, across), 0);
  }

private:
  bool is_fixed(const Side &side) const { return problem.with_heat && side.condition->fixes_temperature(); }

  const ThermalFlow &problem;
  const Mesh &mesh;
  double speed = 0;
  double temperature_range = 0;
};
} // namespace

std::vector<Corner> find_corners(const ThermalFlow &problem, const Mesh &mesh)
{
  std::map<unsigned, std::vector<Side>> sides_at;
  for (std::size_t b = 0; b < problem.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.nodes.boundaries[b].nodes)
      sides_at[node.node].push_back({&problem.boundaries[b], node.normal});

  const CornerClassifier classifier(problem, mesh);
  std::vector<Corner> corners;
  for (const auto &[node, sides] : sides_at)
    for (std::size_t k = 1; k < sides.size(); ++k)
      if (const bool has_jump = classifier.has_jump(mesh.nodes.points[node], sides[0], sides[k]);
          has_jump || classifier.is_singular(node, sides[0], sides[k]))
      {
        corners.push_back(
            {node, has_jump, normalised(add_scaled(add_scaled({}, -1, sides[0].normal), -1, sides[k].normal))});
        break;
      }
  return corners;
}
} // namespace dealpinn
