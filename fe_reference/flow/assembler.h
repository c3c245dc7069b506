#pragma once

#include "fe_reference/flow/active_set_solver.h"
#include "fe_reference/flow/flow_terms.h"
#include "fe_reference/flow/heat_terms.h"
#include "fe_reference/flow/newton.h"
#include "fe_reference/flow/reactions.h"
#include "fe_reference/flow/rigid_motion.h"

namespace dealpinn
{
/// The weak form of a Problem on a Space: its residual, its Newton matrix and its boundary balances.
template <int dim>
class Assembler
{
public:
  Assembler(const FlowSpace<dim> &space_, const AdvectionField *advection_field_, const TemperatureLimiter &limiter)
      : pressures(space_.problem.boundaries.size()), space(space_), problem(space.problem),
        advection_field(advection_field_), work(space), flow(work), heat(work, limiter),
        is_singular(!find_free_motions(problem, space.nodes, false).empty())
  {
  }

  /// The system for the update of `state`, and `transport` unless it is null. Calls must follow the iterates.
  void assemble(const DistributedVector &state,
                const Linearisation linearisation,
                const double inverse_time_step,
                LinearSystem &system,
                TransportSystem *transport)
  {
    work.inverse_time_step = inverse_time_step;
    const auto for_each_target = [&](const auto &action)
    {
      action(system.matrix, system.right_hand_side, system.stiffness);
      if (transport != nullptr)
        action(transport->system.matrix, transport->sources, transport->sinks);
    };
    for_each_target([](auto &...parts) { ((parts = 0), ...); });
    integrate(state, linearisation,
              [&]
              {
                work.residual *= -1;
                space.zero_constraints.distribute_local_to_global(work.matrix, work.residual, indices, system.matrix,
                                                                  system.right_hand_side);
                system.stiffness.add(indices, work.stiffness);
                if (transport != nullptr)
                  add_transport(*transport);
              });
    for_each_target([](auto &...parts) { (parts.compress(dealii::VectorOperation::add), ...); });
  }

  /// The right-hand side alone.
  void assemble(const DistributedVector &state, DistributedVector &right_hand_side)
  {
    right_hand_side = 0;
    integrate(state, Linearisation::segregated,
              [&]
              {
                work.residual *= -1;
                space.zero_constraints.distribute_local_to_global(work.residual, indices, right_hand_side);
              });
    right_hand_side.compress(dealii::VectorOperation::add);
  }

  /// Of the last state that was assembled: outward, in m³/s.
  double get_flow_rate(const unsigned boundary) const { return sum_ranks(integrals[boundary].balance.flow_rate); }

  /// The change of that flow rate along each free unknown. It is also the residual of a unit pressure there.
  DistributedVector get_flow_rate_gradient(const unsigned boundary)
  {
    DistributedVector gradient = space.make_vector();
    for (const Cell &cell : space.dofs.active_cell_iterators())
      for (const unsigned face : cell->face_indices())
        if (cell->is_locally_owned() && cell->face(face)->boundary_id() == boundary)
        {
          dealii::FEFaceValues<dim> &values = work.face_values;
          values.reinit(cell, face);
          work.residual = 0;
          for (const unsigned q : values.quadrature_point_indices())
            for (const unsigned i : work.velocity_dofs)
              work.residual[i] += values.normal_vector(q)[work.axis_of[i]] * values.shape_value(i, q) * values.JxW(q);
          cell->get_dof_indices(indices);
          space.zero_constraints.distribute_local_to_global(work.residual, indices, gradient);
        }
    gradient.compress(dealii::VectorOperation::add);
    return gradient;
  }

  /// The change of ∫ u·motion along each free unknown.
  DistributedVector get_momentum_gradient(const RigidMotion &motion)
  {
    DistributedVector gradient = space.make_vector();
    for (const Cell &cell : space.dofs.active_cell_iterators())
      if (cell->is_locally_owned())
      {
        dealii::FEValues<dim> &values = work.values;
        values.reinit(cell);
        work.residual = 0;
        for (const unsigned q : values.quadrature_point_indices())
        {
          const Point velocity = motion.get_velocity(to_point<dim>(values.quadrature_point(q)));
          for (const unsigned i : work.velocity_dofs)
            work.residual[i] += velocity.at(work.axis_of[i]) * values.shape_value(i, q) * values.JxW(q);
        }
        cell->get_dof_indices(indices);
        space.zero_constraints.distribute_local_to_global(work.residual, indices, gradient);
      }
    gradient.compress(dealii::VectorOperation::add);
    return gradient;
  }

