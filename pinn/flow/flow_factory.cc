#include "fe_reference/base/errors.h"
#include "pinn/flow/architecture.h"
#include "pinn/flow/flow_formulation.h"
#include "pinn/flow/start_selector.h"

namespace dealpinn
{
namespace
{
/// In m²/s. Rubbers and plastics have less, so their heat stays in thin layers, which converge late.
constexpr double low_diffusivity = 1e-6;

class FlowTrainingProblem : public TrainingProblem
{
public:
  FlowTrainingProblem(const ThermalFlow &problem_,
                      const Mesh &mesh_,
                      const TrainingData &training_data_,
                      const PinnSettings &settings_)
      : problem(problem_), mesh(mesh_), training_data(training_data_), settings(settings_)
  {
    if (!settings.equations.unknowns.empty())
      selector.emplace(problem, mesh, training_data, settings.equations);
  }

  Starts select_initial_starts() const override
  {
    return {adapts_starts() ? selector->select_initial_starts() : settings.equations.unknowns};
  }

  std::unique_ptr<const Formulation> make_formulation(const Starts &starts) const override
  {
    return std::make_unique<FlowFormulation>(
        select_unknowns(starts.parameters, problem, settings.equations.paper_scales), mesh, training_data, settings);
  }

  std::optional<Starts> select_restart(const TrainingOutcome &outcome) const override
  {
    if (!adapts_starts())
      return std::nullopt;
    const auto parameters = selector->select_restart(outcome.starts.parameters, outcome.search_parameters());
    return parameters ? std::optional(Starts{*parameters}) : std::nullopt;
  }

  std::vector<double> get_typical_changes(const Formulation & /*formulation*/,
                                          const std::vector<double> &values) const override
  {
    return selector ? selector->get_typical_changes(values) : std::vector<double>();
  }

private:
  /// The paper's scales do not depend on the parameters.
  bool adapts_starts() const { return selector && settings.equations.scaling == Scaling::local; }

  const ThermalFlow &problem;
  const Mesh &mesh;
  const TrainingData &training_data;
  const PinnSettings &settings;
  std::optional<StartSelector> selector; ///< if there are unknown parameters
};

class FlowFactory : public FormulationFactory
{
public:
  std::unique_ptr<const TrainingProblem> make_training_problem(const Problem &problem,
                                                               const Mesh &mesh,
                                                               const TrainingData &training_data,
                                                               const PinnSettings &settings) const override
  {
    return std::make_unique<FlowTrainingProblem>(get_thermal_flow(problem), mesh, training_data, settings);
  }

  void validate_settings(const PinnSettings &settings,
                         const Problem &problem,
                         const unsigned dim,
                         const bool reads_sensor_file) const override
  {
    const ThermalFlow &flow = get_thermal_flow(problem);
    const EquationSettings &equations = settings.equations;
    if (equations.energy_only && (!flow.with_heat || (flow.with_flow && settings.task == Task::forward)))
      throw EntryError({"PINN/Equations", "PINN/Method"},
                       "the energy equation alone needs a problem with heat, and measured velocities.");
    if (!flow.with_flow && equations.scaling == Scaling::paper)
      throw EntryError({"PINN/Scaling", "PINN/Method"},
                       "the paper's scales are those of a flow. Use the default ones for heat conduction.");
    const bool may_use_conditions = settings.boundary_knowledge != BoundaryKnowledge::none &&
                                    settings.boundary_knowledge != BoundaryKnowledge::data &&
                                    (!uses_boundary_data(settings) || reads_sensor_file);
    if (settings.training.redraw_interval == 0 && may_use_conditions &&
        flow.has_boundary([](const FlowBoundary &condition) { return condition.flow == FlowCondition::flow_rate; }))
      throw EntryError({"PINN/Collocation/Redraw interval", "PINN/Method"},
                       "a given flow rate needs a Redraw interval greater than 0.");
    if (settings.resolves_corners && (dim != 2 || equations.scaling == Scaling::paper))
      throw EntryError({"PINN/Network/Resolve corners"}, "corners can be resolved only in 2D, with Scaling = local.");
  }

  std::size_t count_parameters(const PinnSettings &settings, const Problem &problem) const override
  {
    return count_flow_parameters(settings, get_thermal_flow(problem));
  }

  void apply_defaults(const Problem &problem, PinnSettings &settings) const override
  {
    const ThermalFlow &flow = get_thermal_flow(problem);
    if (flow.with_flow && flow.with_heat &&
        flow.material.conductivity < low_diffusivity * flow.material.volumetric_heat_capacity())
      settings.training.min_relative_decrease = PinnSettings::strict_relative_decrease;
  }
};

DEALPINN_REGISTER_FORMULATION(FlowFactory, ThermalFlow::kind)
} // namespace
} // namespace dealpinn
