#pragma once

#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
/// The second discretisation that an error estimate compares with.
enum class ComparedLevel
{
  coarser, ///< cells of twice the size
  finer,   ///< cells of half the size
  linear   ///< the same cells, with a linear velocity and temperature
};

/// The numbers of `solution`, with the errors that follow from its difference from the `compared` one. All ranks call
/// it together.
std::vector<ReportedNumber> estimate_errors(const FeSolver &solver,
                                            const MeshSolution &solution,
                                            const MeshSolution &compared,
                                            ComparedLevel level);

/// The main number with the largest error over its scale.
const ReportedNumber &get_least_accurate(const std::vector<ReportedNumber> &numbers);

/// Its error over its scale; infinite if there is no estimate.
double get_relative_error(const ReportedNumber &number);
} // namespace dealpinn
