#pragma once

#include "fe_reference/geometry/cell_mesh.h"
#include "fe_reference/solvers/distributed.h"
#include "fe_reference/solvers/reference.h"

#include <deal.II/dofs/dof_handler.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/lac/affine_constraints.h>

namespace dealpinn
{
/// The fields of a Space, and how the linear solver groups them.
struct SpaceLayout
{
  std::vector<Field> fields;
  std::vector<unsigned> degrees;                               ///< of each field: 1 or 2
  std::vector<Block> blocks;                                   ///< in the order of their unknowns
  std::vector<unsigned> block_of;                              ///< each field
  bool uses_multigrid = false;                                 ///< in place of factors
  bool has_inertia = false;                                    ///< which makes the velocity's block unsymmetric
  std::vector<std::pair<unsigned, unsigned>> periodic_nodes{}; ///< pairs at which all fields are equal
};

/// The discrete unknowns of continuous fields on one mesh. A derived class adds the boundary conditions.
template <int dim>
class Space : public SpaceLayout
{
public:
  using Index = dealii::types::global_dof_index;

  /// A zero vector of the locally owned unknowns.
  DistributedVector make_vector() const;

  /// A copy that can also be read on the ghost cells.
  DistributedVector with_ghosts(const DistributedVector &vector) const;

  /// With the values that the boundary conditions fix. A field that is missing is zero.
  DistributedVector state_from(const NodalFields &values) const;

  /// The values of the unknowns at their nodes, on every rank. A linear field is zero but at the vertices.
  NodalFields gather(const DistributedVector &vector) const;

  /// The same, with linear fields interpolated at the other nodes.
  NodalFields gather_fields(const DistributedVector &vector) const;

  /// The same for the last field alone.
  std::vector<double> gather_last_field(const DistributedVector &vector) const;

  /// The translations and the rotations, one after the other, each at the locally owned unknowns of the velocity's
  /// block.
  std::vector<double> rigid_motions() const;

  /// Some unknowns, counted within each block.
  std::vector<dealii::IndexSet> by_block(const dealii::IndexSet &indices) const;

  const NodalMesh &nodes;
  const CellMesh<dim> &mesh;
  const dealii::FESystem<dim> element;
  const std::vector<unsigned> node_of; ///< each unknown of a cell, in the CellShape
  std::vector<std::size_t> own_cells;  ///< of the NodalMesh
  dealii::DoFHandler<dim> dofs;
  dealii::IndexSet relevant;
  dealii::AffineConstraints<double> hanging_nodes;
  dealii::AffineConstraints<double> zero_constraints; ///< for Newton's updates

protected:
  static constexpr Index no_dof = dealii::numbers::invalid_dof_index;

  Space(const NodalMesh &nodes, const CellMesh<dim> &mesh, SpaceLayout layout);

  /// Adds a Dirichlet value to `constraints`, unless that unknown is constrained already.
  void fix_value(const Field &field, unsigned node, double value);

  /// Must follow the boundary conditions. The update of each of `floating_fields` is zero at the first node.
  void close_constraints(const std::vector<Field> &floating_fields);

  std::map<Field, std::vector<Index>> node_dofs; ///< no_dof where this rank knows of none
  dealii::AffineConstraints<double> constraints;

private:
  void sort_into_blocks();
  void share_periodic_dofs();
  void interpolate_linearly(std::vector<double> &values) const;

  /// Calls `action(field, node, block, position in the block's own part)` for each locally owned unknown of
  /// the components from `first_component` on.
  template <typename Action>
  void for_each_owned(const Action &action, std::size_t first_component = 0) const;

  std::vector<Index> block_starts; ///< and the end of the last
};
} // namespace dealpinn
