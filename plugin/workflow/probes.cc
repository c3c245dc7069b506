#include "plugin/workflow/probes.h"

#include "fe_reference/base/entry_errors.h"
#include "fe_reference/sensors/measurement_file.h"

namespace dealpinn
{
std::vector<Point> read_probe_points(const RunPlan &plan, const Mesh *mesh)
{
  const unsigned dim = plan.geometry->dimension();
  const auto find_error = [&](const Point &point) -> std::string
  {
    if (dim == 2 && point[2] != 0)
      return fmt::format("the point ({:g}) m has a z coordinate, but the mesh is plane.", fmt::join(point, ", "));
    return mesh == nullptr || mesh->locator.find(point)
               ? ""
               : describe_outside(point, dim, mesh->nodes.lower, mesh->nodes.upper);
  };
  if (plan.probes.file.empty())
  {
    for (const Point &point : plan.probes.points)
      if (const std::string error = find_error(point); !error.empty())
        throw_entry_error(plan.input, {"Probes/Points"}, error);
    return plan.probes.points;
  }
  auto [table, points] = read_points(plan.probes.file, dim);
  if (points.empty())
    table.fail_in_header("the file has no rows, so it names no probe.");
  for (std::size_t i = 0; i < points.size(); ++i)
    if (const std::string error = find_error(points[i]); !error.empty())
      table.fail(table.rows()[i], error);
  return std::move(points);
}

std::string get_column_name(const FieldSolution &solution, const Field &field)
{
  return field.name + (contains(solution.undetermined_fields, field) ? "_undetermined" : "");
}

void write_probes(std::ostream &out,
                  const std::vector<Point> &points,
                  const unsigned dim,
                  const FieldSolution &solution)
{
  const NodalFields fields = solution.evaluate_fields(points);
  const NodalFields uncertainties = solution.evaluate_uncertainty(points);
  out << fmt::format("{}", fmt::join(axis_names.begin(), axis_names.begin() + dim, ","));
  for (const auto &[field, column] : fields)
    out << ',' << get_column_name(solution, field);
  for (const auto &[field, column] : uncertainties)
    out << ',' << field.name << "_uncertainty";
  for (std::size_t i = 0; i < points.size(); ++i)
  {
    out << fmt::format("\n{}", fmt::join(points[i].begin(), points[i].begin() + dim, ","));
    for (const NodalFields *columns : {&fields, &uncertainties})
      for (const auto &[field, column] : *columns)
        out << fmt::format(",{}", column[i]);
  }
  out << '\n';
}
} // namespace dealpinn
