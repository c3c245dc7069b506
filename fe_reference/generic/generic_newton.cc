#include "fe_reference/generic/generic_newton.h"

#include "fe_reference/generic/generic_assembler.h"
#include "fe_reference/generic/generic_space.h"

namespace dealpinn
{
namespace
{
/// The globalisation. A step is accepted if it shrinks the simplified Newton correction (Deuflhard, 2004), a test that
/// does not depend on the units of the equations. Where no damping passes it, the matrix is regularised, which gives
/// pseudo-transient continuation in the H¹ inner product.
struct DampingOptions
{
  std::array<double, 4> factors{1, 0.5, 0.25, 0.125};
  double initial_regularisation = 0.1; ///< over the magnitude of a field's operator
  double min_regularisation = 1e-4;    ///< below it, plain Newton steps take over
  double regularisation_decay = 0.3;   ///< after an accepted step
  double regularisation_growth = 5;    ///< after a rejected one
  double max_transient_growth = 1.5;   ///< of the correction in a regularised step, since a transient need not contract
  unsigned max_step_count = 150;
};

constexpr double linear_tolerance = 1e-9;

/// The net source that a floating field's equation may have, over its gross source, by the discretisation alone.
constexpr double compatibility_tolerance = 1e-2;

/// Each field with a Dirichlet condition and no initial value is harmonic, and each other one has its initial value.
GenericProblem make_start_problem(GenericProblem problem)
{
  for (unsigned f = 0; f < problem.laws.size(); ++f)
  {
    BalanceLaw &law = problem.laws[f];
    const Variable value{Variable::Kind::field, f};
    bool is_harmonic = false;
    for (Condition &condition : law.conditions)
    {
      is_harmonic |= condition.kind == ConditionKind::value && !law.initial_value;
      condition.data = condition.kind == ConditionKind::value ? condition.data : 0;
    }
    law.source = is_harmonic ? 0 : law.initial_value.value_or(0) - value;
    for (unsigned axis = 0; axis < law.flux.size(); ++axis)
      law.flux[axis] = is_harmonic ? -Expression(value.get_derivative(axis)) : 0;
  }
  return problem;
}

template <int dim>
class GenericNewton
{
public:
  GenericNewton(const GenericProblem &problem_,
                const NodalMesh &nodes,
                const CellMesh<dim> &cells,
                const NewtonOptions &options_,
                const bool uses_multigrid)
      : problem(problem_), options(options_), space(problem, nodes, cells, uses_multigrid, options.degree),
        assembler(problem, space), system(space)
  {
  }

  Reference solve_from(const NodalFields &start, unsigned &step_count)
  {
    state = space.state_from(start);
    const unsigned first_step = step_count;
    if (has_linear_form)
    {
      ++step_count;
      prepare_system(0);
      state += solve_system();
    }
    else
      iterate(step_count);
    return get_result(step_count - first_step);
  }

private:
  void prepare_system(const double regularisation)
  {
    const double volume = std::accumulate(space.nodes.volumes.begin(), space.nodes.volumes.end(), 0.0);
    std::vector<double> factors;
    for (std::size_t f = 0; f < assembler.summaries.size(); ++f)
    {
      // An operator such as the p-Laplacian vanishes at a constant state. A multiplier has none at any state.
      const OperatorSummary &summary = assembler.summaries[f];
      const double fallback = problem.laws[f].degree == 2 ? 1 : 0;
      factors.push_back(regularisation * std::copysign(summary.magnitude > 0 ? summary.magnitude / volume : fallback,
                                                       summary.diffusion));
    }
    assembler.assemble_system(state, factors, system);
    if (!std::isfinite(system.right_hand_side.l1_norm()) || !std::isfinite(system.stiffness.l1_norm()))
      throw SolveError("A flux, a source or a condition, or its derivative, is not finite. Check the formulas for a "
                       "division by zero or the root of a negative number, or set an Initial value.");
    if (!is_elliptic())
      system.prepare();
  }

  /// Conjugate gradients are faster than factors, unless these are used again.
  bool is_elliptic() const { return dim > 1 && has_linear_form && assembler.is_definite; }