  const std::vector<double> &get_cell_weights() const { return heat.cell_weights; }

  /// Fills in the dissipated power and the boundaries. Where a value is fixed, the force or the heat flow is the
  /// residual that holds it there, so the balances close.
  void compute_balances(const DistributedVector &state, Reference &reference)
  {
    DistributedVector residual = space.make_vector();
    integrate(state, Linearisation::segregated,
              [&] { space.hanging_nodes.distribute_local_to_global(work.residual, indices, residual); });
    residual.compress(dealii::VectorOperation::add);
    reference.dissipated_power = sum_ranks(dissipated_power);
    for (std::size_t boundary = 0; boundary < integrals.size(); ++boundary)
      reference.boundaries.push_back(sum_balance(integrals[boundary], problem.boundaries[boundary]));
    add_reactions(problem, space.nodes, space.gather(residual), reference);
  }

  std::vector<double> pressures; ///< Pa, on each boundary with a given flow rate, and else zero

private:
  /// The fraction of its diagonal that makes a matrix with free rigid motions invertible.
  static constexpr double regularisation = 1e-9;

  using Cell = typename dealii::DoFHandler<dim>::active_cell_iterator;

  /// Over this rank's part of a boundary.
  struct Integrals
  {
    BoundaryBalance balance;
    double area = 0;
    double gross_flow = 0;
    double pressure_by_area = 0;
    double temperature_by_area = 0;
    double temperature_by_flow = 0;
  };

  double sum_ranks(const double part) const { return dealii::Utilities::MPI::sum(part, space.mesh.communicator()); }

  /// Calls `use()` once each cell's matrix and residual are complete.
  template <typename Use>
  void integrate(const DistributedVector &state, const Linearisation linearisation, const Use &use)
  {
    work.linearisation = linearisation;
    integrals.assign(problem.boundaries.size(), {});
    dissipated_power = 0;
    work.own_cell = 0;
    const DistributedVector ghosted = space.with_ghosts(state);
    hanging_values = space.interpolate_hanging_vertices(state);
    for (const Cell &cell : space.dofs.active_cell_iterators())
      if (cell->is_locally_owned())
      {
        work.cell = space.mesh.nodal_cells[cell->active_cell_index()];
        cell->get_dof_values(ghosted, work.state);
        cell->get_dof_indices(indices);
        integrate_cell(cell);
        use();
        ++work.own_cell;
      }
  }

  bool solves_heat() const { return problem.with_heat && work.linearisation >= Linearisation::segregated; }

  void add_transport(TransportSystem &transport) const
  {
    const auto dofs = space.get_temperature_dofs(space.get_temperature_nodes(work.cell));
    space.zero_constraints.distribute_local_to_global(heat.transport, heat.sources, dofs, transport.system.matrix,
                                                      transport.sources);
    space.zero_constraints.distribute_local_to_global(heat.sinks, dofs, transport.sinks);
  }

  LocalSolution<dim> get_local_solution(const dealii::FEValuesBase<dim> &at, const unsigned q) const
  {
    LocalSolution<dim> solution = work.get_local_solution(at, q);
    if (advection_field != nullptr)
      for (const unsigned i : work.temperature_dofs)
      {
        const dealii::Tensor<1, dim> velocity =
            to_dealii<dim>(velocity_at(advection_field->flow, space.nodes.cells[work.cell][space.node_of[i]]));
        solution.velocity += at.shape_value(i, q) * velocity;
        solution.velocity_gradient += dealii::outer_product(velocity, at.shape_grad(i, q));
      }
    return solution;
  }

