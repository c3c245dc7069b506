#pragma once

#include "fe_reference/base/table.h"
#include "fe_reference/physics/plate.h"

namespace dealpinn
{
/// Whole fields from a table with the columns i, j and T and, if it has several, plate. Throws InputError.
Plates read_fields(const std::filesystem::path &file);

/// A table with the columns left, right, bottom and top, and the edges in each of its rows. A cell holds one value, or
/// a profile as "0 | 50 | 20". Throws InputError.
std::pair<Table, std::vector<Edges>> read_edges(const std::filesystem::path &file);
} // namespace dealpinn
