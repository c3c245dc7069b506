#include "fe_reference/flow/newton.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/assembler.h"

namespace dealpinn
{
namespace
{
/// By how much a linear solve lowers its residual: in a step that others follow, and in one that stands alone.
constexpr double step_tolerance = 1e-3;
constexpr double final_tolerance = 1e-9;

/// The last correction of the limiter's active set in a step that others follow, over the step's update.
constexpr double active_set_tolerance = 0.03;

/// After a smaller step, the limiter's bounds are kept, so that Newton's method converges quadratically.
constexpr double source_response_tolerance = 1e-2;

template <int dim>
class Newton
{
public:
  Newton(const ThermalFlow &problem_,
         const NodalMesh &nodes,
         const CellMesh<dim> &cells,
         const NewtonOptions &options_,
         const bool uses_multigrid)
      : problem(problem_), options(options_), space(problem, nodes, cells, uses_multigrid, options.degree),
        limiter(problem, nodes), assembler(space, options.advection_field, limiter), system(space),
        active_set_solver(space, limiter, assembler.get_cell_weights(), system)
  {
    NodalFields start = problem.with_flow ? options.start : NodalFields();
    if (start.empty() && problem.with_heat)
      start[Field::T].assign(nodes.points.size(), mean(get_stated_temperatures(problem, nodes)));
    state = space.state_from(start);
    if (problem.with_heat)
    {
      transport.emplace(space);
      DistributedVector is_free = space.make_vector();
      is_free = 1;
      space.hanging_nodes.set_zero(is_free);
      is_free.compress(dealii::VectorOperation::insert);
      limiter.exclude_hanging_nodes(space.gather_temperature(is_free));
    }
    for (unsigned b = 0; b < problem.boundaries.size(); ++b)
      if (problem.with_flow && problem.boundaries[b].flow == FlowCondition::flow_rate)
        integral_constraints.push_back({assembler.get_flow_rate_gradient(b), b});
    for (const RigidMotion &motion : find_free_motions(problem, nodes, true))
      integral_constraints.push_back({assembler.get_momentum_gradient(motion), std::nullopt});
  }

  std::optional<Reference> run(unsigned &n_steps)
  {
    if (!problem.with_flow)
      return solve_without_flow(n_steps);
    StepControl control(problem, space.nodes, options);
    bool has_responses = false;
    for (unsigned step = 1; step <= options.max_step_count; ++step)
    {
      const bool solves_heat = control.solves_heat();
      const bool updates_responses =
          solves_heat && (!std::exchange(has_responses, true) || control.change > source_response_tolerance);
      if (!assemble(control.linearisation, control.inverse_time_step, updates_responses))
        return std::nullopt;
      if (solves_heat)
        active_set_solver.relinearise(state);
      system.prepare();
      DistributedVector update = solve_for_update(problem, assembler, state, step_tolerance);
      if (solves_heat)
        active_set_solver.correct_update(state, update, active_set_tolerance);
      ++n_steps;
      if (!std::isfinite(update.l1_norm()))
        break;
      state.add(control.evaluate_update(space.gather_fields(state), space.gather_fields(update)), update);
      if (control.has_converged())
        return get_result(step);
      if (control.has_diverged())
        break;
    }
    return std::nullopt;
  }

private:
  /// A linear condition gradient·u = constant: the flow rate through a boundary, or no momentum in a free rigid motion.
  struct IntegralConstraint
  {
    DistributedVector gradient;
    std::optional<unsigned> boundary; ///< of a flow rate
  };

  bool is_symmetric() const
  {
    return !problem.with_flow && options.advection_field == nullptr && !limiter.has_active_nodes();
  }

  /// Returns whether the residual is finite.
  bool assemble(const Linearisation linearisation, const double inverse_time_step, const bool updates_source_responses)
  {
    TransportSystem *const target = updates_source_responses ? &transport.value() : nullptr;
    assembler.assemble(state, linearisation, inverse_time_step, system, target);
    if (!std::isfinite(system.right_hand_side.l1_norm()))
      return false;
    if (target != nullptr)
      active_set_solver.update_source_responses(*target, is_symmetric());
    return true;
  }

  /// Conduction, or transport by a known flow. One step solves it, unless a heat condition is nonlinear.
  std::optional<Reference> solve_without_flow(unsigned &n_steps)
  {
    const bool is_linear =
        !problem.has_boundary([](const FlowBoundary &boundary) { return !boundary.heat->is_linear; });
    for (unsigned step = 1; step <= options.max_step_count; ++step)
    {
      ++n_steps;
      if (!assemble(Linearisation::coupled, 0, true))
        break;
      if (!is_symmetric())
        system.prepare();
      DistributedVector update = solve_for_update(problem, assembler, state, final_tolerance);
      if (!active_set_solver.correct_update(state, update, options.tolerance))
        break;
      state += update;
      if (is_linear || update.linfty_norm() <= options.tolerance * state.linfty_norm())
        return get_result(step);
    }
    return std::nullopt;
  }