  void integrate_cell(const Cell &cell)
  {
    work.values.reinit(cell);
    work.matrix = 0;
    work.stiffness = 0;
    work.residual = 0;
    if (solves_heat())
      heat.start_cell(hanging_values);
    for (const unsigned q : work.values.quadrature_point_indices())
      add_volume(q);
    for (const unsigned face : cell->face_indices())
      if (cell->at_boundary(face))
      {
        work.face_values.reinit(cell, face);
        for (const unsigned q : work.face_values.quadrature_point_indices())
          add_face(q, cell->face(face)->boundary_id());
      }
    if (problem.with_flow)
      flow.finish_cell();
    if (is_singular)
      for (const unsigned i : work.velocity_dofs)
        work.matrix(i, i) *= 1 + regularisation;
    if (solves_heat())
      heat.finish_cell();
    else
      for (const unsigned i : work.temperature_dofs)
        work.matrix(i, i) = work.stiffness[i] = 1;
  }

  void add_volume(const unsigned q)
  {
    const LocalSolution<dim> solution = get_local_solution(work.values, q);
    const Heating viscous = problem.with_flow ? flow.add_volume(q, solution) : Heating{};
    dissipated_power += viscous.value * work.values.JxW(q);
    if (!solves_heat())
      return;
    const double factor = problem.material.heating_factor;
    const double source = problem.heat_source(solution.point) +
                          (advection_field != nullptr ? work.interpolate(advection_field->source, work.values, q) : 0);
    heat.add_volume(q, solution,
                    {factor * viscous.value + source, factor * viscous.by_temperature, factor * viscous.by_shear_rate});
  }

  void add_face(const unsigned q, const unsigned boundary)
  {
    const FlowBoundary &condition = problem.boundaries[boundary];
    const LocalSolution<dim> solution = get_local_solution(work.face_values, q);
    const double area = work.face_values.JxW(q);
    const double outflow = solution.velocity * work.face_values.normal_vector(q);
    const Point traction = problem.with_flow ? flow.add_face(q, solution, condition, pressures[boundary]) : Point{};

    Integrals &sums = integrals[boundary];
    sums.balance.flow_rate += outflow * area;
    sums.balance.force = add_scaled(sums.balance.force, -area, traction);
    sums.balance.power += dot(traction, to_point<dim>(solution.velocity)) * area;
    sums.balance.heat_flow += solves_heat() ? heat.add_face(q, solution, condition) * area : 0;
    sums.area += area;
    sums.gross_flow += solution.velocity.norm() * area;
    sums.pressure_by_area += solution.pressure * area;
    sums.temperature_by_area += solution.temperature * area;
    sums.temperature_by_flow += solution.temperature * outflow * area;
  }

  BoundaryBalance sum_balance(const Integrals &own, const FlowBoundary &condition) const
  {
    const Point &force = own.balance.force;
    BoundaryBalance all{condition.name,
                        sum_ranks(own.balance.flow_rate),
                        {sum_ranks(force[0]), sum_ranks(force[1]), sum_ranks(force[2])},
                        sum_ranks(own.balance.power),
                        sum_ranks(own.balance.heat_flow)};
    const bool flows = !condition.is_impermeable() && std::abs(all.flow_rate) > 1e-8 * sum_ranks(own.gross_flow);
    all.mixed_temperature = flows ? sum_ranks(own.temperature_by_flow) / all.flow_rate
                                  : sum_ranks(own.temperature_by_area) / sum_ranks(own.area);
    // A slip wall holds u·n = 0 only at its nodes. The heat that the leakage between them exchanges counts as its own.
    if (condition.is_impermeable() && !condition.gives_velocity())
      all.heat_flow += problem.material.volumetric_heat_capacity() *
                       (sum_ranks(own.temperature_by_flow) - all.mixed_temperature * all.flow_rate);
    all.mean_pressure = sum_ranks(own.pressure_by_area) / sum_ranks(own.area);
    return all;
  }

  const FlowSpace<dim> &space;
  const ThermalFlow &problem;
  const AdvectionField *advection_field;
  CellWork<dim> work;
  FlowTerms<dim> flow;
  HeatTerms<dim> heat;
  const bool is_singular;                    ///< by a free rigid motion
  std::map<unsigned, double> hanging_values; ///< see HeatTerms
  std::vector<dealii::types::global_dof_index> indices{
      std::vector<dealii::types::global_dof_index>(work.values.dofs_per_cell)};
  std::vector<Integrals> integrals;
  double dissipated_power = 0; ///< W, on this rank
};
} // namespace dealpinn
