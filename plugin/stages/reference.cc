#include "fe_reference/base/entry_errors.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/free_outlet.h"
#include "fe_reference/physics/thermal_flow.h"
#include "plugin/report/run_report.h"
#include "plugin/stages/reference_results.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
constexpr const char *refined_file_name = "reference_refined.vtu";

struct ResidenceTimeOptions
{
  bool is_enabled = false;
};

/// Only this stage can name the type, so no other one finds the reference in the cache.
struct CachedReference
{
  std::optional<CheckedReference> checked;
};

bool needs_path_integrals(const RunPlan &plan)
{
  return plan.get_options<ResidenceTimeOptions>().is_enabled || plan.get_options<ScorchLaw>().time;
}

class ReferenceRun : public StageRun
{
public:
  explicit ReferenceRun(const RunContext &context_) : StageRun(context_)
  {
    announce_solution(reference_data);
    file_names.emplace_back(refined_file_name);
  }

  void execute() override
  {
    context.get_files().log.line("Solving the reference");
    std::optional<CheckedReference> &checked = context.cache.get_value<CachedReference>().checked;
    if (!checked)
      checked = solve_reference();
    const auto solution =
        std::make_shared<FiniteElementSolution>(*plan.problem, checked->mesh, checked->reference.fields);
    NamedFields refined;
    append_fields(refined, checked->reference.fields);
    for (const auto &[name, integral] : checked->history)
      refined.emplace_back(name, &(solution->nodal_arrays[name] = integral.values));
    published = &context.publish_solution(
        {reference_data, solution, Publication::Detail::errors, "reference", checked->user_mesh});
    if (checked->mesh != checked->user_mesh)
      context.get_files().write_fields(refined_file_name, checked->mesh->nodes, refined);
    report_results(*checked);
    if (!checked->history_failure.empty())
      throw SolveError(checked->history_failure);
  }

  void write_figures(Report &report) const override
  {
    if (published == nullptr || published->arrays.empty())
      return;
    report.heading("Path integrals");
    for (const auto &[name, values] : published->arrays)
      report.plot_values(
          name == "scorch" ? name : "residence time, s", values, quantile(values, 0.8),
          "Along the flow. The scale covers 80% of the nodes, since fluid on a wall at rest stays for ever.");
  }

private:
  CheckedReference solve_reference() const
  {
    const Mesh &mesh = *context.data.mesh;
    CheckedReference checked =
        solve_to_tolerance(*plan.problem, mesh, plan.get_options<Adaptivity>(), plan.get_options<ErrorControl>(),
                           needs_path_integrals(plan) ? std::optional(plan.get_options<ScorchLaw>()) : std::nullopt);
    if (has_free_outlet(*plan.geometry))
      add_outlet_error(mesh, checked.numbers);
    return checked;
  }

  void report_results(const CheckedReference &checked)
  {
    Json results = describe_reference(checked);
    show_tables(summarise_reference(results, checked.mesh->nodes.dim));
    const auto add_errors = [&](const std::string &key, const std::string &title, const Comparison &comparison)
    {
      results[key] = describe_errors(comparison.errors);
      show_tables({summarise_errors(title, comparison.errors)});
    };
    const NodalFields &fields = checked.reference.fields;
    if (context.data.has_real_measurements)
      add_errors("misfit", "The reference less the measurements",
                 compare(fields, *checked.mesh, context.data.measurements, plan.problem->get_floating_fields(),
                         plan.problem->estimate_pressure_scale(checked.mesh->nodes, fields)));
    if (!plan.exact_solution.empty())
      add_errors("errors", "Errors of the reference against the exact solution", published->comparison);
    context.set_results("reference", results);
  }

  const PublishedSolution *published = nullptr;
};

/// Solves the problem with the finite elements.
class ReferenceStage : public Stage
{
public:
  void declare_entries(const Section &top, RunPlan &plan) const override
  {
    const Section section = top.subsection("Reference");
    auto &control = plan.get_options<ErrorControl>();
    auto &adaptivity = plan.get_options<Adaptivity>();
    auto &law = plan.get_options<ScorchLaw>();
    section.add(
        "Tolerance", control.tolerance, empty_or(number(between(1e-8, 1))),
        "The mesh is refined until the estimated error of each main number is below this fraction of its scale. "
        "If empty, the mesh is kept.");
    section.add("Maximum nodes", control.max_node_count, whole_number(1, 100000000),
                "Of a mesh that the refinement or the error estimate makes.");
    section.add("Adaptive refinements", adaptivity.n_rounds, whole_number(0, 20),
                "Rounds that split the least accurate cells. The PINN still gets the mesh from before them.");
    section.add("Refined share", adaptivity.refinement_fraction, number(between(0.001, 1)),
                "Of the cells, in each round.");
    section.add("Residence time", plan.get_options<ResidenceTimeOptions>().is_enabled, yes_or_no(),
                "Also find how long the fluid has been in the domain.");
    const Section scorch = section.subsection("Scorch");
    scorch.add("Time", law.time, empty_or(number(positive)),
               "Until curing starts at the Reference temperature, in s. If set, the scorch integral and the residence "
               "time are found.");
    scorch.add("Reference temperature", law.reference_temperature, number(absolute_temperature), "In K.");
    scorch.add("Activation energy", law.activation_energy, number(non_negative), "Of the curing, in J/mol.");
  }

  StageTraits get_traits(const RunPlan & /*plan*/) const override
  {
    StageTraits traits{{material_data}, {reference_data}};
    traits.solves_problem = traits.defines_problem = true;
    return traits;
  }

  void validate_plan(const RunPlan &plan) const override
  {
    const bool is_adaptive = plan.get_options<Adaptivity>().n_rounds > 0;
    if (is_adaptive && plan.geometry->has_simplices() && plan.geometry->dimension() == 3)
      throw_entry_error(plan.input, {"Reference/Adaptive refinements"},
                        "deal.II can't refine tetrahedra locally. Mesh that region finer, or use hexahedra.");
    if (is_adaptive && !plan.problem->allows_local_refinement())
      throw_entry_error(plan.input, {"Reference/Adaptive refinements"},
                        "the solver of this problem needs a mesh without local refinement, as with periodic "
                        "boundaries. Set Adaptive refinements = 0.");
    const auto *flow = dynamic_cast<const ThermalFlow *>(plan.problem.get());
    if (plan.get_options<ScorchLaw>().time && (flow == nullptr || !flow->with_heat))
      throw_entry_error(plan.input, {"Reference/Scorch/Time"}, "the scorch integral needs a problem with heat.");
    if (needs_path_integrals(plan) &&
        (flow == nullptr || !flow->with_flow || !flow->has_boundary(std::not_fn(&FlowBoundary::is_impermeable))))
      throw_entry_error(plan.input, {"Reference/Residence time", "Reference/Scorch/Time"},
                        "a residence time needs a flow that enters and leaves.");
  }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<ReferenceRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(ReferenceStage, "reference")
} // namespace
} // namespace dealpinn
