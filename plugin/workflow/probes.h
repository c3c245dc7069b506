#pragma once

#include "plugin/parameters/run_plan.h"
#include "plugin/workflow/field_solution.h"

namespace dealpinn
{
/// The points of Probes/Points or Probes/File name. With a mesh, each must lie on it. Throws InputError.
std::vector<Point> read_probe_points(const RunPlan &plan, const Mesh *mesh);

/// The name of `field` in the output files, which marks a field that `solution` does not determine.
std::string get_column_name(const FieldSolution &solution, const Field &field);

/// As CSV: the coordinates, the fields, and their uncertainties.
void write_probes(std::ostream &out, const std::vector<Point> &points, unsigned dim, const FieldSolution &solution);
} // namespace dealpinn
