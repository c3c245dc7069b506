#include "plugin/parameters/checks.h"

#include "fe_reference/flow/free_outlet.h"
#include "pinn/settings.h"
#include "pinn/training/resource_limits.h"
#include "plugin/runtime.h"
#include "plugin/workflow/identification.h"
#include "plugin/workflow/probes.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
/// The rest of the memory is for the program, its libraries and the system.
constexpr double usable_memory_fraction = 0.9;

/// For each quadrilateral or hexahedron, without a solver: deal.II's cells, the nodes and the locator.
constexpr double mesh_cell_bytes_2d = 6e3;
constexpr double mesh_cell_bytes_3d = 3e4;

void check_problem(const RunPlan &plan)
{
  plan.equation->validate_conditions();
  const bool finds_outlet = has_free_outlet(*plan.geometry);
  if (finds_outlet && !get_unknowns(plan).empty())
    throw_entry_error(plan.input, {"Geometry/Calender/Outlet position"},
                      "identification needs an Outlet position, since the free one depends on the unknown parameters.");
  if (finds_outlet || has_trait(plan, &StageTraits::solves_problem) ||
      has_trait(plan, &StageTraits::needs_well_posed_problem))
    plan.equation->require_well_posed();
  if (get_unknowns(plan).size() > max_unknown_parameters)
    throw_entry_error(plan.input, {"PINN/Unknown parameters"},
                      fmt::format("at most {} parameters can be unknown.", max_unknown_parameters));
}

void check_probes(const RunPlan &plan)
{
  if (!plan.probes.file.empty() && !plan.probes.points.empty())
    throw_entry_error(plan.input, {"Probes/File name"},
                      "both Probes/Points and Probes/File name are set. Leave one of them empty.");
  require_file(plan.input, "Probes/File name", plan.probes.file);
}

void check_mesh_memory(const RunPlan &plan)
{
  const Geometry &geometry = *plan.geometry;
  const unsigned dim = geometry.dimension();
  const auto &adaptivity = plan.get_options<Adaptivity>();
  const double growth = 1 + (std::pow(2, dim) - 1) * adaptivity.refinement_fraction;
  const double cell_count = geometry.n_cells() * std::pow(growth, adaptivity.n_rounds);
  const double cube_count = cell_count / (geometry.has_simplices() ? 4.0 * dim - 6 : 1);
  const double cell_bytes =
      std::max(dim == 3 ? mesh_cell_bytes_3d : mesh_cell_bytes_2d,
               has_trait(plan, &StageTraits::solves_problem) ? plan.problem->estimate_cell_bytes(dim) : 0);
  const Assignment *model = plan.input.find("Geometry/Model name");
  const std::string section = "Geometry/" + (model != nullptr ? model->value : "calender");
  require_memory(cell_bytes * cube_count / n_machines(), fmt::format("a mesh of {:.0f} cells", cell_count), plan.input,
                 {"Reference/Adaptive refinements", section + "/Cells", section + "/Refinements",
                  section + "/File name", "Geometry/Model name"});
}
} // namespace

void check_consistency(const RunPlan &plan)
{
  add_entry_context(plan.input, "Device", [&] { check_device(plan.get_options<PinnSettings>().training.device); });
  for (const std::string &name : plan.steps)
    if (plan.steps.size() > 1 && stages().at(name)->get_traits(plan).runs_alone)
      throw_entry_error(plan.input, {"Steps"}, fmt::format("the step '{0}' runs alone. Set Steps = {0}.", name));
  const bool needs_mesh = has_trait(plan, &StageTraits::needs_mesh);
  if (needs_mesh)
    check_problem(plan);
  for (const std::string &name : plan.stages)
    stages().at(name)->validate_plan(plan);
  if (!needs_mesh)
    return;
  check_probes(plan);
  make_inverse_problem(plan, get_unknowns(plan));
  check_mesh_memory(plan);
}

void check_data_files(const RunPlan &plan)
{
  for (const std::string &name : plan.stages)
    stages().at(name)->validate_data_files(plan);
  if (has_trait(plan, &StageTraits::needs_mesh))
    read_probe_points(plan, nullptr);
}

void check_on_coarse_mesh(const RunPlan &plan, const Ranks &ranks)
{
  if (!has_trait(plan, &StageTraits::needs_mesh))
    return;
  try
  {
    plan.equation->validate_on_mesh(Mesh(plan.geometry, Refinement{0}, ranks).nodes);
  }
  catch (const InputError &)
  {
    plan.equation->validate_on_mesh(Mesh(plan.geometry, ranks).nodes);
  }
}

void require_memory(const double bytes,
                    const std::string &subject,
                    const Input &input,
                    const std::vector<std::string> &paths,
                    const std::string &advice)
{
  const double available = get_memory_limit();
  if (bytes > usable_memory_fraction * available)
    throw_entry_error(input, paths,
                      fmt::format("{} needs about {:.3g} GB of memory, and the limit on this machine is {:.3g} GB.{}",
                                  subject, bytes / 1e9, available / 1e9, advice));
}

void require_file(const Input &input, const std::string &path, const std::filesystem::path &file)
{
  if (!file.empty() && !std::filesystem::is_regular_file(file))
    throw_entry_error(input, {path}, fmt::format("there is no file '{}'.", file.string()));
}
} // namespace dealpinn
