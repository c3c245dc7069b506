#include "plugin/report/run_report.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/sensors/virtual_sensors.h"

namespace dealpinn
{
namespace
{
using Style = Series::Style;

constexpr unsigned map_width = 480; // pixels

std::string format_title(const Field &field)
{
  return field.is_built_in() ? field.name + ", " + field.get_unit() : field.name;
}

std::string get_label(const PublishedSolution &entry, const Field &field)
{
  return contains(entry.solution->undetermined_fields, field) ? "undetermined" : entry.plot_label;
}

/// The magnitude that 99.5% of the values stay below. A colour scale up to the maximum would show only the corners.
double get_scale_limit(std::vector<double> values)
{
  std::transform(values.begin(), values.end(), values.begin(), [](const double value) { return std::abs(value); });
  return quantile(values, 0.995);
}
} // namespace

Report::Report(std::ostream &out_, const RunPlan &plan, const SolutionSet *solutions_)
    : Page(out_, "dealpinn" + (plan.input.files.empty() ? "" : ": " + plan.input.files.front().filename().string())),
      solutions(solutions_)
{
  if (solutions == nullptr)
    return;
  // The built-in equations describe polymer processing, whose lengths are millimetres.
  if (plan.problem->get_fields(plan.geometry->dimension()).front().is_built_in())
    unit = {"mm", 1000};
  views = make_views(*solutions->output_mesh, unit);
}

void Report::plot_solutions()
{
  if (solutions == nullptr)
    return;
  Solutions plotted;
  if (solutions->truth)
    plotted.push_back(&*solutions->truth);
  for (const PublishedSolution &entry : solutions->published)
    if (!entry.plot_label.empty() && !entry.reference_mesh)
      plotted.push_back(&entry);
  if (plotted.empty())
    return;
  plot_fields(plotted);
  plot_cuts(plotted);
}

void Report::plot_fields(const Solutions &plotted)
{
  heading("Fields");
  const PublishedSolution &last = *plotted.back();
  for (const auto &[field, values] : plotted.front()->fields)
  {
    // A field that is zero throughout gets the scale of its error.
    const std::string title = format_title(field);
    const auto error = last.comparison.differences.find(field);
    const bool has_error = error != last.comparison.differences.end();
    const double margin = has_error ? get_scale_limit(error->second) : 0;
    std::vector<Panel> panels;
    for (const View &view : views)
    {
      for (const PublishedSolution *entry : plotted)
        if (entry->fields.count(field) != 0)
          panels.push_back(view.map(get_label(*entry, field) + " " + title, entry->fields.at(field),
                                    minimum(values) - margin, maximum(values) + margin, false));
      if (has_error)
        panels.push_back(view.map("error of " + title, error->second, -margin, margin, true));
      if (last.uncertainty.count(field) != 0)
        panels.push_back(view.map("uncertainty of " + title, last.uncertainty.at(field), 0,
                                  get_scale_limit(last.uncertainty.at(field)), false));
    }
    figure({panels, panels.size() / views.size(), map_width, get_map_height()},
           title +
               (has_error && !views.front().is_line() ? ". The scale of the error covers 99.5% of the nodes." : "."));
  }
}

void Report::plot_cuts(const Solutions &plotted)
{
  heading("Cuts");
  const Mesh &mesh = *solutions->output_mesh;
  Point through = central_point(mesh);
  through[0] = mesh.geometry->roll_gap() ? line_positions({}, mesh.nodes).front() : through[0];
  const std::map<unsigned, std::vector<unsigned>> axes_by_dimension{{1, {0}}, {2, {0, 1}}, {3, {2, 0}}};
  for (const unsigned axis : axes_by_dimension.at(mesh.nodes.dim))
  {
    const Cut cut = make_cut(mesh, through, axis, unit);
    if (cut.positions.size() < 2)
      continue;
    std::vector<Panel> panels;
    for (const auto &[field, values] : plotted.front()->fields)
    {
      Panel &panel = panels.emplace_back(Panel{format_title(field), cut.axis_label, ""});
      for (const PublishedSolution *entry : plotted)
        if (entry->fields.count(field) != 0)
          panel.series.push_back(cut.series(get_label(*entry, field), entry->fields.at(field),
                                            entry == plotted.front() ? Style::line : Style::dashes));
    }
    figure({panels, 2, 640, 280}, cut.name.empty() ? "Along x." : "Along the line " + cut.name + ".");
  }
}

void Report::plot_values(const std::string &title,
                         const std::vector<double> &values,
                         const double greatest,
                         const std::string &caption)
{
  std::vector<Panel> panels;
  for (const View &view : views)
    panels.push_back(view.map(title, values, 0, greatest, false));
  figure({panels, panels.size(), map_width, get_map_height()}, caption);
}

unsigned Report::get_map_height() const
{
  const NodalMesh &nodes = solutions->output_mesh->nodes;
  const Point size = add_scaled(nodes.upper, -1, nodes.lower);
  return nodes.dim == 2 ? static_cast<unsigned>(std::clamp(100 + 300 * size[1] / size[0], 240.0, 420.0)) : 330;
}

void Report::plot_points(const std::map<std::string, std::vector<Point>> &sets, const std::string &caption)
{
  const NodalMesh &nodes = solutions->output_mesh->nodes;
  std::vector<Point> outline;
  for (const Boundary &boundary : nodes.boundaries)
    for (const BoundaryNode &node : boundary.nodes)
      outline.push_back(nodes.points[node.node]);
  std::vector<Panel> panels;
  for (const View &view : views)
  {
    Panel &panel =
        panels.emplace_back(Panel{"", view.x_label, view.y_label, {view.series("", outline, Style::outline)}});
    for (const auto &[label, points] : sets)
      panel.series.push_back(view.series(label, points, points.size() < 100 ? Style::marks : Style::dots));
  }
  figure({panels, 2, 640, 320}, caption);
}

void Report::plot_density(const std::vector<Point> &points, const std::string &caption)
{
  const NodalMesh &nodes = solutions->output_mesh->nodes;
  const std::size_t bin_count = 30;
  const double left = nodes.lower[0];
  const double width = (nodes.upper[0] - left) / bin_count;
  Series series{"", {}, std::vector<double>(bin_count)};
  for (std::size_t bin = 0; bin < bin_count; ++bin)
    series.x.push_back(unit.per_metre * (left + width * (static_cast<double>(bin) + 0.5)));
  for (const Point &point : points)
    series.y[static_cast<std::size_t>(std::clamp((point[0] - left) / width, 0.0, bin_count - 1.0))] +=
        1 / (unit.per_metre * width);
  figure({{{"", "x, " + unit.name, "points / " + unit.name, {series}}}, 1, 640, 260}, caption);
}
} // namespace dealpinn
