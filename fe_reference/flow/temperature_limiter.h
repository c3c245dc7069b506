#pragma once

#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/physics/thermal_flow.h"

namespace dealpinn
{
/// The bounds of the maximum principle at each node, and the active set of nodes that violate them.
///
/// The heat equation gains the term D e(T), where e is the distance of T from its bounds and D is a graph Laplacian in
/// each cell. The term moves the excess heat to neighbouring nodes, so it is conservative, and it vanishes where the
/// mesh resolves the solution, so it keeps the order of convergence. It is linear for a given active set.
class TemperatureLimiter
{
public:
  /// The size of D over that of the heat equation's operator. An overshoot shrinks by about this factor.
  static constexpr double penalty_factor = 200;

  /// The difference between the linearisations of e before and after an update.
  struct Update
  {
    std::vector<double> excess_change; ///< at each node, in K
    std::vector<double> slope_change;  ///< of de/dT at each node: -1, 0 or 1
    bool changes_excess = false;
    bool changes_active_set = false;
  };

  TemperatureLimiter(const ThermalFlow &problem, const NodalMesh &mesh);

  /// Keeps the nodes that `is_free` marks with 0 out of the active set. A penalty on a hanging node acts on its parents
  /// with weights of both signs, and the active set then may not converge.
  void exclude_hanging_nodes(const std::vector<double> &is_free);

  /// Limits their values, which no equation depends on, to the bounds.
  void clamp_hanging_nodes(std::vector<double> &temperature) const;

  /// Whether the boundaries state different temperatures.
  bool has_temperature_difference() const { return highest.overall > lowest.overall; }

  /// Moves the upper (`sign` = 1) or the lower bound (-1) outward by the `response` of T to the heat sources or to the
  /// sinks alone, in K at each node. An infinite response removes the bound.
  void set_source_response(int sign, const std::vector<double> &response);

  /// Linearises e at `temperature`.
  Update update_active_set(const std::vector<double> &temperature);

  /// With the same active set, for the boundary temperatures of a slightly different problem.
  TemperatureLimiter get_variation(const ThermalFlow &varied) const;

  bool is_active(const unsigned node) const { return sides[node] != 0; }
  bool has_active_nodes() const;

  /// The linearisation of e, in K.
  double get_excess(const unsigned node, const double temperature) const
  {
    return is_active(node) ? temperature - active_bounds[node] : 0;
  }

  /// D for a cell with these nodes, row by row, with a mean diagonal of `penalty_factor`.
  std::vector<double> get_graph_laplacian(const std::vector<unsigned> &nodes) const;

private:
  /// An extreme of the stated temperatures, in K.
  struct Extreme
  {
    double overall;
    double of_inflow;
  };

  /// The bound without sources, in K.
  double get_boundary_bound(int sign) const;

  double clamp_to_bounds(unsigned node, double temperature) const;

  const NodalMesh *mesh;
  std::vector<bool> is_hanging;
  Extreme lowest{HUGE_VAL, HUGE_VAL};
  Extreme highest{-HUGE_VAL, -HUGE_VAL};
  double dead_band = 0;              ///< K; a smaller violation is accepted
  std::vector<double> upper_margins; ///< K, at each node, for the heat sources
  std::vector<double> lower_margins; ///< the same for the sinks
  unsigned n_upper_updates = 0;
  unsigned n_lower_updates = 0;
  std::vector<int> sides;            ///< at each node: 1 above the upper bound, -1 below the lower one, else 0
  std::vector<double> active_bounds; ///< K, at each active node
};
} // namespace dealpinn
