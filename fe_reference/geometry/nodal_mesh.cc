#include "fe_reference/geometry/nodal_mesh.h"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace dealpinn
{
namespace
{
void measure_boundaries(NodalMesh &mesh)
{
  // Nanson's formula gives n dA from that of the unit cell.
  const CellShape &shape = mesh.shape();
  std::vector<std::map<unsigned, std::vector<Point>>> vector_areas(mesh.boundaries.size());
  for (const auto &[cell, face, boundary] : mesh.faces)
    for (const auto &[k, share] : shape.faces[face].nodes)
    {
      const CellFrame frame = cell_frame(mesh, cell, shape.nodes[k]);
      const Point area = add_scaled({}, share * frame.determinant, frame.gradient(shape.faces[face].vector_area));
      std::vector<Point> &sides = vector_areas[boundary][mesh.cells[cell][k]];
      const auto side = std::find_if(sides.begin(), sides.end(),
                                     [&](const Point &other)
                                     { return dot(normalised(other), normalised(area)) > min_smooth_cosine; });
      if (side == sides.end())
        sides.push_back(area);
      else
        *side = add_scaled(*side, 1, area);
    }
  for (std::size_t boundary = 0; boundary < mesh.boundaries.size(); ++boundary)
    for (const auto &[node, sides] : vector_areas[boundary])
      for (const Point &area : sides)
        mesh.boundaries[boundary].nodes.push_back({node, normalised(area), norm(area)});
}
} // namespace

Point CellFrame::gradient(const Point &slopes) const
{
  Point sum{};
  for (unsigned axis = 0; axis < 3; ++axis)
    sum = add_scaled(sum, slopes[axis], unit_gradients[axis]);
  return sum;
}

CellFrame cell_frame(const NodalMesh &mesh, const std::size_t cell, const Point &unit)
{
  const CellShape::Basis basis = mesh.shape().basis(unit);
  CellFrame frame{};
  std::array<Point, 3> tangents{{{}, {0, mesh.dim < 2 ? 1.0 : 0.0, 0}, {0, 0, mesh.dim < 3 ? 1.0 : 0.0}}};
  for (unsigned k = 0; k < mesh.cells[cell].size(); ++k)
  {
    const Point &node = mesh.points[mesh.cells[cell][k]];
    frame.position = add_scaled(frame.position, basis.values[k], node);
    for (unsigned axis = 0; axis < mesh.dim; ++axis)
      tangents[axis] = add_scaled(tangents[axis], basis.slopes[k][axis], node);
  }
  frame.determinant = dot(tangents[0], cross(tangents[1], tangents[2]));
  for (unsigned axis = 0; axis < 3; ++axis)
    frame.unit_gradients[axis] =
        add_scaled({}, 1 / frame.determinant, cross(tangents[(axis + 1) % 3], tangents[(axis + 2) % 3]));
  return frame;
}

std::optional<Point> unit_coordinates(const NodalMesh &mesh, const std::size_t cell, const Point &point)
{
  const Point &centre = mesh.shape().centre;
  Point unit = centre;
  for (unsigned iteration = 0; iteration < 20 && distance(unit, centre) < 2; ++iteration)
  {
    const CellFrame frame = cell_frame(mesh, cell, unit);
    const Point miss = add_scaled(point, -1, frame.position);
    const Point before = unit;
    for (unsigned axis = 0; axis < mesh.dim; ++axis)
      unit[axis] += dot(frame.unit_gradients[axis], miss);
    if (distance(unit, before) < 1e-7)
      return unit;
  }
  return std::nullopt;
}

void measure(NodalMesh &mesh)
{
  mesh.lower = mesh.upper = mesh.points.front();
  for (const Point &point : mesh.points)
    for (unsigned axis = 0; axis < mesh.dim; ++axis)
    {
      mesh.lower[axis] = std::min(mesh.lower[axis], point[axis]);
      mesh.upper[axis] = std::max(mesh.upper[axis], point[axis]);
    }

  const CellShape &shape = mesh.shape();
  mesh.volumes.assign(mesh.points.size(), 0);
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
    for (unsigned k = 0; k < shape.nodes.size(); ++k)
      mesh.volumes[mesh.cells[cell][k]] += shape.volumes[k] * cell_frame(mesh, cell, shape.nodes[k]).determinant;
  measure_boundaries(mesh);
}

double get_volume_mean(const NodalMesh &mesh, const std::vector<double> &values)
{
  return std::inner_product(mesh.volumes.begin(), mesh.volumes.end(), values.begin(), 0.0) /
         std::accumulate(mesh.volumes.begin(), mesh.volumes.end(), 0.0);
}

std::vector<Point> cell_gradients(const NodalMesh &mesh, const std::size_t cell, const std::vector<double> &values)
{
  std::vector<Point> gradients;
  for (const Point &unit : mesh.shape().nodes)
  {
    const CellShape::Basis basis = mesh.shape().basis(unit);
    Point slopes{};
    for (unsigned k = 0; k < mesh.cells[cell].size(); ++k)
      slopes = add_scaled(slopes, values[mesh.cells[cell][k]], basis.slopes[k]);
    gradients.push_back(cell_frame(mesh, cell, unit).gradient(slopes));
  }
  return gradients;
}

std::vector<Point> nodal_gradients(const NodalMesh &mesh, const std::vector<double> &values)
{
  std::vector<Point> means(mesh.points.size());
  std::vector<unsigned> counts(mesh.points.size());
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
  {
    const std::vector<Point> gradients = cell_gradients(mesh, cell, values);
    for (std::size_t k = 0; k < gradients.size(); ++k)
    {
      const unsigned node = mesh.cells[cell][k];
      means[node] = add_scaled(means[node], 1.0 / ++counts[node], add_scaled(gradients[k], -1, means[node]));
    }
  }
  return means;
}

std::vector<std::vector<unsigned>> connected_pieces(const NodalMesh &mesh,
                                                    const std::function<bool(unsigned)> &is_enabled)
{
  boost::disjoint_sets_with_storage<> sets(mesh.points.size());
  std::set<unsigned> nodes;
  for (const auto &[cell, face, boundary] : mesh.faces)
    for (const auto &[k, share] : mesh.shape().faces[face].nodes)
      if (is_enabled(boundary))
      {
        nodes.insert(mesh.cells[cell][k]);
        sets.union_set(mesh.cells[cell][k], mesh.cells[cell][mesh.shape().faces[face].nodes.front().first]);
      }
  std::map<std::size_t, std::size_t> piece_of_root;
  std::vector<std::vector<unsigned>> pieces;
  for (const unsigned node : nodes)
  {
    const std::size_t piece = piece_of_root.emplace(sets.find_set(node), pieces.size()).first->second;
    pieces.resize(piece_of_root.size());
    pieces[piece].push_back(node);
  }
  return pieces;
}
} // namespace dealpinn
