#pragma once

#include "fe_reference/flow/boundary_values.h"
#include "fe_reference/solvers/space.h"

namespace dealpinn
{
/// The unknowns of a ThermalFlow: a linear pressure, and a velocity and a temperature of the given degree, as far as
/// the problem has them. Degree 2 is the element of Taylor and Hood.
template <int dim>
class FlowSpace : public Space<dim>
{
public:
  using Index = dealii::types::global_dof_index;

  FlowSpace(const ThermalFlow &problem,
            const NodalMesh &nodes,
            const CellMesh<dim> &mesh,
            bool uses_multigrid,
            unsigned degree);

  std::vector<double> gather_temperature(const DistributedVector &vector) const
  {
    return this->gather_last_field(vector);
  }

  /// The nodes of a cell's temperature unknowns, in the order of the element.
  std::vector<unsigned> get_temperature_nodes(std::size_t cell) const;
  std::vector<Index> get_temperature_dofs(const std::vector<unsigned> &cell_nodes) const;

  /// The continuous linear interpolant of the temperature in `state`, at the hanging vertices of this rank's cells.
  std::map<unsigned, double> interpolate_hanging_vertices(const DistributedVector &state) const;

  using Space<dim>::mesh;
  using Space<dim>::nodes;
  const ThermalFlow &problem;
  const unsigned degree;

private:
  using Space<dim>::constraints;
  using Space<dim>::no_dof;
  using Space<dim>::node_dofs;

  void find_hanging_vertices();
  void constrain_velocity(unsigned node, const VelocityConstraint &constraint);

  std::vector<unsigned> temperature_nodes; ///< in the CellShape

  /// For the node of each hanging vertex: the nodes and weights that give a continuous linear field there.
  std::map<unsigned, std::vector<std::pair<unsigned, double>>> hanging_vertices;
};
} // namespace dealpinn
