#include "fe_reference/geometry/locator.h"

#include <boost/geometry/algorithms/expand.hpp>
#include <boost/geometry/geometries/adapted/std_array.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <algorithm>

BOOST_GEOMETRY_REGISTER_STD_ARRAY_CS(cs::cartesian)

namespace dealpinn
{
namespace
{

using Box = boost::geometry::model::box<Point>;
using CellBox = std::pair<Box, std::size_t>;

std::vector<CellBox> cell_boxes(const NodalMesh &mesh)
{
  std::vector<CellBox> boxes;
  for (const std::vector<unsigned> &nodes : mesh.cells)
  {
    Box box(mesh.points[nodes[0]], mesh.points[nodes[0]]);
    for (const unsigned node : nodes)
      boost::geometry::expand(box, mesh.points[node]);
    const Point size = add_scaled(box.max_corner(), -1, box.min_corner());
    boxes.emplace_back(Box(add_scaled(box.min_corner(), -2 * Locator::default_tolerance, size),
                           add_scaled(box.max_corner(), 2 * Locator::default_tolerance, size)),
                       boxes.size());
  }
  return boxes;
}

} // namespace

Location::Location(const NodalMesh &mesh, const std::size_t cell, const Point &unit) : nodes(&mesh.cells[cell])
{
  const CellShape::Basis basis = mesh.shape().basis(unit);
  weights.assign(basis.values.data(), basis.values.data() + nodes->size());
}

double Location::interpolate(const std::vector<double> &nodal_values) const
{
  double value = 0;
  for (std::size_t k = 0; k < weights.size(); ++k)
    value += weights[k] * nodal_values[(*nodes)[k]];
  return value;
}

struct Locator::Index : boost::geometry::index::rtree<CellBox, boost::geometry::index::linear<16>>
{
  using rtree::rtree;
};

Locator::Locator(const NodalMesh &mesh_) : mesh(mesh_), index(std::make_unique<Index>(cell_boxes(mesh_))) {}

Locator::~Locator() = default;

std::optional<Location> Locator::find(const Point &point, const double tolerance_in_cells) const
{
  std::vector<CellBox> candidates;
  index->query(boost::geometry::index::intersects(point), std::back_inserter(candidates));

  std::optional<Location> best;
  double least_outside = tolerance_in_cells;
  for (const auto &[box, cell] : candidates)
    if (const std::optional<Point> unit = unit_coordinates(mesh, cell, point))
    {
      const Point inside = mesh.shape().inside(*unit);
      if (distance(inside, *unit) <= least_outside)
      {
        least_outside = distance(inside, *unit);
        best.emplace(mesh, cell, inside);
      }
      if (least_outside == 0)
        break;
    }
  return best;
}

Location Locator::nearest(const Point &point) const
{
  if (std::optional<Location> location = find(point))
    return std::move(*location);
  const std::size_t cell = index->qbegin(boost::geometry::index::nearest(point, 1))->second;
  return {mesh, cell, mesh.shape().inside(unit_coordinates(mesh, cell, point).value_or(mesh.shape().centre))};
}
} // namespace dealpinn
