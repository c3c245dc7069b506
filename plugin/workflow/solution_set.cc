#include "plugin/workflow/solution_set.h"

#include "fe_reference/base/entry_errors.h"
#include "plugin/workflow/probes.h"

namespace dealpinn
{
SolutionSet::SolutionSet(const RunPlan &plan_, std::shared_ptr<const Mesh> mesh) : plan(plan_)
{
  set_output_mesh(std::move(mesh));
  probe_points = read_probe_points(plan, output_mesh.get());
}

void SolutionSet::set_output_mesh(std::shared_ptr<const Mesh> mesh)
{
  output_mesh = std::move(mesh);
  if (plan.exact_solution.empty())
    return;
  truth = PublishedSolution{
      {"exact", std::make_shared<FormulaSolution>(plan.exact_solution), Publication::Detail::none, "exact"}};
  truth->fields = truth->solution->evaluate_at_nodes(*output_mesh);
  for (const auto &[field, values] : truth->fields)
    for (std::size_t node = 0; node < values.size(); ++node)
      if (!std::isfinite(values[node]))
        throw_entry_error(
            plan.input, {"Exact solution/" + field.name},
            fmt::format("the formula is not finite at ({:g}) m.", fmt::join(output_mesh->nodes.points[node], ", ")));
}

const PublishedSolution &SolutionSet::publish_solution(const Publication &publication, RunFiles &files)
{
  if (publication.reference_mesh && !published.empty())
    throw std::logic_error("The stage of the solution '" + published.front().name + "' must run after the reference.");
  if (publication.reference_mesh)
    set_output_mesh(publication.reference_mesh);
  const FieldSolution &solution = *publication.solution;
  PublishedSolution entry{publication, solution.evaluate_at_nodes(*output_mesh),
                          solution.transfer_values(solution.nodal_uncertainty, *output_mesh)};
  for (const auto &[name, values] : solution.nodal_arrays)
    entry.arrays[name] = solution.transfer_values({{Field(), values}}, *output_mesh).begin()->second;
  if (truth)
    entry.comparison = compare(entry.fields, truth->fields, solution.floating_fields,
                               plan.problem->estimate_pressure_scale(output_mesh->nodes, truth->fields));
  else if (publication.reference_mesh)
    truth = entry;
  write_files(entry, files);
  return published.emplace_back(std::move(entry));
}

const PublishedSolution &SolutionSet::get_solution(const std::string &name) const
{
  for (const PublishedSolution &entry : published)
    if (entry.name == name)
      return entry;
  throw std::out_of_range("No stage has published the solution '" + name + "'.");
}

void SolutionSet::write_files(const PublishedSolution &entry, RunFiles &files) const
{
  NamedFields named;
  for (const auto &[field, values] : entry.fields)
    named.emplace_back(get_column_name(*entry.solution, field), &values);
  for (const auto &[name, values] : entry.arrays)
    named.emplace_back(name, &values);
  append_fields(named, entry.uncertainty, "_uncertainty");
  if (truth && entry.detail == Publication::Detail::errors_and_truth)
    append_fields(named, truth->fields, "_reference");
  if (entry.detail != Publication::Detail::none)
    append_fields(named, entry.comparison.differences, "_error");
  files.write_fields(entry.name + ".vtu", output_mesh->nodes, named);
  files.write(entry.name + "_probes.csv",
              [&](std::ostream &out) { write_probes(out, probe_points, output_mesh->nodes.dim, *entry.solution); });
}

void append_fields(NamedFields &named, const NodalFields &fields, const std::string &suffix)
{
  for (const auto &[field, values] : fields)
    named.emplace_back(field.name + suffix, &values);
}
} // namespace dealpinn
