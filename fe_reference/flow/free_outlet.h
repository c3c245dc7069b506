#pragma once

#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
/// Whether this is a calender whose outlet is not given.
bool has_free_outlet(const Geometry &geometry);

/// Such a calender with its outlet where the sheet leaves the rolls, and any other geometry as it is. The sheet leaves
/// where it moves with the rolls, so that the pressure and its gradient both vanish (Reynolds's condition). All ranks
/// call this together. Throws SolveError.
std::shared_ptr<const Geometry>
settle_outlet(const Problem &problem, const std::shared_ptr<const Geometry> &geometry, const Ranks &ranks);

/// For a solution on `mesh`, whose outlet was settled on a coarser one: sets the error of the outlet's position, and
/// adds its effect on the numbers that grow with the length of the rolls.
void add_outlet_error(const Mesh &mesh, std::vector<ReportedNumber> &numbers);
} // namespace dealpinn
