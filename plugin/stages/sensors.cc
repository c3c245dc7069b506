#include "fe_reference/fitting/placement.h"
#include "fe_reference/sensors/time_window.h"
#include "pinn/loss/training_data.h"
#include "plugin/parameters/checks.h"
#include "plugin/parameters/entry_syntax.h"
#include "plugin/report/run_report.h"
#include "plugin/workflow/identification.h"
#include "plugin/workflow/stage.h"

namespace dealpinn
{
namespace
{
constexpr const char *stage_name = "sensors";
constexpr const char *file_name = "sensors.csv";

void declare_sensors(const Section &section, RunPlan &plan)
{
  auto &sensors = plan.get_options<SensorSettings>();
  const std::vector<Field> declared_fields = plan.equation->get_declared_fields();
  if (!contains(declared_fields, Field::T))
    sensors.fields = declared_fields;
  if (plan.geometry->dimension() == 1) // which has no lines
    sensors.layout = "random";
  std::vector<std::pair<std::string, Field>> fields;
  fields.reserve(declared_fields.size());
  for (const Field &field : declared_fields)
    fields.emplace_back(field.name, field);
  section.add(
      "Layout", sensors.layout, name_in(sensor_layouts(), {file_layout, optimal_layout}),
      "Virtual sensors on random nodes, evenly on lines of constant x, or on random nodes of the inlet zone; or "
      "measurements from a file. `optimal` puts them where they tell most about the unknown parameters.");
  section.add(
      "Fields", sensors.fields, list_of(choice(fields), 1),
      "What each virtual sensor measures. A custom equation has its own fields, and all of them are the default.");
  section.add("Count", sensors.count, whole_number(1, max_count), "Of virtual sensors.");
  section.add("Line positions", sensors.line_positions, list_of(number(any_value), 0),
              "Their x, in m. If empty, at 1/15 and 74/75 of the length.");
  section.add("Zone end", sensors.zone_end, empty_or(number(any_value)),
              "The zone lies below this x, in m. If empty, it is the first 40% of the length.");
  section.add("Points", sensors.points, make_point_list_syntax(plan.geometry->dimension()),
              "For Layout = points, in m, separated by semicolons.");
  section.add("Noise level", sensors.noise_level, number(between(0, 1)),
              "Gaussian noise, as a fraction of each field's standard deviation over the sensors.");
  section.add("Temperature noise", sensors.temperature_noise, number(non_negative),
              "The standard deviation of further noise, in K.");
  section.add("Velocity noise", sensors.velocity_noise, number(non_negative), "The same in m/s.");
  section.add("Pressure noise", sensors.pressure_noise, number(non_negative), "The same in Pa.");
  section.add("Field noise", sensors.field_noise, number(non_negative),
              "The same for each field of a custom equation, in its unit.");
  section.add("Allowed boundaries", sensors.allowed_boundaries, list_of(text("a name"), 0),
              "For Layout = optimal. If empty, sensors may be anywhere.");
  section.add("Allowed region", sensors.allowed_region, quantity(any_value, plan.get_options<Constants>()),
              "For Layout = optimal: where this is positive, as `x < -0.02`.");
  section.add("Least spacing", sensors.min_spacing, empty_or(number(non_negative)),
              "Of optimal sensors, in m. If empty, 1/200 of the mesh's diagonal.");
  section.add("Compared layout", sensors.compared_layout, name_in(sensor_layouts(), {file_layout}),
              "Whose expected errors are shown beside the optimal one's.");
  MeasurementSource &source = sensors.source;
  section.add_file("File name", source.file, "The measurement file for Layout = file.");
  section.add_file("Positions file", source.positions,
                   "If set, the measurement file is a logger's, with a column for each sensor named here.");
  section.add(
      "Window", source.window, list_of(text("a time"), 0),
      "The first and the last time of the log to average over, written as the log writes them. If empty, all of it.");
  declare_table_options(section, source.renamed_columns, source.decimal_mark);
  section.add("Date order", source.date_order,
              choice<DateOrder>({{"automatic", DateOrder::automatic},
                                 {"day first", DateOrder::day_first},
                                 {"month first", DateOrder::month_first},
                                 {"year first", DateOrder::year_first}}),
              "Of the log and the Window. Needed only where dates such as 01/02/2026 are ambiguous.");
}

void check_source(const MeasurementSource &source, const Input &input)
{
  if (!std::filesystem::is_regular_file(source.file))
    throw_entry_error(input, {"Sensors/File name", "Sensors/Layout"},
                      source.file.empty() ? "Layout = file needs a File name."
                                          : fmt::format("there is no measurement file '{}'.", source.file.string()));
  require_file(input, "Sensors/Positions file", source.positions);
  if (source.window.empty())
    return;
  if (source.positions.empty())
    throw_entry_error(input, {"Sensors/Window"}, "a Window is for a logger's table, which needs a Positions file.");
  if (!is_valid_window(source.window, source.date_order))
    throw_entry_error(
        input, {"Sensors/Window"},
        "the Window must be an earlier and a later time, as in '60, 120', '13:05, 13:20:30' or, across midnight, "
        "'2026-03-01 23:50, 2026-03-02 00:10'.");
}

/// An entry of one layout is a forgotten choice if no layout is chosen, or only by a file that it overrides.
void require_layout(const SensorSettings &sensors,
                    const std::string &layout,
                    const std::string &path,
                    const Input &input)
{
  const std::string choice = sensors.layout == optimal_layout ? "Sensors/Compared layout" : "Sensors/Layout";
  const Assignment *chosen = input.find(choice);
  if (const Assignment *given = input.find(path); given != nullptr && !given->value.empty() &&
                                                  sensors.own_layout() != layout &&
                                                  (chosen == nullptr || given->nesting < chosen->nesting))
    throw_entry_error(input, {path},
                      fmt::format("{} has no effect, since the layout is '{}'. Set {} = {} too.", path,
                                  sensors.own_layout(), choice, layout));
}

void check_virtual_sensors(const RunPlan &plan, const SensorSettings &sensors)
{
  const Input &input = plan.input;
  const unsigned dim = plan.geometry->dimension();
  if (!contains(plan.steps, std::string(stage_name)))
    throw_entry_error(input, {"Steps"},
                      "this task needs measurements. Add the step 'sensors', or set Sensors/Layout = file.");
  if (!has_output(plan, reference_data) && plan.exact_solution.empty())
    throw_entry_error(input, {"Steps"}, "virtual sensors need the step 'reference' or an Exact solution.");
  const auto is_exact = [&](const Field &field) { return noise_of(sensors, field, {0, 1}) == 0; };
  if (sensors.layout == optimal_layout &&
      (!has_output(plan, reference_data) || std::any_of(sensors.fields.begin(), sensors.fields.end(), is_exact)))
    throw_entry_error(input, {"Sensors/Layout"},
                      "an optimal layout needs the step 'reference', and a noise for each field that is measured.");
  if (sensors.own_layout() == "lines" && dim != 2)
    throw_entry_error(input, {"Sensors/Layout"},
                      "Layout = lines is for plane geometries. Set another Sensors/Layout, such as random.");
  for (const Field &field : sensors.fields)
    if (!contains(plan.problem->get_fields(dim), field))
      throw_entry_error(input, {"Sensors/Fields"}, fmt::format("this problem has no field {} to measure.", field.name));
  if (sensors.layout == optimal_layout)
    require_unknowns(plan, "Sensors/Layout");
}

TextTable summarise_placement(const Json &placement)
{
  TextTable table{"Standard errors to expect",
                  {{"name", "optimal layout", "layout '" + placement["compared_layout"].get<std::string>() + "'"}}};
  for (const auto &item : placement["optimal"]["parameters"].items())
    table.rows.push_back(
        {item.key(), format_estimate(item.value()), format_estimate(placement["compared"]["parameters"][item.key()])});
  return table;
}

class SensorsRun : public StageRun
{
public:
  explicit SensorsRun(const RunContext &context_) : StageRun(context_)
  {
    if (sensors.own_layout() == file_layout)
      measurements = read_measurements(sensors.source, *plan.problem, mesh.nodes.dim, &mesh, &context.data.input_log);
    else
      points = add_section_context(plan.input, "Sensors/", [&] { return place_sensors(sensors, mesh, plan.seed); });
    if (sensors.layout == optimal_layout)
      candidates = add_section_context(plan.input, "Sensors/", [&] { return allowed_nodes(sensors, mesh.nodes); });
    context.data.has_real_measurements = sensors.layout == file_layout;
    // A measurement file that is already the output directory's sensors.csv stays unchanged.
    if (sensors.layout != file_layout || !is_same_file(sensors.source.file, context.output_directory / file_name))
      file_names.emplace_back(file_name);
  }