  DistributedVector solve_system()
  {
    DistributedVector update = is_elliptic() ? system.solve_elliptic() : system.solve(linear_tolerance);
    space.zero_constraints.distribute(update);
    return update;
  }

  /// The largest change of a field over its entry in `scales`, in the maximum norm or the root mean square.
  double
  measure_update(const DistributedVector &update, const std::map<Field, double> &scales, const bool is_maximum) const
  {
    double size = 0;
    for (const auto &[field, values] : space.gather_fields(update))
      size = std::max(size, (is_maximum ? std::max(maximum(values), -minimum(values)) : root_mean_square(values)) /
                                scales.at(field));
    return size;
  }

  /// Adds a fraction of `update` to the state, if one passes the monotonicity test.
  bool try_update(const DistributedVector &update, const std::map<Field, double> &scales, const bool is_regularised)
  {
    const double size = measure_update(update, scales, false);
    for (const double factor : damping.factors)
    {
      DistributedVector trial = state;
      trial.add(factor, update);
      assembler.assemble_residual(trial, system.right_hand_side);
      if (std::isfinite(system.right_hand_side.l1_norm()) &&
          measure_update(solve_system(), scales, false) <
              (is_regularised ? damping.max_transient_growth : 1 - factor / 4) * size)
      {
        state = trial;
        return true;
      }
      if (is_regularised)
        break;
    }
    return false;
  }

  void iterate(unsigned &step_count)
  {
    double regularisation = 0;
    for (unsigned step = 0; step < damping.max_step_count; ++step)
    {
      ++step_count;
      bool is_accepted = false;
      try
      {
        prepare_system(regularisation);
        const DistributedVector update = solve_system();
        DistributedVector next = state;
        next += update;
        const std::map<Field, double> scales = get_field_scales(space.gather_fields(next));
        if (regularisation == 0 && measure_update(update, scales, true) < options.tolerance)
        {
          state = next;
          return;
        }
        is_accepted = try_update(update, scales, regularisation > 0);
      }
      catch (const SolveError &error) // a singular matrix needs the regularisation too
      {
        if (regularisation > 0 || dynamic_cast<const Stagnation *>(&error) != nullptr)
          throw;
      }
      regularisation = is_accepted
                           ? damping.regularisation_decay * regularisation
                           : std::max(damping.regularisation_growth * regularisation, damping.initial_regularisation);
      regularisation = regularisation < damping.min_regularisation ? 0 : regularisation;
    }
    throw SolveError(fmt::format("Newton's method did not converge in {} steps. The equations may have no steady "
                                 "solution. If they have one, set an Initial value near it, or refine the mesh.",
                                 damping.max_step_count));
  }

  NodalFields solve_variation(const GenericProblem &varied, const NodalFields &solution)
  {
    DistributedVector varied_state =
        GenericSpace<dim>(varied, space.nodes, space.mesh, space.uses_multigrid, options.degree).state_from(solution);
    assembler.parameters = varied.constants.get_values();
    assembler.assemble_residual(varied_state, system.right_hand_side);
    varied_state += solve_system();
    return get_fields(varied_state);
  }

  NodalFields get_fields(const DistributedVector &vector) const
  {
    NodalFields fields = space.gather_fields(vector);
    remove_means(problem.get_floating_fields(), space.nodes, fields);
    return fields;
  }

  /// The reaction at a node is divided, by area, among the boundaries there whose flux is not given.
  void add_reactions(const BalanceLaw &law, const std::vector<double> &reactions, std::vector<double> &fluxes) const
  {
    const std::vector<Boundary> &boundaries = space.nodes.boundaries;
    std::map<unsigned, double> areas;
    for (std::size_t b = 0; b < boundaries.size(); ++b)
      for (const BoundaryNode &node : boundaries[b].nodes)
        areas[node.node] += law.conditions[b].kind != ConditionKind::flux ? node.area : 0;
    for (std::size_t b = 0; b < boundaries.size(); ++b)
      for (const BoundaryNode &node : boundaries[b].nodes)
        fluxes[b] +=
            law.conditions[b].kind != ConditionKind::flux ? reactions[node.node] * node.area / areas[node.node] : 0;
  }

