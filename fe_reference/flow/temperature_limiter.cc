#include "fe_reference/flow/temperature_limiter.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
/// The dead band over the range of temperatures. It keeps small ripples, and with them most nodes, out of the active
/// set.
constexpr double relative_dead_band = 2e-4;

/// The dead band of a constant field over its value, which covers the rounding errors.
constexpr double min_dead_band = 1e-10;

/// The response to the sources is a discrete solution too, and Newton's matrix omits its derivative. With this factor
/// on it, the bound is active only where the overshoot exceeds the response itself.
constexpr double response_factor = 2;

/// A bound and the temperature that it clips can drive each other in a cycle. So after this many updates in one solve,
/// the bounds only widen.
constexpr unsigned max_free_updates = 6;
} // namespace

TemperatureLimiter::TemperatureLimiter(const ThermalFlow &problem, const NodalMesh &mesh_)
    : mesh(&mesh_), is_hanging(mesh_.points.size()), upper_margins(mesh_.points.size()), lower_margins(upper_margins),
      sides(upper_margins.size()), active_bounds(upper_margins)
{
  for (std::size_t b = 0; b < problem.boundaries.size(); ++b)
    for (const BoundaryNode &node : mesh->boundaries[b].nodes)
      if (const FlowBoundary &condition = problem.boundaries[b]; condition.states_temperature())
      {
        const double value = condition.temperature(mesh->points[node.node]);
        lowest.overall = std::min(lowest.overall, value);
        highest.overall = std::max(highest.overall, value);
        if (!condition.is_impermeable())
        {
          lowest.of_inflow = std::min(lowest.of_inflow, value);
          highest.of_inflow = std::max(highest.of_inflow, value);
        }
      }
}

/// A wall's dead band is twice that of an inflow. If both have the same temperature, the bound then follows the
/// inflow, as the fluid at that bound does, and the derivatives by both temperatures exist.
double TemperatureLimiter::get_boundary_bound(const int sign) const
{
  return sign > 0 ? std::max(highest.of_inflow + dead_band, highest.overall + 2 * dead_band)
                  : std::min(lowest.of_inflow - dead_band, lowest.overall - 2 * dead_band);
}

double TemperatureLimiter::clamp_to_bounds(const unsigned node, const double temperature) const
{
  return std::clamp(temperature, get_boundary_bound(-1) - lower_margins[node],
                    get_boundary_bound(1) + upper_margins[node]);
}

void TemperatureLimiter::exclude_hanging_nodes(const std::vector<double> &is_free)
{
  std::transform(is_free.begin(), is_free.end(), is_hanging.begin(), [](const double mark) { return mark == 0; });
}

void TemperatureLimiter::clamp_hanging_nodes(std::vector<double> &temperature) const
{
  for (unsigned node = 0; node < temperature.size(); ++node)
    temperature[node] = is_hanging[node] ? clamp_to_bounds(node, temperature[node]) : temperature[node];
}

void TemperatureLimiter::set_source_response(const int sign, const std::vector<double> &response)
{
  std::vector<double> &margins = sign > 0 ? upper_margins : lower_margins;
  if (++(sign > 0 ? n_upper_updates : n_lower_updates) <= max_free_updates)
    std::fill(margins.begin(), margins.end(), 0);
  for (const std::vector<unsigned> &cell : mesh->cells)
  {
    double cell_maximum = 0;
    for (const unsigned node : cell)
      cell_maximum = std::max(cell_maximum, response[node]);
    for (const unsigned node : cell)
      margins[node] = std::max(margins[node], response_factor * cell_maximum);
  }
}

TemperatureLimiter::Update TemperatureLimiter::update_active_set(const std::vector<double> &temperature)
{
  double mean_distance = 0;
  for (const double value : temperature)
    mean_distance += std::abs(value - lowest.overall) / static_cast<double>(temperature.size());
  dead_band = std::max(relative_dead_band * std::max(highest.overall - lowest.overall, mean_distance),
                       min_dead_band * std::abs(highest.overall));

  Update update{std::vector<double>(temperature.size()), std::vector<double>(temperature.size())};
  for (unsigned node = 0; node < temperature.size(); ++node)
  {
    const double value = temperature[node];
    const double old_excess = get_excess(node, value);
    const int old_side = sides[node];
    active_bounds[node] = is_hanging[node] ? value : clamp_to_bounds(node, value);
    sides[node] = static_cast<int>(value > active_bounds[node]) - static_cast<int>(value < active_bounds[node]);
    update.excess_change[node] = get_excess(node, value) - old_excess;
    update.slope_change[node] = std::abs(sides[node]) - std::abs(old_side);
    update.changes_excess |= update.excess_change[node] != 0;
    update.changes_active_set |= sides[node] != old_side;
  }
  return update;
}

TemperatureLimiter TemperatureLimiter::get_variation(const ThermalFlow &varied) const
{
  const TemperatureLimiter stated(varied, *mesh);
  TemperatureLimiter variation = *this;
  variation.lowest = stated.lowest;
  variation.highest = stated.highest;
  for (std::size_t node = 0; node < sides.size(); ++node)
    variation.active_bounds[node] += variation.get_boundary_bound(sides[node]) - get_boundary_bound(sides[node]);
  return variation;
}

bool TemperatureLimiter::has_active_nodes() const
{
  return std::any_of(sides.begin(), sides.end(), [](const int side) { return side != 0; });
}

std::vector<double> TemperatureLimiter::get_graph_laplacian(const std::vector<unsigned> &nodes) const
{
  // The weight of an edge is its inverse squared length, so that the excess stays close to its node in a thin cell.
  const std::size_t node_count = nodes.size();
  std::vector<double> laplacian(node_count * node_count);
  double trace = 0;
  for (std::size_t i = 0; i < node_count; ++i)
    for (std::size_t j = 0; j < node_count; ++j)
      if (i != j)
      {
        const Point edge = add_scaled(mesh->points[nodes[i]], -1, mesh->points[nodes[j]]);
        const double weight = 1 / dot(edge, edge);
        laplacian[i * node_count + j] = -weight;
        laplacian[i * node_count + i] += weight;
        trace += weight;
      }
  for (double &entry : laplacian)
    entry *= penalty_factor * static_cast<double>(node_count) / trace;
  return laplacian;
}
} // namespace dealpinn