  void execute() override
  {
    if (sensors.layout == optimal_layout)
      optimise_placement();
    if (!points.empty())
      read_virtual_sensors(*context.get_solutions().truth.value().solution);
    context.get_files().write(file_name,
                              [&](std::ostream &out) { write_measurements(out, measurements, mesh.nodes.dim); });
  }

  void finish() override
  {
    if (!placement.is_null())
      show_tables({summarise_placement(placement)});
  }

  void write_figures(Report &report) const override
  {
    if (measurements.empty())
      return;
    report.heading("Sensors");
    std::map<std::string, std::vector<Point>> sets;
    for (const Measurement &measurement : measurements)
      sets[measurement.kind == MeasurementKind::sensor ? "sensors" : "boundary data"].push_back(measurement.point);
    report.plot_points(sets, fmt::format("The {} points at which something is measured.", measurements.size()));
  }

private:
  /// The sensitivities are those at the stated values, and not at the initial guesses.
  void optimise_placement()
  {
    context.get_files().log.line("\nPlacing the sensors");
    std::vector<UnknownParameter> stated = get_unknowns(plan);
    for (UnknownParameter &parameter : stated)
      parameter.initial_guess = get_stated_value(plan, parameter);
    const InverseProblem inverse_problem = make_inverse_problem(plan, stated);
    const SolutionSet &solutions = context.get_solutions();
    const SensorPlanner planner(
        inverse_problem, mesh,
        transfer(solutions.get_solution(reference_data).fields, *solutions.output_mesh, mesh.nodes), sensors);
    for (const Measurement &measurement : measurements)
      if (measurement.kind == MeasurementKind::sensor)
        points.push_back(measurement.point);
    const Estimates compared = planner.expect(points);
    points = planner.place(candidates);
    placement = {{"optimal", describe_estimates(planner.expect(points), plan, false)},
                 {"compared_layout", sensors.compared_layout},
                 {"compared", describe_estimates(compared, plan, false)}};
    context.set_results("placement", placement);
  }

