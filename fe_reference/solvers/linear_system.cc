#include "fe_reference/solvers/linear_system.h"

#include <deal.II/lac/block_sparsity_pattern.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/solver_gmres.h>
#include <deal.II/lac/sparsity_tools.h>
#include <deal.II/lac/trilinos_precondition.h>

namespace dealpinn
{
namespace
{
using Multigrid = dealii::TrilinosWrappers::PreconditionAMG;

constexpr unsigned max_iterations = 600;
constexpr unsigned restart_length = 150;
constexpr unsigned max_inner_iterations = 60;
constexpr double inner_tolerance = 0.1;
constexpr unsigned max_temperature_cycles = 30;
constexpr double temperature_tolerance = 1e-5;

Multigrid::AdditionalData multigrid_settings()
{
  Multigrid::AdditionalData settings;
  settings.higher_order_elements = true;
  settings.aggregation_threshold = 0.02;
  return settings;
}

template <typename Preconditioner, typename Settings>
auto make_preconditioner(const MatrixBlock &matrix, const Settings &settings)
{
  const auto preconditioner = std::make_shared<Preconditioner>();
  preconditioner->initialize(matrix, settings);
  return [preconditioner](VectorBlock &solution, const VectorBlock &load) { preconditioner->vmult(solution, load); };
}

/// Multigrid helps little where the flow dominates conduction, so its cycles must grow in number with the mesh. They
/// are far cheaper here than as iterations of the whole system.
auto make_inner_solver(const MatrixBlock &matrix, const Teuchos::ParameterList &settings)
{
  const auto multigrid = std::make_shared<Multigrid>();
  multigrid->initialize(matrix, settings);
  return [multigrid, &matrix](VectorBlock &solution, const VectorBlock &load)
  {
    using Gmres = dealii::SolverGMRES<VectorBlock>;
    dealii::IterationNumberControl control(max_inner_iterations, inner_tolerance * load.l2_norm());
    dealii::PrimitiveVectorMemory<VectorBlock> memory;
    solution = 0;
    Gmres(control, memory, Gmres::AdditionalData(max_inner_iterations + 2, true))
        .solve(matrix, solution, load, *multigrid);
  };
}

/// The pressure and the temperature of a flow are coupled only through its velocity.
dealii::Table<2, dealii::DoFTools::Coupling> get_coupling_table(const std::vector<Field> &fields,
                                                                const Coupling coupling)
{
  dealii::Table<2, dealii::DoFTools::Coupling> table(fields.size(), fields.size());
  for (unsigned row = 0; row < fields.size(); ++row)
    for (unsigned column = 0; column < fields.size(); ++column)
    {
      const bool is_coupled =
          coupling == Coupling::temperature_only
              ? fields[row] == Field::T && row == column
              : is_velocity(fields[row]) || is_velocity(fields[column]) || row == column || !fields[row].is_built_in();
      table(row, column) = is_coupled ? dealii::DoFTools::always : dealii::DoFTools::none;
    }
  return table;
}

struct Operator
{
  std::function<void(DistributedVector &, const DistributedVector &)> vmult;
};
} // namespace

template <int dim>
LinearSystem::LinearSystem(const Space<dim> &space, const Coupling coupling)
    : right_hand_side(space.make_vector()), stiffness(right_hand_side), blocks(space.blocks),
      uses_multigrid(space.uses_multigrid), has_inertia(space.has_inertia), dimension(dim), factors(blocks.size()),
      inverses(blocks.size())
{
  dealii::BlockDynamicSparsityPattern pattern(space.by_block(space.relevant));
  dealii::DoFTools::make_sparsity_pattern(space.dofs, get_coupling_table(space.fields, coupling), pattern,
                                          space.zero_constraints, false);
  const dealii::IndexSet &owned = space.dofs.locally_owned_dofs();
  dealii::SparsityTools::distribute_sparsity_pattern(pattern, owned, space.mesh.communicator(), space.relevant);
  matrix.reinit(space.by_block(owned), pattern, space.mesh.communicator());
  if (contains(blocks, Block::velocity))
    rigid_motions = space.rigid_motions();
}

LinearSystem::Inverse LinearSystem::invert(const std::size_t b)
{
  const MatrixBlock &block = matrix.block(b, b);
  if (!uses_multigrid)
  {
    if (!factors[b])
      factors[b] = std::make_unique<Factorisation>(block);
    factors[b]->factorise();
    return [&own = *factors[b]](VectorBlock &solution, const VectorBlock &load) { own.substitute(solution, load); };
  }
  if (blocks[b] == Block::pressure)
    return make_preconditioner<dealii::TrilinosWrappers::PreconditionILU>(
        block, dealii::TrilinosWrappers::PreconditionILU::AdditionalData());
  Multigrid::AdditionalData settings = multigrid_settings();
  if (blocks[b] == Block::scalars || has_inertia)
  {
    settings.elliptic = false;
    settings.smoother_type = "ILU";
    settings.smoother_sweeps = 1;
  }
  Teuchos::ParameterList list;
  std::unique_ptr<Epetra_MultiVector> unused;
  settings.set_parameters(list, unused, block);
  if (blocks[b] == Block::velocity)
  {
    list.set("PDE equations", dimension);
    list.set("null space: type", "pre-computed");
    list.set("null space: dimension", dimension * (dimension + 1) / 2);
    list.set("null space: vectors", rigid_motions.data());
    list.set("coarse: max size", 400); // that level is nearly dense, and one rank factorises it
  }
  if (blocks[b] == Block::scalars)
    return make_inner_solver(block, list);
  return make_preconditioner<Multigrid>(block, list);
}

void LinearSystem::prepare()
{
  std::fill(inverses.begin(), inverses.end(), nullptr); // frees their memory first
  for (std::size_t b = 0; b < blocks.size(); ++b)
    inverses[b] = invert(b);
}

void LinearSystem::prepare_temperature()
{
  inverses.back() = invert(blocks.size() - 1);
}

/// The factors are exact. With multigrid, each cycle of this defect correction gains a factor of `inner_tolerance`.
DistributedVector LinearSystem::solve_temperature()
{
  const std::size_t b = blocks.size() - 1;
  DistributedVector solution = right_hand_side;
  solution = 0;
  VectorBlock residual = right_hand_side.block(b);
  VectorBlock correction = residual;
  const double tolerance = temperature_tolerance * residual.l2_norm();
  for (unsigned cycle = 0; cycle < max_temperature_cycles; ++cycle)
  {
    inverses[b](correction, residual);
    solution.block(b) += correction;
    if (!uses_multigrid ||
        matrix.block(b, b).residual(residual, solution.block(b), right_hand_side.block(b)) <= tolerance)
      return solution;
  }
  throw Stagnation("The linear solver of the heat equation did not converge.");
}

void LinearSystem::multiply(DistributedVector &product, const DistributedVector &vector) const
{
  product = 0;
  for (std::size_t row = 0; row < blocks.size(); ++row)
    for (std::size_t column = 0; column < blocks.size(); ++column)
      if (row != column || blocks[row] != Block::pressure)
        matrix.block(row, column).vmult_add(product.block(row), vector.block(column));
}

void LinearSystem::precondition(DistributedVector &solution, const DistributedVector &load) const
{
  for (std::size_t row = 0; row < blocks.size(); ++row)
  {
    VectorBlock rest = load.block(row);
    rest *= -1;
    for (std::size_t column = 0; column < row; ++column)
      matrix.block(row, column).vmult_add(rest, solution.block(column));
    rest *= -1;
    inverses[row](solution.block(row), rest);
  }
}

/// GMRES works on W A P⁻¹ W⁻¹, with the weights W of the rows. Inner iterations need its flexible form.
DistributedVector LinearSystem::solve(const double tolerance)
{
  DistributedVector solution = right_hand_side;
  if (!uses_multigrid && blocks.size() == 1)
  {
    precondition(solution, right_hand_side);
    return solution;
  }
  DistributedVector sizes = stiffness;
  DistributedVector weights = stiffness;
  for (std::size_t b = 0; b < blocks.size(); ++b)
    for (std::size_t i = 0; i < sizes.block(b).locally_owned_size(); ++i)
      weights.block(b).begin()[i] = 1 / (sizes.block(b).begin()[i] = std::sqrt(stiffness.block(b).begin()[i]));
  const Operator weighted{[&](DistributedVector &product, const DistributedVector &vector)
                          {
                            multiply(product, vector);
                            product.scale(weights);
                          }};
  const Operator preconditioner{[&](DistributedVector &step, DistributedVector load)
                                {
                                  load.scale(sizes);
                                  precondition(step, load);
                                }};

  DistributedVector residual = right_hand_side;
  residual.scale(weights);
  solution = 0;
  // With factors, two more digits cost one more iteration, and keep Newton's method from taking more steps.
  dealii::SolverControl control(max_iterations, tolerance * (uses_multigrid ? 1 : 0.01) * residual.l2_norm());
  dealii::PrimitiveVectorMemory<DistributedVector> memory;
  using Gmres = dealii::SolverGMRES<DistributedVector>;
  using FlexibleGmres = dealii::SolverFGMRES<DistributedVector>;
  try
  {
    if (uses_multigrid)
      FlexibleGmres(control, memory, FlexibleGmres::AdditionalData(restart_length))
          .solve(weighted, solution, residual, preconditioner);
    else
      Gmres(control, memory, Gmres::AdditionalData(restart_length, true))
          .solve(weighted, solution, residual, preconditioner);
  }
  catch (const dealii::SolverControl::NoConvergence &)
  {
    throw Stagnation("The linear solver did not converge. Do the boundary conditions determine the solution?");
  }
  n_iterations += control.last_step();
  return solution;
}

DistributedVector LinearSystem::solve_elliptic()
{
  Multigrid multigrid;
  multigrid.initialize(matrix.block(0, 0), multigrid_settings());
  DistributedVector solution = right_hand_side;
  solution = 0;
  dealii::SolverControl control(5000, 1e-12 * right_hand_side.l2_norm());
  try
  {
    dealii::SolverCG<VectorBlock>(control).solve(matrix.block(0, 0), solution.block(0), right_hand_side.block(0),
                                                 multigrid);
  }
  catch (const dealii::SolverControl::NoConvergence &)
  {
    throw SolveError("Conjugate gradients did not converge. Do the boundary conditions determine the solution?");
  }
  n_iterations += control.last_step();
  return solution;
}

template LinearSystem::LinearSystem(const Space<1> &, Coupling);
template LinearSystem::LinearSystem(const Space<2> &, Coupling);
template LinearSystem::LinearSystem(const Space<3> &, Coupling);
} // namespace dealpinn
