#include "plugin/report/views.h"

#include "fe_reference/problem/field.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr std::size_t n_line_samples = 2000;
constexpr std::size_t n_pixels_across = 320;
constexpr std::size_t n_pixels_up = 200;

std::string format_axis_label(const unsigned axis, const LengthUnit &unit)
{
  return fmt::format("{}, {}", axis_names[axis], unit.name);
}

/// `get_point` gives the point for a pair of the view's coordinates.
template <typename GetPoint>
void locate_pixels(View &view, const Mesh &mesh, const GetPoint &get_point)
{
  const Image &frame = view.frame;
  view.pixels.resize(frame.width * frame.height);
#pragma omp parallel for
  for (std::size_t row = 0; row < frame.height; ++row)
    for (std::size_t column = 0; column < frame.width; ++column)
      view.pixels[row * frame.width + column] =
          mesh.locator.find(get_point(frame.left + (frame.right - frame.left) * (static_cast<double>(column) + 0.5) /
                                                       static_cast<double>(frame.width),
                                      frame.bottom + (frame.top - frame.bottom) * (static_cast<double>(row) + 0.5) /
                                                         static_cast<double>(frame.height)));
}

View plane_view(
    const Mesh &mesh, const unsigned across, const unsigned up, const Point &through, const LengthUnit &unit)
{
  const NodalMesh &nodes = mesh.nodes;
  View view{format_axis_label(across, unit),
            format_axis_label(up, unit),
            {n_pixels_across,
             n_pixels_up,
             unit.per_metre * nodes.lower[across],
             unit.per_metre * nodes.upper[across],
             unit.per_metre * nodes.lower[up],
             unit.per_metre * nodes.upper[up],
             {},
             0,
             0,
             false},
            {},
            [=](const Point &point) { return std::pair(unit.per_metre * point[across], unit.per_metre * point[up]); }};
  if (nodes.dim == 3)
    view.x_label += fmt::format(" (at {} = {:.2f} {})", axis_names[3 - across - up],
                                unit.per_metre * through[3 - across - up], unit.name);
  if (nodes.dim == 1)
  {
    view.y_label = "";
    view.frame.width = n_line_samples;
    view.frame.height = 1;
  }
  locate_pixels(view, mesh,
                [&](const double a, const double b)
                {
                  Point point = through;
                  point[across] = a / unit.per_metre;
                  point[up] = b / unit.per_metre;
                  return point;
                });
  return view;
}

View gap_view(const Mesh &mesh, View view, const RollGap &gap, const LengthUnit &unit)
{
  view.y_label = "y / local half-gap";
  view.frame.bottom = -1;
  view.frame.top = 1;
  view.project = [gap, unit](const Point &point)
  { return std::pair(unit.per_metre * point[0], point[1] / gap.half_height(point[0])); };
  locate_pixels(view, mesh,
                [&](const double a, const double b) {
                  return Point{a / unit.per_metre, b * gap.half_height(a / unit.per_metre), 0};
                });
  return view;
}
} // namespace

Panel View::map(const std::string &title,
                const std::vector<double> &nodal_values,
                const double least,
                const double greatest,
                const bool is_signed) const
{
  if (is_line())
  {
    Series curve{""};
    for (std::size_t i = 0; i < pixels.size(); ++i)
    {
      curve.x.push_back(frame.left +
                        (frame.right - frame.left) * (static_cast<double>(i) + 0.5) / static_cast<double>(frame.width));
      curve.y.push_back(pixels[i] ? pixels[i]->interpolate(nodal_values) : std::nan(""));
    }
    return {title, x_label, y_label, {curve}};
  }
  Image image = frame;
  image.least = least;
  image.greatest = greatest;
  image.is_signed = is_signed;
  for (const std::optional<Location> &pixel : pixels)
    image.values.push_back(pixel ? static_cast<float>(pixel->interpolate(nodal_values)) : std::nanf(""));
  return {title, x_label, y_label, {}, false, image};
}

Series View::series(const std::string &label, const std::vector<Point> &points, const Series::Style style) const
{
  Series result{label, {}, {}, style};
  for (const Point &point : points)
  {
    const auto [a, b] = project(point);
    result.x.push_back(a);
    result.y.push_back(b);
  }
  return result;
}

Point central_point(const Mesh &mesh)
{
  // A solid that fills the lower corner of its box but not the upper one is most often a quarter, cut at its axis.
  const NodalMesh &nodes = mesh.nodes;
  Point middle = add_scaled(nodes.lower, 0.5, add_scaled(nodes.upper, -1, nodes.lower));
  if (nodes.dim == 3 && !mesh.locator.find({nodes.upper[0], nodes.upper[1], middle[2]}) &&
      mesh.locator.find({nodes.lower[0], nodes.lower[1], middle[2]}))
    middle = {nodes.lower[0], nodes.lower[1], middle[2]};
  if (mesh.locator.find(middle))
    return middle;
  return *std::min_element(nodes.points.begin(), nodes.points.end(),
                           [&](const Point &a, const Point &b) { return distance(a, middle) < distance(b, middle); });
}

std::vector<View> make_views(const Mesh &mesh, const LengthUnit &unit)
{
  const NodalMesh &nodes = mesh.nodes;
  if (nodes.dim == 3)
  {
    const Point through = central_point(mesh);
    return {plane_view(mesh, 0, 1, through, unit), plane_view(mesh, 2, 0, through, unit)};
  }
  std::vector<View> views{plane_view(mesh, 0, 1, {}, unit)};
  if (const std::optional<RollGap> gap = mesh.geometry->roll_gap())
    views.push_back(gap_view(mesh, views.front(), *gap, unit));
  return views;
}

Series Cut::series(const std::string &label, const std::vector<double> &nodal_values, const Series::Style style) const
{
  Series result{label, positions, {}, style};
  for (const Location &location : locations)
    result.y.push_back(location.interpolate(nodal_values));
  return result;
}

Cut make_cut(const Mesh &mesh, const Point &through, const unsigned axis, const LengthUnit &unit)
{
  std::vector<std::string> fixed;
  for (unsigned other = 0; other < mesh.nodes.dim; ++other)
    if (other != axis)
      fixed.push_back(fmt::format("{} = {:.4g} {}", axis_names[other], unit.per_metre * through[other], unit.name));
  Cut cut{fmt::format("{}", fmt::join(fixed, ", ")), format_axis_label(axis, unit), {}, {}};
  const unsigned n_steps = 600;
  for (unsigned i = 0; i <= n_steps; ++i)
  {
    Point point = through;
    point[axis] = mesh.nodes.lower[axis] + (mesh.nodes.upper[axis] - mesh.nodes.lower[axis]) * i / n_steps;
    if (const std::optional<Location> location = mesh.locator.find(point))
    {
      cut.positions.push_back(unit.per_metre * point[axis]);
      cut.locations.push_back(*location);
    }
  }
  return cut;
}
} // namespace dealpinn
