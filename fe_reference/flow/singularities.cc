#include "fe_reference/flow/singularities.h"

#include "fe_reference/base/statistics.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// A smaller difference between two boundaries, over the size of the field, is no jump.
constexpr double min_relative_jump = 1e-2;

constexpr double min_relative_divergence = 0.1; ///< over the speed per length of the domain

/// Of a spike in the pressure, over the size of the domain and over the pressure's range.
constexpr double max_spike_radius = 0.005;
constexpr double min_spike_height = 0.1;

/// The stress at a velocity jump grows as r^-n with the local flow index n, so its integrals converge at the order
/// 1 - n. Below this order they count as divergent.
constexpr double min_order = 0.2;
} // namespace

SingularityFinder::SingularityFinder(const ThermalFlow &problem_, const NodalMesh &mesh_, const NodalFields &fields_)
    : problem(problem_), mesh(mesh_), fields(fields_)
{
  for (unsigned b = 0; b < mesh.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh.boundaries[b].nodes)
      sides[node.node].push_back({b, node.normal});
  for (std::size_t node = 0; problem.with_flow && node < mesh.points.size(); ++node)
    max_speed = std::max(max_speed, norm(velocity_at(fields, node)));
  if (problem.with_heat)
    temperature_range = maximum(fields.at(Field::T)) - minimum(fields.at(Field::T));
  for (const auto &[node, node_sides] : sides)
    for (std::size_t i = 0; i < node_sides.size(); ++i)
      for (std::size_t j = 0; j < i; ++j)
        find_jumps(node, node_sides[i], node_sides[j]);
  if (problem.with_flow)
    find_pressure_singularity();
}

std::string SingularityFinder::describe_position(const unsigned node) const
{
  const Point &point = mesh.points[node];
  return fmt::format("({:.4g}) m", fmt::join(point.begin(), point.begin() + mesh.dim, ", "));
}

void SingularityFinder::find_jumps(const unsigned node, const Side &first, const Side &second)
{
  const Point &point = mesh.points[node];
  const FlowBoundary &a = problem.boundaries[first.boundary];
  const FlowBoundary &b = problem.boundaries[second.boundary];
  const auto add_jump = [&](std::map<unsigned, Singularity> &jumps, const char *field, const double order)
  {
    for (const unsigned boundary : {first.boundary, second.boundary})
      jumps.emplace(boundary, Singularity{fmt::format("the {} jumps at {}", field, describe_position(node)), order});
  };
  if (problem.with_heat && a.fixes_temperature() && b.fixes_temperature() &&
      std::abs(a.temperature(point) - b.temperature(point)) > min_relative_jump * temperature_range)
    add_jump(temperature_jumps, "temperature", 0);
  if (!problem.with_flow || !a.gives_velocity() || !b.gives_velocity())
    return;
  const double jump = distance(a.velocity_at(point, first.normal), b.velocity_at(point, second.normal));
  if (jump > min_relative_jump * max_speed)
  {
    const double shear_rate = 1e3 * jump / distance(mesh.lower, mesh.upper);
    const LawCurve viscosity = problem.material.viscosity(shear_rate);
    const double order = -viscosity.slope * shear_rate / viscosity.value;
    add_jump(velocity_jumps, "velocity", order < min_order ? 0 : order);
    velocity_jump_nodes.insert(node);
  }
}

