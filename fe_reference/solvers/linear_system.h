#pragma once

#include "fe_reference/solvers/factorisation.h"
#include "fe_reference/solvers/solve_errors.h"
#include "fe_reference/solvers/space.h"

namespace dealpinn
{
/// The pairs of fields that a matrix has entries for.
enum class Coupling
{
  full,
  temperature_only
};

/// The linear system of a Newton step. GMRES solves it, preconditioned by one Gauss-Seidel sweep over the blocks. Each
/// block is inverted by its factors or, roughly, by algebraic multigrid.
///
/// With a block of its own, the pressure has its mass matrix over minus the viscosity on the diagonal. That is no part
/// of the system, but stands in for the Schur complement (Grinevich and Olshanskii, 2009).
class LinearSystem
{
public:
  template <int dim>
  explicit LinearSystem(const Space<dim> &space, Coupling coupling = Coupling::full);

  /// After each assembly.
  void prepare();

  /// After a change of the temperature's block alone.
  void prepare_temperature();

  /// For the present right-hand side, until the residual has fallen to `tolerance` × its first size. Throws SolveError.
  DistributedVector solve(double tolerance);

  /// For the temperature's block alone. The other blocks of the result are zero.
  DistributedVector solve_temperature();

  /// By conjugate gradients with algebraic multigrid, for one block that is symmetric and positive definite.
  DistributedVector solve_elliptic();

  DistributedMatrix matrix;
  DistributedVector right_hand_side;

  /// For each row, the square of a residual that stands for one watt. It weighs equations of different units.
  DistributedVector stiffness;

  unsigned n_iterations = 0; ///< of all solves

private:
  using Inverse = std::function<void(VectorBlock &, const VectorBlock &)>;

  Inverse invert(std::size_t block);

  void multiply(DistributedVector &product, const DistributedVector &vector) const;
  void precondition(DistributedVector &solution, const DistributedVector &load) const;

  std::vector<Block> blocks;
  bool uses_multigrid;
  bool has_inertia;
  int dimension;
  std::vector<double> rigid_motions; ///< which each level of the velocity's multigrid must hold
  std::vector<std::unique_ptr<Factorisation>> factors;
  std::vector<Inverse> inverses;
};
} // namespace dealpinn
