#pragma once

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/flow_space.h"
#include "fe_reference/flow/temperature_limiter.h"
#include "fe_reference/solvers/linear_system.h"

namespace dealpinn
{
/// The heat equation's operator without the limiter and the sources' derivatives, and its loads.
struct TransportSystem
{
  template <int dim>
  explicit TransportSystem(const FlowSpace<dim> &space)
      : system(space, Coupling::temperature_only), sources(space.make_vector()), sinks(sources)
  {
  }

  LinearSystem system;
  DistributedVector sources; ///< the heat that is released or conducted in
  DistributedVector sinks;   ///< the heat that is taken out, as a positive load
};

/// Solves for the limiter's active set by semi-smooth Newton steps on the temperature's block of a linear system. They
/// need no assembly and keep the factors of the flow.
template <int dim>
class ActiveSetSolver
{
public:
  /// `cell_weights` scale the limiter's graph Laplacian in each cell, and follow the assemblies of `system`.
  ActiveSetSolver(const FlowSpace<dim> &space_,
                  TemperatureLimiter &limiter_,
                  const std::vector<double> &cell_weights_,
                  LinearSystem &system_)
      : space(space_), limiter(limiter_), cell_weights(cell_weights_), system(system_)
  {
  }

  /// The temperature less its response to the sources obeys the maximum principle of the boundary temperatures.
  void update_source_responses(TransportSystem &transport, const bool is_symmetric)
  {
    const bool has_sources = transport.sources.l1_norm() > 0;
    const bool has_sinks = transport.sinks.l1_norm() > 0;
    // Otherwise the temperature is the response itself, and can't exceed it.
    const bool needs_responses = limiter.has_temperature_difference() || (has_sources && has_sinks);
    if (needs_responses && (has_sources || has_sinks) && !is_symmetric)
      transport.system.prepare_temperature();
    for (const int sign : {1, -1})
    {
      const bool has_load = sign > 0 ? has_sources : has_sinks;
      std::vector<double> response(space.nodes.points.size(), has_load ? HUGE_VAL : 0);
      if (has_load && needs_responses)
      {
        transport.system.right_hand_side = sign > 0 ? transport.sources : transport.sinks;
        response =
            get_temperature(is_symmetric ? transport.system.solve_elliptic() : transport.system.solve_temperature());
      }
      limiter.set_source_response(sign, response);
    }
  }

  /// Adds to the system the change of the limiter's term from its last linearisation to that at `state`.
  TemperatureLimiter::Update relinearise(const DistributedVector &state)
  {
    TemperatureLimiter::Update update = limiter.update_active_set(get_temperature(state, false));
    if (!update.changes_excess && !update.changes_active_set)
      return update;
    for (const std::size_t cell : space.own_cells)
      add_cell(cell, update);
    system.matrix.compress(dealii::VectorOperation::add);
    system.right_hand_side.compress(dealii::VectorOperation::add);
    return update;
  }

  /// Corrects the solution `update` of the system until `state` + `update` has the active set that it was solved for,
  /// or a correction is below `relative_tolerance` × the update. Returns whether that happened.
  bool correct_update(const DistributedVector &state, DistributedVector &update, const double relative_tolerance)
  {
    const std::size_t block = space.blocks.size() - 1;
    const double tolerance = relative_tolerance * update.block(block).linfty_norm();
    for (unsigned iteration = 0; iteration < max_iteration_count; ++iteration)
    {
      DistributedVector next = state;
      next += update;
      system.right_hand_side = 0;
      const TemperatureLimiter::Update change = relinearise(next);
      if (!change.changes_excess)
        return true;
      if (change.changes_active_set)
        system.prepare_temperature();
      DistributedVector correction = system.solve_temperature();
      space.zero_constraints.distribute(correction);
      update += correction;
      ++iteration_count;
      if (!change.changes_active_set || correction.linfty_norm() < tolerance)
        return true;
    }
    return false;
  }

  unsigned iteration_count = 0;

private:
  static constexpr unsigned max_iteration_count = 60;

  std::vector<double> get_temperature(DistributedVector vector, const bool is_update = true) const
  {
    if (is_update)
      space.zero_constraints.distribute(vector);
    return space.gather_temperature(vector);
  }

  void add_cell(const std::size_t cell, const TemperatureLimiter::Update &update)
  {
    const std::vector<unsigned> nodes = space.get_temperature_nodes(cell);
    if (std::all_of(nodes.begin(), nodes.end(),
                    [&](const unsigned node)
                    { return update.excess_change[node] == 0 && update.slope_change[node] == 0; }))
      return;
    const std::vector<double> laplacian = limiter.get_graph_laplacian(nodes);
    dealii::FullMatrix<double> matrix(nodes.size());
    dealii::Vector<double> load(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i)
      for (std::size_t j = 0; j < nodes.size(); ++j)
      {
        const double entry = cell_weights[cell] * laplacian[i * nodes.size() + j];
        matrix(i, j) = entry * update.slope_change[nodes[j]];
        load[i] -= entry * update.excess_change[nodes[j]];
      }
    space.zero_constraints.distribute_local_to_global(matrix, load, space.get_temperature_dofs(nodes), system.matrix,
                                                      system.right_hand_side);
  }

  const FlowSpace<dim> &space;
  TemperatureLimiter &limiter;
  const std::vector<double> &cell_weights;
  LinearSystem &system;
};
} // namespace dealpinn
