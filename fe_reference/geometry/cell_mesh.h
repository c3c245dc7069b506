#pragma once

#include "fe_reference/geometry/mesh.h"

#include <deal.II/base/quadrature.h>
#include <deal.II/distributed/tria_base.h>
#include <deal.II/fe/fe.h>
#include <deal.II/fe/mapping.h>

namespace dealpinn
{
/// A deal.II mesh over all ranks, with the mapping, the elements and the quadrature for its cell type.
template <int dim>
class CellMesh
{
public:
  /// Also gives the same mesh as plain nodes. All ranks call this together.
  CellMesh(const Geometry &geometry,
           const Refinement &refinement,
           MPI_Comm mesh_communicator,
           NodalMesh &nodes,
           std::vector<CellKey> &keys);

  MPI_Comm communicator() const { return triangulation->get_communicator(); }

  /// The node of the CellShape at which each shape function of an element is 1.
  std::vector<unsigned> nodes_of(const dealii::FiniteElement<dim> &element) const;

  const CellShape &shape;
  std::unique_ptr<dealii::parallel::TriangulationBase<dim>> triangulation;
  std::unique_ptr<const dealii::Mapping<dim>> mapping;
  std::unique_ptr<const dealii::FiniteElement<dim>> linear_element;
  std::unique_ptr<const dealii::FiniteElement<dim>> quadratic_element;
  dealii::Quadrature<dim> quadrature;
  dealii::Quadrature<dim - 1> face_quadrature;
  dealii::Quadrature<dim> cell_nodes; ///< those of the CellShape

  /// By the active index of a cell that is not artificial: its index in the NodalMesh.
  std::vector<std::size_t> nodal_cells;

private:
  /// Whether each rank holds all cells, since p4est takes neither intervals nor simplices.
  bool is_shared() const { return dim == 1 || shape.is_simplex; }

  void refine(const std::set<CellKey> &chosen);
  std::map<CellKey, std::vector<double>> gather_cells() const;
};

template <int dim>
Point to_point(const dealii::Tensor<1, dim> &vector)
{
  Point point{};
  for (unsigned axis = 0; axis < dim; ++axis)
    point[axis] = vector[axis];
  return point;
}

template <int dim>
dealii::Point<dim> to_dealii(const Point &point)
{
  dealii::Point<dim> vector;
  for (unsigned axis = 0; axis < dim; ++axis)
    vector[axis] = point[axis];
  return vector;
}
} // namespace dealpinn