/// Two given velocities determine the whole gradient where they meet. Unless its trace is zero, the pressure has a
/// logarithmic singularity there.
bool SingularityFinder::has_incompatible_gradients(const unsigned node, const Side &first, const Side &second) const
{
  if (!problem.boundaries[first.boundary].gives_velocity() || !problem.boundaries[second.boundary].gives_velocity())
    return false;
  const double length = distance(mesh.lower, mesh.upper);
  const double step = 1e-6 * length;
  const auto get_change = [&](const Side &side, const Point &direction)
  {
    const FlowBoundary &condition = problem.boundaries[side.boundary];
    const Point &point = mesh.points[node];
    return add_scaled(condition.velocity_at(add_scaled(point, step, direction), side.normal), -1,
                      condition.velocity_at(point, side.normal));
  };
  const Point edge = normalised(cross(first.normal, second.normal));
  double divergence = dot(get_change(first, edge), edge);
  for (const auto &[side, other] : {std::pair(first, second), std::pair(second, first)})
  {
    const Point inward =
        normalised(add_scaled(add_scaled({}, dot(side.normal, other.normal), side.normal), -1, other.normal));
    divergence += dot(get_change(side, inward), other.normal) / dot(inward, other.normal);
  }
  return std::abs(divergence) / step > min_relative_divergence * max_speed / length;
}

/// The pressure is unbounded at a re-entrant corner, and where a given velocity ends at a free boundary or, without a
/// sharp corner, at any other condition.
bool SingularityFinder::is_singular_corner(const unsigned node, const std::set<unsigned> &neighbours) const
{
  for (const Side &first : sides.at(node))
    for (const Side &second : sides.at(node))
    {
      const FlowBoundary &other = problem.boundaries[second.boundary];
      const double cosine = dot(first.normal, second.normal);
      if (problem.boundaries[first.boundary].gives_velocity() && !other.gives_velocity() &&
          (other.gives_traction() || cosine > 0.3))
        return true;
      if (cosine < min_smooth_cosine && has_incompatible_gradients(node, first, second))
        return true;
      const auto is_outside = [&](const unsigned neighbour)
      {
        const Point offset = add_scaled(mesh.points[neighbour], -1, mesh.points[node]);
        return dot(offset, first.normal) > 0.4 * norm(offset);
      };
      if (cosine < min_smooth_cosine && std::any_of(neighbours.begin(), neighbours.end(), is_outside))
        return true;
    }
  return velocity_jump_nodes.count(node) != 0;
}

void SingularityFinder::find_pressure_singularity()
{
  const std::vector<double> &pressure = fields.at(Field::p);
  const unsigned peak = std::max_element(pressure.begin(), pressure.end()) - pressure.begin();
  std::set<unsigned> neighbours;
  for (const std::vector<unsigned> &cell : mesh.cells)
    if (std::find(cell.begin(), cell.end(), peak) != cell.end())
      neighbours.insert(cell.begin(), cell.end());
  // A kink that is too shallow to count as a corner shows by its spike, once the cells around it are small.
  double patch_radius = 0;
  double drop = 0;
  for (const unsigned node : neighbours)
  {
    patch_radius = std::max(patch_radius, distance(mesh.points[node], mesh.points[peak]));
    drop = std::max(drop, pressure[peak] - pressure[node]);
  }
  const bool is_spike = patch_radius < max_spike_radius * distance(mesh.lower, mesh.upper) &&
                        drop > min_spike_height * (pressure[peak] - minimum(pressure));
  for (const unsigned node : neighbours)
    if (sides.count(node) != 0 && ((is_spike && node == peak) || is_singular_corner(node, neighbours)))
      pressure_peak = Singularity{"the pressure is unbounded in the corner at " + describe_position(node), 0};
}

std::optional<Singularity> SingularityFinder::find_singularity(const ReportedNumber &number) const
{
  using Kind = ReportedNumber::Kind;
  if (number.kind == Kind::pressure && !number.boundary)
    return pressure_peak;
  const bool is_stress = number.kind == Kind::pressure || number.kind == Kind::force || number.kind == Kind::power;
  if (number.kind == Kind::heat_flow && temperature_jumps.count(number.boundary.value()) != 0)
    return temperature_jumps.at(number.boundary.value());
  const bool is_heated = number.kind == Kind::heat_flow && problem.material.heating_factor > 0;
  if (!is_stress && !is_heated)
    return std::nullopt;
  const auto found = number.boundary ? velocity_jumps.find(*number.boundary) : velocity_jumps.begin();
  return found != velocity_jumps.end() ? std::optional(found->second) : std::nullopt;
}
} // namespace dealpinn
