#include "fe_reference/base/errors.h"
#include "pinn/formulations/formulation.h"
#include "pinn/pinn.h"

namespace dealpinn
{
void PinnSettings::apply_material_defaults(const Problem &problem)
{
  // A kind of problem without a formulation can still have a reference.
  if (formulation_factories().count(problem.get_kind()) != 0)
    get_formulation_factory(problem).apply_defaults(problem, *this);
}

void validate_pinn_settings(const PinnSettings &settings,
                            const Problem &problem,
                            const unsigned dim,
                            const bool reads_sensor_file)
{
  if (settings.task == Task::forward && (settings.boundary_knowledge == BoundaryKnowledge::none ||
                                         settings.boundary_knowledge == BoundaryKnowledge::data))
    throw EntryError({"PINN/Boundary knowledge"}, "Task = forward needs the boundary conditions.");
  get_formulation_factory(problem).validate_settings(settings, problem, dim, reads_sensor_file);
  if (settings.patch_width > 0 && (!settings.resolves_corners || settings.distribution != Distribution::adaptive))
    throw EntryError({"PINN/Network/Patch width"}, "patches need Resolve corners = true and Distribution = adaptive.");
  if (settings.distribution == Distribution::adaptive && settings.training.redraw_interval == 0)
    throw EntryError({"PINN/Collocation/Redraw interval", "PINN/Collocation/Distribution"},
                     "Distribution = adaptive needs a Redraw interval greater than 0.");
}

std::size_t count_parameters(const PinnSettings &settings, const Problem &problem)
{
  const bool has_formulation = formulation_factories().count(problem.get_kind()) != 0;
  return has_formulation ? get_formulation_factory(problem).count_parameters(settings, problem) : 0;
}
} // namespace dealpinn
