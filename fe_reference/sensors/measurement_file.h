#pragma once

#include "fe_reference/base/table.h"
#include "fe_reference/sensors/measurement_source.h"

namespace dealpinn
{
/// A table with the columns x, y and, in 3D, z, and the point in each of its rows, in m. Throws InputError.
std::pair<Table, std::vector<Point>>
read_points(const std::filesystem::path &file, unsigned dim, const Table::Aliases &more_aliases = {});
} // namespace dealpinn
