#include "plugin/workflow/field_solution.h"

namespace dealpinn
{
NodalFields FieldSolution::evaluate_uncertainty(const std::vector<Point> &points) const
{
  NodalFields uncertainty =
      nodal_uncertainty.empty() ? NodalFields() : interpolate_fields(nodal_uncertainty, *mesh, points);
  for (auto &[field, deviations] : uncertainty)
    for (double &deviation : deviations)
      deviation = std::abs(deviation); // quadratic interpolation can undershoot zero
  return uncertainty;
}

NodalFields FieldSolution::transfer_values(const NodalFields &values, const Mesh &target) const
{
  return values.empty() || &target == mesh.get() ? values : transfer(values, *mesh, target.nodes);
}

FiniteElementSolution::FiniteElementSolution(const Problem &problem,
                                             std::shared_ptr<const Mesh> mesh_,
                                             NodalFields fields_)
    : fields(std::move(fields_))
{
  mesh = std::move(mesh_);
  floating_fields = problem.get_floating_fields();
}

NodalFields FiniteElementSolution::evaluate_fields(const std::vector<Point> &points) const
{
  return interpolate_fields(fields, *mesh, points);
}

NodalFields FormulaSolution::evaluate_fields(const std::vector<Point> &points) const
{
  NodalFields fields;
  for (const auto &[field, formula] : formulas)
    std::transform(points.begin(), points.end(), std::back_inserter(fields[field]), std::cref(formula));
  return fields;
}
} // namespace dealpinn
