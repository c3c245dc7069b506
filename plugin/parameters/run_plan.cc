#include "plugin/parameters/run_plan.h"

#include "fe_reference/geometry/boundary_requests.h"
#include "plugin/parameters/checks.h"
#include "plugin/parameters/plan_entries.h"
#include "plugin/workflow/stage.h"

#include <boost/algorithm/string.hpp>
#include <dlfcn.h>

namespace dealpinn
{
namespace
{
/// Reads only the assignments whose top-level entry or section is in `names`.
ModelChoices read_choices(const Input &input, const std::vector<std::string> &names)
{
  ModelChoices choices;
  const std::vector<Entry> entries = choices.declare_entries();
  for (const Assignment &assignment : input.assignments)
    if (const std::string path = canonical(assignment.path);
        contains(names, path.substr(0, std::min(path.find('/'), path.size()) + 1)))
      apply(assignment, entries);
  return choices;
}

bool is_boundary_entry(const std::vector<std::string> &path_parts)
{
  return path_parts.size() >= 3 && canonical(path_parts[0]) == "boundary conditions";
}

/// The libraries stay loaded, since the registries point into them.
void load_libraries(const Input &input)
{
  for (const std::filesystem::path &library : read_choices(input, {"additional shared libraries"}).libraries)
    if (dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr)
      throw_entry_error(
          input, {"Additional shared libraries"},
          fmt::format("the library can't be loaded: {}.", dlerror())); // NOLINT(concurrency-mt-unsafe): one thread
}

/// Tells a mesh file which of its groups have a condition.
void request_boundaries(const Input &input, Geometry &geometry)
{
  if (auto *requests = dynamic_cast<BoundaryRequests *>(&geometry))
    for (const Assignment &assignment : input.assignments)
      if (const std::vector<std::string> parts = split_list(assignment.path, '/'); is_boundary_entry(parts))
        requests->requested_boundaries.push_back(parts[1]);
}

/// Replaces the ids of boundaries by their names, and refuses a boundary that the geometry lacks.
void name_boundaries(Input &input, const Geometry &geometry)
{
  const std::vector<std::string> names = geometry.boundary_names();
  std::map<std::string, std::string> known;
  for (const std::string &name : names)
    known.emplace(canonical(name), name);
  for (unsigned b = 0; b < names.size(); ++b)
    known.emplace(std::to_string(geometry.boundary_id(b)), names[b]);
  for (Assignment &assignment : input.assignments)
  {
    std::vector<std::string> parts = split_list(assignment.path, '/');
    if (!is_boundary_entry(parts))
      continue;
    if (known.count(canonical(parts[1])) == 0)
      throw InputError(fmt::format("{}: the mesh has no boundary '{}'. Its boundaries are: {}.{}", assignment.origin,
                                   parts[1], fmt::join(names, ", "),
                                   geometry.files().empty()
                                       ? ""
                                       : " A tagged line or surface inside the domain is no boundary, and format 2.2 "
                                         "loses its tags with Gmsh's SaveAll."));
    parts[1] = known[canonical(parts[1])];
    assignment.path = boost::join(parts, "/");
  }
}

/// A plan with its input, its geometry and its equation, which decide what other entries exist.
RunPlan choose_models(const Input &given)
{
  load_libraries(given);
  const ModelChoices choices = read_choices(given, {"geometry/", "equations", "function constants"});
  require_choice(given, "Geometry/", "Model name", geometry_models(), choices.geometry_name);
  const std::shared_ptr<Geometry> geometry = choices.geometries.at(choices.geometry_name);
  request_boundaries(given, *geometry);
  add_section_context(given, "Geometry/" + section_of(choices.geometry_name) + "/", [&] { geometry->prepare(); });

  RunPlan plan;
  plan.geometry = geometry;
  plan.input = given;
  name_boundaries(plan.input, *geometry);
  const Constants &constants = plan.get_options<Constants>() =
      add_entry_context(plan.input, "Function constants", [&] { return parse_constants(choices.constants_text); });
  plan.equation = equations().at(choices.equation_name)(
      {plan.input, geometry, geometry->boundary_names(), geometry->dimension(), constants});
  return plan;
}

/// Applies the defaults of each stage, and then the user's assignments.
void apply_input(RunPlan &plan, const std::vector<Entry> &entries)
{
  for (const auto &[name, stage] : stages())
  {
    for (const std::string &path : stage->get_traits(plan).switch_entries)
      if (const Assignment *assignment = plan.input.find(path))
        apply(*assignment, entries);
    for (const Assignment &assignment : stage->get_defaults(plan).assignments)
      apply(assignment, entries);
  }
  for (const Assignment &assignment : plan.input.assignments)
    apply(assignment, entries);
}

/// Lets each stage amend the plan, and adds the implied stages.
void schedule_stages(RunPlan &plan)
{
  plan.stages = plan.steps;
  std::vector<std::string> scheduled;
  for (const std::string &name : sort_stages(plan))
  {
    stages().at(name)->amend_plan(plan);
    if (contains(plan.steps, name) || stages().at(name)->is_implied(plan))
      scheduled.push_back(name);
  }
  plan.stages = scheduled;
}

void parse_exact_solution(RunPlan &plan, const std::map<Field, std::string> &formulas)
{
  if (std::all_of(formulas.begin(), formulas.end(), [](const auto &entry) { return entry.second.empty(); }))
    return;
  for (const Field &field : plan.problem->get_fields(plan.geometry->dimension()))
  {
    const std::string path = "Exact solution/" + field.name;
    if (formulas.at(field).empty())
      throw_entry_error(plan.input, {path}, "the exact solution lacks the field " + field.name + ".");
    plan.exact_solution[field] = add_entry_context(
        plan.input, path, [&] { return parse_quantity(formulas.at(field), plan.get_options<Constants>()); });
  }
}

/// An entry that is set after Study/Vary, by --set or by a file that includes it, keeps that one value.
void narrow_study(StudySettings &study, const Input &input)
{
  const Assignment *vary = input.find("Study/Vary");
  for (Variation &variation : study.variations)
  {
    const Assignment *fixed = input.find(variation.path);
    const bool is_fixed = fixed != nullptr && fixed > vary && (fixed->nesting == 0 || fixed->nesting < vary->nesting);
    variation.directory = (is_fixed ? fixed : vary)->directory;
    if (is_fixed)
      variation.values = {fixed->value};
  }
}

/// Only the entries that are set, since a varied method or task chooses the defaults of the others. They refer to
/// `study`.
std::string print_study(std::vector<Entry> entries, StudySettings &study, const Input &input)
{
  const std::vector<Variation> given = study.variations;
  for (const Entry &entry : entries)
    for (Variation &variation : study.variations)
      for (std::string &value : variation.values)
        if (canonical(entry.path) == canonical(variation.path))
          value = entry.anchor({entry.path, value, "", variation.directory});
  entries.erase(std::remove_if(entries.begin(), entries.end(),
                               [&](const Entry &entry) { return input.find(entry.path) == nullptr; }),
                entries.end());
  std::string text = print_as_parameter_file(entries, false);
  study.variations = given;
  return text;
}

std::vector<std::filesystem::path> list_data_files(const RunPlan &plan, const ModelChoices &choices)
{
  std::vector<std::filesystem::path> files = plan.geometry->files();
  files.insert(files.end(), choices.libraries.begin(), choices.libraries.end());
  for (const std::string &name : plan.stages)
    for (const std::filesystem::path &file : stages().at(name)->get_traits(plan).data_files)
      files.push_back(file);
  if (has_trait(plan, &StageTraits::needs_mesh))
    files.push_back(plan.probes.file);
  files.erase(std::remove(files.begin(), files.end(), ""), files.end());
  return files;
}
} // namespace

RunPlan read_run_plan(const Input &given)
{
  RunPlan plan = choose_models(given);
  PlanEntries declared(plan);
  apply_input(plan, declared.entries);
  plan.problem = plan.equation->make_problem();
  schedule_stages(plan);
  parse_exact_solution(plan, declared.exact_formulas);
  narrow_study(plan.study, plan.input);
  check_consistency(plan);

  plan.data_files = list_data_files(plan, declared.choices);
  plan.as_text = plan.study.is_enabled() ? print_study(declared.entries, plan.study, plan.input)
                                         : print_as_parameter_file(declared.entries, false);
  plan.problem_text = print_as_parameter_file(declared.problem_entries, false);
  return plan;
}

RunPlan read_run_plan(const std::filesystem::path &file, const std::vector<std::string> &changes)
{
  Input input = read_parameter_file(file);
  for (const std::string &change : changes)
    input.set(change);
  return read_run_plan(input);
}

std::vector<std::filesystem::path> RunPlan::list_input_files() const
{
  std::vector<std::filesystem::path> files = input.files;
  files.insert(files.end(), data_files.begin(), data_files.end());
  return files;
}
} // namespace dealpinn
