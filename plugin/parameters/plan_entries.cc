#include "plugin/parameters/plan_entries.h"

#include "pinn/settings.h"
#include "plugin/parameters/entry_syntax.h"
#include "plugin/workflow/stage.h"

#include <set>

namespace dealpinn
{
namespace
{
constexpr unsigned max_seed = std::numeric_limits<unsigned>::max();

Syntax<Variation> make_variation_syntax()
{
  const std::string form = "Section/Entry = value | value | ...";
  const auto parse = [=](const std::string &given)
  {
    const auto [path, values] = split_assignment(given, form);
    return Variation{path, list_of(text("a value of that entry"), 1, '|').parse(values)};
  };
  return {form, parse,
          [](const Variation &entry) { return fmt::format("{} = {}", entry.path, fmt::join(entry.values, " | ")); }};
}

/// Keeps the entries of each section together. The top level comes first, and sections keep the order of their first
/// entries.
std::vector<Entry> group_by_section(const std::vector<Entry> &entries)
{
  std::map<std::string, std::size_t> first_indices;
  std::multimap<std::vector<std::size_t>, const Entry *> sorted;
  for (const Entry &entry : entries)
  {
    std::vector<std::size_t> key;
    for (std::size_t end = entry.path.find('/'); end != std::string::npos; end = entry.path.find('/', end + 1))
      key.push_back(first_indices.emplace(entry.path.substr(0, end), first_indices.size()).first->second);
    sorted.emplace(key, &entry);
  }
  std::vector<Entry> grouped;
  for (const auto &[key, entry] : sorted)
    grouped.push_back(*entry);
  return grouped;
}

void declare_top_level(const Section &top, RunPlan &plan)
{
  std::vector<std::pair<std::string, std::string>> names;
  for (const std::string &name : sort_stages(plan))
    names.emplace_back(name, name);
  top.add("Steps", plan.steps, list_of(choice(names), 1),
          "What to run. `fit` finds the unknown parameters with the finite elements. A flow curve is fitted whenever "
          "there is one, so that step is for doing only that. The surrogate runs alone.");
  top.add("Random seed", plan.seed, whole_number(0, max_seed),
          "For the sensors, their noise, the first weights and the collocation points.");
  top.add("Checkpoint interval", plan.checkpoint_interval, number(non_negative),
          "The seconds after which a training saves its state again.");
  top.add("Device", plan.get_options<PinnSettings>().training.device,
          choice<Device>({{"cpu", Device::cpu}, {"cuda", Device::cuda}}),
          "Where the PINN and the surrogate are trained. The finite elements always run on the CPU.");
}

void declare_exact_solution(const Section &section,
                            const std::vector<Field> &fields,
                            std::map<Field, std::string> &formulas)
{
  for (const Field &field : fields)
    section.add(field.name, formulas[field], text("a formula"),
                (field.is_built_in() ? "In " + field.get_unit() + "." : "In the unit of the field.") +
                    (field == fields.front()
                         ? " If all fields are given, the sensors read them and all errors are against them."
                         : ""));
}

void declare_probes_and_study(const Section &top, RunPlan &plan)
{
  const Section probes = top.subsection("Probes");
  probes.add("Points", plan.probes.points, make_point_list_syntax(plan.geometry->dimension()),
             "Where each step writes its fields to a CSV file, in m, separated by semicolons.");
  probes.add_file("File name", plan.probes.file, "In place of Points: a CSV file with a column for each coordinate.");
  const Section study = top.subsection("Study");
  study.add(
      "Vary", plan.study.variations, list_of(make_variation_syntax(), 0, ';'),
      "The entries of a grid of runs, separated by semicolons. A --set of one of them narrows the grid to that value.");
  study.add("Seeds", plan.study.seeds, list_of(whole_number(0, max_seed), 0),
            "Each case of the grid runs once with each seed. If empty, with the Random seed.");
}

/// A plan with the default geometry and placeholders, for the parameter reference.
RunPlan make_placeholder_plan(const std::string &equation_name, const bool has_placeholder_boundary)
{
  RunPlan plan;
  plan.geometry = geometry_models().at(ModelChoices().geometry_name)();
  plan.equation = equations().at(equation_name)(
      {{},
       plan.geometry,
       has_placeholder_boundary ? std::vector<std::string>{"NAME"} : plan.geometry->boundary_names()});
  return plan;
}
} // namespace

std::vector<Entry> ModelChoices::declare_entries()
{
  std::vector<Entry> entries;
  const Section top(entries);
  top.add_files("Additional shared libraries", libraries,
                "With your own equations, conditions, laws, geometries or sensor layouts. Their code runs.");
  top.add("Equations", equation_name, name_in(equations()),
          "Without heat the temperature model is not used. Without flow, temperatures may be in any one unit. "
          "equations.md describes `custom`.");
  top.add("Function constants", constants_text, text("a list of name = formula"),
          "For formulas, which are in x, y, z (m), pi and these.");
  const Section section = top.subsection("Geometry");
  section.add("Model name", geometry_name, name_in(geometry_models()), "Each has its own subsection.");
  for (const auto &[name, make_geometry] : geometry_models())
    (geometries[name] = make_geometry())->declare(section.subsection(section_of(name)));
  return entries;
}

PlanEntries::PlanEntries(RunPlan &plan) : problem_entries(choices.declare_entries())
{
  plan.equation->declare_entries(Section(problem_entries));
  std::vector<Entry> run_entries;
  const Section top(run_entries);
  declare_top_level(top, plan);
  declare_exact_solution(top.subsection("Exact solution"), plan.equation->get_declared_fields(), exact_formulas);
  for (const std::string &name : sort_stages(plan))
  {
    const Stage &stage = *stages().at(name);
    stage.declare_entries(stage.get_traits(plan).defines_problem ? Section(problem_entries) : top, plan);
  }
  declare_probes_and_study(top, plan);
  run_entries.insert(run_entries.begin(), problem_entries.begin(), problem_entries.end());
  entries = group_by_section(run_entries);
}

std::string describe_parameters(const bool as_markdown)
{
  std::list<RunPlan> plans{make_placeholder_plan(ModelChoices().equation_name, as_markdown)};
  if (!as_markdown)
    return print_as_parameter_file(PlanEntries(plans.front()).entries, true);

  for (const auto &[name, make_equation] : equations())
    plans.push_back(make_placeholder_plan(name, true));
  const std::list<PlanEntries> declarations(plans.begin(), plans.end());
  std::set<std::string> paths;
  std::vector<Entry> entries;
  for (const auto entry_list : {&PlanEntries::problem_entries, &PlanEntries::entries})
    for (const PlanEntries &declared : declarations)
      for (const Entry &entry : declared.*entry_list)
        if (paths.insert(entry.path).second)
          entries.push_back(entry);
  return "# Parameter reference\n\nWritten by `dealpinn --print-parameters=markdown`. "
         "[files.md](files.md#parameter-files) has the syntax.\n" +
         print_as_markdown(group_by_section(entries));
}
} // namespace dealpinn
