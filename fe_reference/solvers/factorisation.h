#pragma once

#include "fe_reference/solvers/distributed.h"

#include <memory>

namespace dealpinn
{
/// The factors of a sparse matrix, which must outlive them, by MUMPS. It throws SolveError.
class Factorisation
{
public:
  explicit Factorisation(const MatrixBlock &matrix);
  ~Factorisation();

  /// For the present values. The sparsity is analysed only once.
  void factorise();

  void substitute(VectorBlock &solution, const VectorBlock &right_hand_side) const;

private:
  class Mumps;
  std::unique_ptr<Mumps> mumps;
};
} // namespace dealpinn
