#pragma once

#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// A fraction of the cells: those in which the gradients of all fields but the pressure differ most from their
/// neighbours' (Zienkiewicz and Zhu), times the cell's size and over each field's range.
std::vector<std::size_t> mark_cells(const NodalMesh &mesh, const NodalFields &fields, double fraction);
} // namespace dealpinn
