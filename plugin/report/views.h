#pragma once

#include "fe_reference/geometry/mesh.h"
#include "plugin/report/figure.h"

namespace dealpinn
{
/// The unit of the lengths on the axes.
struct LengthUnit
{
  std::string name = "m";
  double per_metre = 1;
};

/// A plane picture of a mesh: the whole of a plane one, or a slice. In 1D it has one row of pixels, and maps are
/// curves.
struct View
{
  std::string x_label;
  std::string y_label;
  Image frame;
  std::vector<std::optional<Location>> pixels;
  std::function<std::pair<double, double>(const Point &)> project;

  bool is_line() const { return frame.height == 1; }

  Panel map(const std::string &title,
            const std::vector<double> &nodal_values,
            double least,
            double greatest,
            bool is_signed) const;
  Series series(const std::string &label, const std::vector<Point> &points, Series::Style style) const;
};

/// A point of the mesh, at or near its middle, for slices and cuts to go through.
Point central_point(const Mesh &mesh);

/// In 1D and 2D the domain as it is and, between rolls, with each cross-section stretched to one height. In 3D two
/// slices.
std::vector<View> make_views(const Mesh &mesh, const LengthUnit &unit);

/// A straight line through a mesh, along one axis.
struct Cut
{
  std::string name;
  std::string axis_label;
  std::vector<double> positions; ///< in the LengthUnit
  std::vector<Location> locations;

  Series series(const std::string &label, const std::vector<double> &nodal_values, Series::Style style) const;
};

Cut make_cut(const Mesh &mesh, const Point &through, unsigned axis, const LengthUnit &unit);
} // namespace dealpinn
