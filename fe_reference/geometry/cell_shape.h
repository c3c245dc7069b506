#pragma once

#include "fe_reference/base/point.h"

#include <vector>

namespace dealpinn
{
/// A quadratic cell in its unit coordinates: the interval, square or cube [0, 1]^dim, or the triangle or tetrahedron in
/// its corner. Vertices and faces are in deal.II's order.
class CellShape
{
public:
  static constexpr unsigned max_nodes = 27;

  struct Face
  {
    Point vector_area;                              ///< outward
    std::vector<std::pair<unsigned, double>> nodes; ///< each with its share in an integral
  };

  /// The shape functions at one place, and their derivatives by the unit coordinates.
  struct Basis
  {
    std::array<double, max_nodes> values;
    std::array<Point, max_nodes> slopes;
  };

  static const CellShape &of(unsigned dim, bool is_simplex);

  Basis basis(const Point &unit) const;

  /// The weight of each vertex in a cell with straight edges.
  std::vector<double> linear_weights(const Point &unit) const;

  /// The place itself if it is in the cell, and else one on the surface near it.
  Point inside(Point unit) const;

  /// Maps the unit square or cube onto the cell, so that uniform stays uniform.
  Point from_cube(Point uniform) const;

  unsigned dim;
  bool is_simplex;
  Point centre{};
  std::vector<Point> nodes;    ///< in a cube the first axis runs fastest; in a simplex the vertices come first
  std::vector<double> volumes; ///< each node's positive weight in an integral
  std::vector<unsigned> vertices;
  std::vector<Face> faces;

private:
  CellShape(unsigned dim, bool is_simplex);
  void make_cube();
  void make_simplex();
};
} // namespace dealpinn
