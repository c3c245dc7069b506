#include "fe_reference/geometry/cell_shape.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
constexpr std::array simpson_weights{1.0 / 6, 4.0 / 6, 1.0 / 6};

/// The vertices at the ends of a simplex's edges. A triangle has the first three.
constexpr std::array<std::array<unsigned, 2>, 6> simplex_edges{{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};

/// The exact rule for a triangle has no weight on its vertices. This one keeps their normals defined.
constexpr double triangle_vertex_share = 1e-9;

/// The position, 0 to 2 on each axis, of a cube's k-th node.
std::array<unsigned, 3> digits(const unsigned k)
{
  return {k % 3, k / 3 % 3, k / 9};
}

Point along(const unsigned axis, const double length)
{
  Point vector{};
  vector.at(axis) = length;
  return vector;
}

std::array<double, 4> barycentric(const unsigned dim, const Point &unit)
{
  return {1 - unit[0] - unit[1] - (dim == 3 ? unit[2] : 0), unit[0], unit[1], unit[2]};
}
} // namespace

const CellShape &CellShape::of(const unsigned dim, const bool is_simplex)
{
  static const std::array shapes{CellShape(1, false), CellShape(2, false), CellShape(2, true), CellShape(3, false),
                                 CellShape(3, true)};
  return shapes.at(dim == 1 ? 0 : 2 * dim - (is_simplex ? 2 : 3));
}

CellShape::CellShape(const unsigned dim_, const bool is_simplex_) : dim(dim_), is_simplex(is_simplex_)
{
  std::fill_n(centre.begin(), dim, is_simplex ? 1.0 / (dim + 1) : 0.5);
  if (is_simplex)
    make_simplex();
  else
    make_cube();
}

void CellShape::make_cube()
{
  for (unsigned face = 0; face < 2 * dim; ++face)
    faces.push_back({along(face / 2, face % 2 == 0 ? -1 : 1), {}});
  for (unsigned k = 0; k < std::array{3U, 9U, 27U}.at(dim - 1); ++k)
  {
    const std::array<unsigned, 3> position = digits(k);
    nodes.push_back({position[0] / 2.0, position[1] / 2.0, position[2] / 2.0});
    volumes.push_back(simpson_weights.at(position[0]) * (dim > 1 ? simpson_weights.at(position[1]) : 1) *
                      (dim == 3 ? simpson_weights.at(position[2]) : 1));
    if (std::count(position.begin(), position.end(), 1) == 0)
      vertices.push_back(k);
    for (unsigned face = 0; face < faces.size(); ++face)
      if (position.at(face / 2) == 2 * (face % 2))
        faces[face].nodes.emplace_back(k, volumes[k] / simpson_weights[0]);
  }
}

void CellShape::make_simplex()
{
  // The volumes are those of the linear cells that one refinement makes.
  for (unsigned vertex = 0; vertex <= dim; ++vertex)
  {
    vertices.push_back(vertex);
    nodes.push_back(vertex == 0 ? Point{} : along(vertex - 1, 1));
    volumes.push_back(dim == 2 ? 1.0 / 24 : 1.0 / 192);
  }
  for (unsigned edge = 0; edge < 3 * (dim - 1); ++edge)
  {
    nodes.push_back(
        add_scaled(add_scaled({}, 0.5, nodes[simplex_edges.at(edge)[0]]), 0.5, nodes[simplex_edges.at(edge)[1]]));
    volumes.push_back(dim == 2 ? 1.0 / 8 : 7.0 / 288);
  }

  const std::vector<unsigned> opposite_vertices = dim == 2 ? std::vector{2U, 0U, 1U} : std::vector{3U, 2U, 1U, 0U};
  const double area = 1.0 / (dim - 1);
  const std::array shares = dim == 2 ? std::array{simpson_weights[0], simpson_weights[1]}
                                     : std::array{triangle_vertex_share, 1.0 / 3 - triangle_vertex_share};
  for (const unsigned opposite : opposite_vertices)
  {
    Face &face = faces.emplace_back(
        Face{opposite == 0 ? add_scaled({}, area * (dim + 1), centre) : along(opposite - 1, -area), {}});
    for (unsigned k = 0; k < nodes.size(); ++k)
      if (barycentric(dim, nodes[k]).at(opposite) == 0)
        face.nodes.emplace_back(k, shares.at(k > dim ? 1 : 0));
  }
}

CellShape::Basis CellShape::basis(const Point &unit) const
{
  Basis result; // NOLINT(cppcoreguidelines-pro-type-member-init): the entries of all nodes are set below
  if (is_simplex)
  {
    const std::array<double, 4> share = barycentric(dim, unit);
    const std::array<Point, 4> slope{{{-1, -1, dim == 3 ? -1.0 : 0.0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (unsigned k = 0; k <= dim; ++k)
    {
      result.values[k] = share[k] * (2 * share[k] - 1);
      result.slopes[k] = add_scaled({}, 4 * share[k] - 1, slope[k]);
    }
    for (unsigned k = dim + 1; k < nodes.size(); ++k)
    {
      const auto [a, b] = simplex_edges[k - dim - 1];
      result.values[k] = 4 * share[a] * share[b];
      result.slopes[k] = add_scaled(add_scaled({}, 4 * share[a], slope[b]), 4 * share[b], slope[a]);
    }
    return result;
  }

  // Lagrange's polynomials on each axis. An axis that the cell lacks has the constant 1.
  std::array<Point, 3> value{{{1}, {1}, {1}}};
  std::array<Point, 3> slope{};
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    const double t = unit[axis];
    value[axis] = {(1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1)};
    slope[axis] = {4 * t - 3, 4 - 8 * t, 4 * t - 1};
  }
  for (unsigned k = 0; k < nodes.size(); ++k)
  {
    const auto [a, b, c] = digits(k);
    result.values[k] = value[0][a] * value[1][b] * value[2][c];
    result.slopes[k] = {slope[0][a] * value[1][b] * value[2][c], value[0][a] * slope[1][b] * value[2][c],
                        value[0][a] * value[1][b] * slope[2][c]};
  }
  return result;
}

std::vector<double> CellShape::linear_weights(const Point &unit) const
{
  std::vector<double> weights(vertices.size(), 1);
  for (unsigned vertex = 0; vertex < weights.size(); ++vertex)
    if (is_simplex)
      weights[vertex] = barycentric(dim, unit).at(vertex);
    else
      for (unsigned axis = 0; axis < dim; ++axis)
        weights[vertex] *= (vertex >> axis) % 2 == 1 ? unit[axis] : 1 - unit[axis];
  return weights;
}

Point CellShape::inside(Point unit) const
{
  for (double &coordinate : unit)
    coordinate = std::clamp(coordinate, 0.0, 1.0);
  const double sum = unit[0] + unit[1] + unit[2];
  return is_simplex && sum > 1 ? add_scaled({}, 1 / sum, unit) : unit;
}

Point CellShape::from_cube(Point uniform) const
{
  if (!is_simplex)
    return uniform;
  // The gaps between sorted uniform numbers are uniform in the simplex.
  uniform[2] = dim == 3 ? uniform[2] : 1;
  std::sort(uniform.begin(), uniform.end());
  return {uniform[0], uniform[1] - uniform[0], dim == 3 ? uniform[2] - uniform[1] : 0};
}
} // namespace dealpinn
