#pragma once

#include "fe_reference/geometry/cell_shape.h"

#include <optional>
#include <string>

namespace dealpinn
{
/// Faces that meet at more than 35° form an edge. A curve that is drawn with eleven or more lines has none.
inline constexpr double min_smooth_cosine = 0.819;

/// A node on an edge of its boundary is there once for each side, each time with that side's normal.
struct BoundaryNode
{
  unsigned node;
  Point normal; ///< outward, of length 1
  double area;  ///< the node's weight in an integral over its boundary, in m² (m in 2D)
};

struct Boundary
{
  std::string name;
  std::vector<BoundaryNode> nodes;
};

/// A face of a cell on the boundary.
struct BoundaryFace
{
  std::size_t cell;
  unsigned face; ///< of the CellShape
  unsigned boundary;
};

/// A whole mesh of quadratic cells of one shape as plain data, the same on every rank and for any number of ranks.
struct NodalMesh
{
  unsigned dim = 2;
  std::vector<Point> points;
  std::vector<std::vector<unsigned>> cells; ///< the nodes of each cell, in the order of its shape
  std::vector<BoundaryFace> faces{};
  std::vector<Boundary> boundaries{};
  std::vector<double> volumes{}; ///< each node's weight in an integral, in m³ (m² in 2D)
  Point lower{};                 ///< the corners of the bounding box
  Point upper{};

  const CellShape &shape() const { return CellShape::of(dim, dim > 1 && cells.front().size() % 9 != 0); }
};

/// The local geometry of a cell at one place.
struct CellFrame
{
  Point position;
  std::array<Point, 3> unit_gradients; ///< of each unit coordinate, in 1/m
  double determinant;                  ///< volume for each unit volume

  /// A vector of derivatives by the unit coordinates, as one by the position.
  Point gradient(const Point &slopes) const;
};

CellFrame cell_frame(const NodalMesh &mesh, std::size_t cell, const Point &unit);

/// Newton's method on the cell's mapping. It gives up once the point is clearly in another cell.
std::optional<Point> unit_coordinates(const NodalMesh &mesh, std::size_t cell, const Point &point);

/// Fills in the volumes, the boundaries' nodes and the bounding box of a mesh that has its points, cells, faces and
/// the names of its boundaries.
void measure(NodalMesh &mesh);

/// The mean over the domain of a field that is given at the nodes.
double get_volume_mean(const NodalMesh &mesh, const std::vector<double> &values);

/// The gradient of a field at each node of a cell, as that cell has it.
std::vector<Point> cell_gradients(const NodalMesh &mesh, std::size_t cell, const std::vector<double> &values);

/// The gradient at each node: the mean over the cells around it.
std::vector<Point> nodal_gradients(const NodalMesh &mesh, const std::vector<double> &values);

/// The connected pieces of the boundaries for which `is_enabled` holds. Each is a sorted list of nodes.
std::vector<std::vector<unsigned>> connected_pieces(const NodalMesh &mesh,
                                                    const std::function<bool(unsigned)> &is_enabled);
} // namespace dealpinn