  Reference get_result(const unsigned step_count)
  {
    Reference reference;
    reference.n_dofs = space.dofs.n_dofs();
    reference.linear_iterations = 1.0 * system.n_iterations / step_count;
    reference.fields = get_fields(state);
    for (const std::shared_ptr<const Problem> &varied : options.variations)
      reference.variations.push_back(solve_variation(dynamic_cast<const GenericProblem &>(*varied), reference.fields));
    if (!options.variations.empty())
      return reference;

    const std::vector<Field> floating_fields = problem.get_floating_fields();
    if (!floating_fields.empty()) // for the gross sources of the solution
      assembler.assemble_system(state, {}, system);
    NodalFields reactions;
    std::vector<std::vector<double>> fluxes = assembler.integrate_fluxes(state, reactions);
    for (std::size_t f = 0; f < fluxes.size(); ++f)
    {
      const Field &field = problem.laws[f].field;
      const std::vector<double> &own = reactions.at(field);
      add_reactions(problem.laws[f], own, fluxes[f]);
      reference.field_balances[field] = {fluxes[f], assembler.summaries[f].magnitude /
                                                        std::pow(distance(space.nodes.lower, space.nodes.upper), 2)};
      if (contains(floating_fields, field) && std::abs(std::accumulate(own.begin(), own.end(), 0.0)) >
                                                  compatibility_tolerance * assembler.summaries[f].gross_source + 1e-12)
        throw SolveError(fmt::format(
            "The equation of '{}' has no solution: its source and the fluxes through the boundary do not balance.",
            field.name));
    }
    return reference;
  }

  const GenericProblem &problem;
  const NewtonOptions &options;
  const DampingOptions damping{};
  const bool has_linear_form = is_linear(problem);
  const GenericSpace<dim> space;
  GenericAssembler<dim> assembler;
  LinearSystem system;
  DistributedVector state;
};
} // namespace

bool is_linear(const GenericProblem &problem)
{
  bool are_forms_linear = make_cell_form(problem).is_linear;
  for (std::size_t b = 0; b < problem.laws.front().conditions.size(); ++b)
    are_forms_linear &= make_boundary_form(problem, b, false).is_linear;
  return are_forms_linear;
}

std::map<Field, double> get_field_scales(const NodalFields &fields)
{
  // A field that is zero, such as the cross flow in a channel, has the rounding errors of the others.
  constexpr double own_fraction = 1e-4;
  constexpr double common_fraction = 1e-5;
  std::map<Field, double> scales;
  double max_range = 0;
  for (const auto &[field, values] : fields)
  {
    max_range = std::max(max_range, maximum(values) - minimum(values));
    scales[field] =
        std::max(maximum(values) - minimum(values), own_fraction * std::max(maximum(values), -minimum(values)));
  }
  for (auto &[field, scale] : scales)
    scale = std::max({scale, common_fraction * max_range, std::numeric_limits<double>::min()});
  return scales;
}

Reference
solve_generic(const GenericProblem &problem, const Mesh &mesh, const NewtonOptions &options, unsigned &step_count)
{
  NodalFields start = options.start;
  if (start.empty() && !is_linear(problem))
    start = solve_generic(make_start_problem(problem), mesh, {}, step_count).fields;
  const auto solve = [&](const bool uses_multigrid)
  {
    // Multigrid can't invert the zero diagonal of a multiplier.
    const bool has_multiplier =
        std::any_of(problem.laws.begin(), problem.laws.end(), [](const BalanceLaw &law) { return law.degree == 1; });
    return std::visit(
        [&](const auto &cells)
        {
          return GenericNewton(problem, mesh.nodes, *cells, options, uses_multigrid && !has_multiplier)
              .solve_from(start, step_count);
        },
        mesh.cells);
  };
  return solve_with_linear_solver(mesh.nodes, options, solve);
}
} // namespace dealpinn