  /// For the right-hand side that `source` has assembled for the problem `own` at `own_state`.
  DistributedVector solve_for_update(const ThermalFlow &own,
                                     Assembler<dim> &source,
                                     const DistributedVector &own_state,
                                     const double tolerance)
  {
    DistributedVector update = is_symmetric() ? system.solve_elliptic() : system.solve(tolerance);
    if (!integral_constraints.empty())
      meet_integral_constraints(own, source, own_state, tolerance, update);
    space.zero_constraints.distribute(update);
    return update;
  }

  NodalFields solve_variation(const ThermalFlow &varied, const NodalFields &solution)
  {
    const FlowSpace<dim> varied_space(varied, space.nodes, space.mesh, space.uses_multigrid, space.degree);
    const TemperatureLimiter varied_limiter = limiter.get_variation(varied);
    Assembler<dim> varied_assembler(varied_space, options.advection_field, varied_limiter);
    varied_assembler.pressures = assembler.pressures;
    DistributedVector varied_state = varied_space.state_from(solution);
    varied_assembler.assemble(varied_state, system.right_hand_side);
    varied_state += solve_for_update(varied, varied_assembler, varied_state, 1e3 * final_tolerance);
    return get_fields(varied_state);
  }

  /// In a closed domain the mean pressure is zero.
  NodalFields get_fields(const DistributedVector &vector) const
  {
    NodalFields fields = space.gather_fields(vector);
    remove_means(problem.get_floating_fields(), space.nodes, fields);
    return fields;
  }

  /// Each constraint is one more equation, and its Lagrange multiplier one more unknown: for a flow rate, the pressure
  /// on its boundary. They are eliminated with the same matrix.
  void meet_integral_constraints(const ThermalFlow &own,
                                 Assembler<dim> &source,
                                 const DistributedVector &own_state,
                                 const double tolerance,
                                 DistributedVector &update)
  {
    const std::size_t count = integral_constraints.size();
    std::vector<DistributedVector> responses;
    dealii::FullMatrix<double> schur_complement(count);
    dealii::Vector<double> violations(count);
    for (const auto &[gradient, boundary] : integral_constraints)
    {
      const std::size_t column = responses.size();
      // Assignment would leave the Trilinos vector in insert mode, which the next assembly's compress(add) forbids.
      system.right_hand_side.equ(1, gradient);
      responses.push_back(system.solve(tolerance));
      violations[column] =
          gradient * update +
          (boundary ? source.get_flow_rate(*boundary) + own.boundaries[*boundary].flow_rate : gradient * own_state);
      for (std::size_t row = 0; row < count; ++row)
        schur_complement(row, column) = integral_constraints[row].gradient * responses.back();
    }
    schur_complement.gauss_jordan();
    dealii::Vector<double> multipliers(count);
    schur_complement.vmult(multipliers, violations);
    for (std::size_t k = 0; k < count; ++k)
    {
      update.add(-multipliers[k], responses[k]);
      if (const std::optional<unsigned> &boundary = integral_constraints[k].boundary)
        source.pressures[*boundary] += multipliers[k];
    }
  }

  Reference get_result(const unsigned n_steps)
  {
    Reference reference;
    reference.linear_iterations = 1.0 * system.n_iterations / n_steps;
    reference.fields = get_fields(state);
    for (const std::shared_ptr<const Problem> &varied : options.variations)
      reference.variations.push_back(solve_variation(dynamic_cast<const ThermalFlow &>(*varied), reference.fields));
    if (options.variations.empty())
      assembler.compute_balances(space.state_from(reference.fields), reference);
    if (options.variations.empty() && problem.with_heat)
      limiter.clamp_hanging_nodes(reference.fields.at(Field::T));
    reference.n_dofs = space.dofs.n_dofs();
    return reference;
  }

  const ThermalFlow &problem;
  const NewtonOptions &options;
  const FlowSpace<dim> space;
  TemperatureLimiter limiter;
  Assembler<dim> assembler;
  LinearSystem system;
  std::optional<TransportSystem> transport; ///< with heat
  ActiveSetSolver<dim> active_set_solver;
  DistributedVector state;
  std::vector<IntegralConstraint> integral_constraints;
};
} // namespace

std::optional<Reference>
solve_by_newton(const ThermalFlow &problem, const Mesh &mesh, const NewtonOptions &options, unsigned &n_steps)
{
  const auto run = [&](const bool uses_multigrid)
  {
    return std::visit([&](const auto &cells)
                      { return Newton(problem, mesh.nodes, *cells, options, uses_multigrid).run(n_steps); },
                      mesh.cells);
  };
  return solve_with_linear_solver(mesh.nodes, options, run);
}
} // namespace dealpinn