  void read_virtual_sensors(const FieldSolution &solution)
  {
    const Truth truth = [&](const Field &field, const Point &point)
    { return solution.evaluate_fields({point}).at(field).front(); };
    measurements = read_sensors(truth, points, sensors, plan.seed, context.ranks);
    if (uses_boundary_data(plan.get_options<PinnSettings>()))
      for (const Measurement &measurement : read_boundary(truth, *plan.problem, mesh.nodes))
        measurements.push_back(measurement);
  }

  const SensorSettings &sensors = plan.get_options<SensorSettings>();
  const Mesh &mesh = *context.data.mesh;
  Measurements &measurements = context.data.measurements;
  std::vector<Point> points;        ///< of virtual sensors
  std::vector<unsigned> candidates; ///< the nodes that an optimal layout may use
  Json placement;
};

/// Provides the measurements: those of a file, or virtual ones of the truth.
class SensorsStage : public Stage
{
public:
  void declare_entries(const Section &top, RunPlan &plan) const override
  {
    declare_sensors(top.subsection("Sensors"), plan);
  }

  StageTraits get_traits(const RunPlan &plan) const override
  {
    StageTraits traits{{reference_data}, {measurement_data}};
    traits.reads_truth = true;
    if (const auto &sensors = plan.get_options<SensorSettings>(); sensors.own_layout() == file_layout)
      traits.data_files = {sensors.source.file, sensors.source.positions};
    return traits;
  }

  bool is_implied(const RunPlan &plan) const override
  {
    return has_trait(plan, &StageTraits::needs_measurements) && !has_output(plan, measurement_data);
  }

  void validate_plan(const RunPlan &plan) const override
  {
    const auto &sensors = plan.get_options<SensorSettings>();
    if (sensors.own_layout() == file_layout)
      check_source(sensors.source, plan.input);
    if (!plan.study.is_enabled())
    {
      require_layout(sensors, file_layout, "Sensors/File name", plan.input);
      require_layout(sensors, "points", "Sensors/Points", plan.input);
    }
    if (sensors.layout != file_layout)
      check_virtual_sensors(plan, sensors);
  }

  void validate_data_files(const RunPlan &plan) const override
  {
    if (const auto &sensors = plan.get_options<SensorSettings>(); sensors.own_layout() == file_layout)
      read_measurements(sensors.source, *plan.problem, plan.geometry->dimension(), nullptr);
  }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<SensorsRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(SensorsStage, stage_name)
} // namespace
} // namespace dealpinn
