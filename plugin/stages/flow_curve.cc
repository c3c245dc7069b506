#include "fe_reference/fitting/flow_curve.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/fitting/flow_curve_file.h"
#include "fe_reference/flow/flow_equation.h"
#include "plugin/parameters/checks.h"
#include "plugin/parameters/entry_syntax.h"
#include "plugin/report/run_report.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
constexpr const char *file_entry = "Material/Flow curve/File name";

/// In K. A rheometer holds its temperature to within this, so closer readings belong to one isotherm.
constexpr double isotherm_width = 2;

struct FlowCurveOptions
{
  FlowCurveSource source;
  std::vector<std::string> fitted_parameters;
};

TextTable summarise_flow_curve(const Json &fit)
{
  TextTable table{"Fit to the flow curve",
                  {{"parameter", "value"}},
                  fmt::format("It misses the {} points by {} (RMS).", fit["points"].dump(), percent(fit["misfit"]))};
  for (const auto &item : fit["parameters"].items())
    table.rows.push_back({item.key(), figure(item.value())});
  if (fit.contains("volume_outside"))
    table.note += fmt::format(" The shear rate or the temperature is outside the measured range in {} of the volume, "
                              "where {} of the power is dissipated.",
                              percent(fit["volume_outside"]), percent(fit["power_outside"]));
  return table;
}

void plot_flow_curve(Page &page, FlowCurve curve, const Material &material)
{
  page.heading("Flow curve");
  std::stable_sort(curve.begin(), curve.end(),
                   [](const auto &a, const auto &b) { return a.temperature < b.temperature; });
  std::vector<FlowCurve> groups;
  for (const FlowCurvePoint &point : curve)
  {
    if (groups.empty() ||
        point.temperature.value_or(0) > groups.back().front().temperature.value_or(0) + isotherm_width)
      groups.emplace_back();
    groups.back().push_back(point);
  }

  Panel panel{"", "shear rate, 1/s", "viscosity, Pa s", {}, true, {}, true};
  for (const FlowCurve &group : groups)
  {
    const std::optional<double> temperature = group[group.size() / 2].temperature;
    Series measured{temperature ? fmt::format("{:.1f} K", *temperature) : "measured", {}, {}, Series::Style::marks};
    for (const FlowCurvePoint &point : group)
    {
      measured.x.push_back(point.shear_rate);
      measured.y.push_back(point.viscosity);
    }
    Series law{"", {}, {}, Series::Style::guide};
    for (int k = -10; k <= 110; ++k)
    {
      law.x.push_back(minimum(measured.x) * std::pow(maximum(measured.x) / minimum(measured.x), k / 100.0));
      law.y.push_back(viscosity_at(material, {law.x.back(), 0, temperature}));
    }
    panel.series.insert(panel.series.end(), {law, measured});
  }
  page.figure({{panel}, 1, 800, 480}, "The measured viscosity, and the fitted laws as lines.");
}

class FlowCurveRun : public StageRun
{
public:
  using StageRun::StageRun;

  void execute() override
  {
    for (const auto &[name, value] : fit.parameters)
      results["parameters"][name] = value;
    context.set_results("flow_curve", results);
  }

  void finish() override
  {
    if (context.data.mesh)
      add_extrapolation(context.get_solutions());
    show_tables({summarise_flow_curve(results)});
  }

  void write_figures(Report &report) const override { plot_flow_curve(report, fit.curve, material); }

private:
  /// Of the first plotted solution that has a flow.
  void add_extrapolation(const SolutionSet &solutions)
  {
    for (const PublishedSolution &entry : solutions.published)
      if (!entry.plot_label.empty() && entry.fields.count(Field::ux) != 0)
      {
        const Extrapolation outside =
            find_extrapolation(fit.curve, material, solutions.output_mesh->nodes, entry.fields);
        results.update({{"volume_outside", outside.volume}, {"power_outside", outside.power}});
        context.set_results("flow_curve", results);
        return;
      }
  }

  const FlowCurveFit &fit = plan.get_options<FlowCurveFit>();
  const Material &material = dynamic_cast<const ThermalFlow &>(*plan.problem).material;
  Json results{{"points", fit.curve.size()}, {"misfit", fit.misfit}};
};

/// Fits the material's laws to a rheometer's table. The fit amends the plan, so that parameters.prm has its values.
class FlowCurveStage : public Stage
{
public:
  void declare_entries(const Section &top, RunPlan &plan) const override
  {
    if (dynamic_cast<FlowEquation *>(plan.equation.get()) == nullptr)
      return;
    auto &options = plan.get_options<FlowCurveOptions>();
    const Section curve = top.subsection("Material").subsection("Flow curve");
    curve.add_file("File name", options.source.file,
                   "A rheometer's table. If there is one, the two laws are fitted to it.");
    curve.add("Fitted parameters", options.fitted_parameters, list_of(text("the name of a law's parameter"), 0),
              "If empty, all that a flow curve usually determines. The others keep their values.");
    declare_table_options(curve, options.source.renamed_columns, options.source.decimal_mark);
  }

  StageTraits get_traits(const RunPlan &plan) const override
  {
    StageTraits traits{{}, {material_data}};
    traits.needs_mesh = false;
    traits.reads_truth = traits.defines_problem = true;
    traits.data_files = {plan.get_options<FlowCurveOptions>().source.file};
    return traits;
  }

  void amend_plan(RunPlan &plan) const override
  {
    if (!is_implied(plan))
      return;
    const auto &options = plan.get_options<FlowCurveOptions>();
    require_file(plan.input, file_entry, options.source.file);
    const FlowCurve curve = read_flow_curve(options.source, &plan.input_log);
    auto &equation = dynamic_cast<FlowEquation &>(*plan.equation);
    ThermalFlow flow = equation.make_flow();
    const auto has_other_temperature = [&](const FlowCurvePoint &point)
    { return point.temperature && std::abs(flow.material.temperature_factor(*point.temperature).value - 1) > 1e-9; };
    if (!flow.with_heat && std::any_of(curve.begin(), curve.end(), has_other_temperature) &&
        has_trait(plan, &StageTraits::needs_mesh))
      throw_entry_error(
          plan.input, {file_entry},
          "without heat the fluid stays at the law's Reference temperature, but the flow curve has others. "
          "Keep the rows of one temperature, and set Temperature model = none.");
    const bool has_regularisation_time =
        plan.input.find("Material/" + section_of(equation.viscosity_model) + "/Regularisation time") != nullptr;
    const auto fit_laws = [&] {
      return fit_flow_curve(curve, options.fitted_parameters, flow.material, has_regularisation_time, &plan.input_log);
    };
    plan.get_options<FlowCurveFit>() = add_section_context(plan.input, "Material/Flow curve/", fit_laws);
    equation.set_laws(flow.material);
    plan.problem = equation.make_problem();
  }

  bool is_implied(const RunPlan &plan) const override
  {
    return !plan.get_options<FlowCurveOptions>().source.file.empty();
  }

  void validate_plan(const RunPlan &plan) const override
  {
    if (!is_implied(plan))
      throw_entry_error(plan.input, {"Steps"}, "the step 'flow curve' needs a Material/Flow curve/File name.");
  }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<FlowCurveRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(FlowCurveStage, "flow curve")
} // namespace
} // namespace dealpinn
