#pragma once

#include <deal.II/lac/trilinos_block_sparse_matrix.h>
#include <deal.II/lac/trilinos_parallel_block_vector.h>

namespace dealpinn
{
using DistributedVector = dealii::TrilinosWrappers::MPI::BlockVector;
using DistributedMatrix = dealii::TrilinosWrappers::BlockSparseMatrix;
using VectorBlock = DistributedVector::BlockType;
using MatrixBlock = DistributedMatrix::BlockType;

/// A group of unknowns that a preconditioner solves for together. Each takes the results of those before it.
enum class Block
{
  flow, ///< velocity and pressure
  pressure,
  velocity,
  scalars ///< the temperature, or all fields of a GenericProblem
};
} // namespace dealpinn
