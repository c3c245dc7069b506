#include "fe_reference/solvers/space.h"

#include <deal.II/dofs/dof_renumbering.h>

namespace dealpinn
{
namespace
{
/// Consecutive fields of one degree share a base element, whose shape functions are then evaluated once.
template <int dim>
dealii::FESystem<dim> make_element(const CellMesh<dim> &mesh, const std::vector<unsigned> &degrees)
{
  std::vector<const dealii::FiniteElement<dim> *> bases;
  std::vector<unsigned> multiplicities;
  for (const unsigned degree : degrees)
    if (const auto *base = (degree == 1 ? mesh.linear_element : mesh.quadratic_element).get();
        !bases.empty() && bases.back() == base)
      ++multiplicities.back();
    else
    {
      bases.push_back(base);
      multiplicities.push_back(1);
    }
  return {bases, multiplicities};
}
} // namespace

template <int dim>
Space<dim>::Space(const NodalMesh &nodes_, const CellMesh<dim> &mesh_, SpaceLayout layout)
    : SpaceLayout(std::move(layout)), nodes(nodes_), mesh(mesh_), element(make_element(mesh, degrees)),
      node_of(mesh.nodes_of(element)), dofs(*mesh.triangulation)
{
  dofs.distribute_dofs(element);
  sort_into_blocks();
  relevant = dealii::DoFTools::extract_locally_relevant_dofs(dofs);
  for (const Field &field : fields)
    node_dofs[field].assign(nodes.points.size(), no_dof);
  std::vector<Index> indices(element.n_dofs_per_cell());
  for (const auto &cell : dofs.active_cell_iterators())
    if (!cell->is_artificial())
    {
      cell->get_dof_indices(indices);
      const std::vector<unsigned> &its_nodes = nodes.cells[mesh.nodal_cells[cell->active_cell_index()]];
      for (unsigned i = 0; i < indices.size(); ++i)
        node_dofs[fields[element.system_to_component_index(i).first]][its_nodes[node_of[i]]] = indices[i];
      if (cell->is_locally_owned())
        own_cells.push_back(mesh.nodal_cells[cell->active_cell_index()]);
    }
  share_periodic_dofs();

  hanging_nodes.reinit(relevant);
  if (mesh.triangulation->has_hanging_nodes())
    dealii::DoFTools::make_hanging_node_constraints(dofs, hanging_nodes);
  constraints.copy_from(hanging_nodes);
  hanging_nodes.close();
}

/// The partner of a periodic node may be on no ghost cell, so all ranks get the unknowns of all such nodes.
template <int dim>
void Space<dim>::share_periodic_dofs()
{
  std::vector<Index> indices;
  for (const auto &[lower, upper] : periodic_nodes)
    for (const auto &[field, its_dofs] : node_dofs)
      indices.insert(indices.end(), {its_dofs[lower], its_dofs[upper]});
  if (indices.empty())
    return;
  dealii::Utilities::MPI::min(indices, mesh.communicator(), indices);
  auto next = indices.begin();
  for (const auto &[lower, upper] : periodic_nodes)
    for (auto &[field, its_dofs] : node_dofs)
      for (const unsigned node : {lower, upper})
        if (its_dofs[node] = *next++; its_dofs[node] != no_dof)
          relevant.add_index(its_dofs[node]);
  relevant.compress();
}

template <int dim>
void Space<dim>::sort_into_blocks()
{
  block_starts = {0, dofs.n_dofs()};
  if (blocks.size() == 1)
    return;
  dealii::DoFRenumbering::component_wise(dofs, block_of);
  const std::vector<Index> counts = dealii::DoFTools::count_dofs_per_fe_component(dofs, false, block_of);
  block_starts.resize(blocks.size() + 1);
  std::partial_sum(counts.data(), counts.data() + blocks.size(), block_starts.begin() + 1);
}

template <int dim>
std::vector<dealii::IndexSet> Space<dim>::by_block(const dealii::IndexSet &indices) const
{
  std::vector<dealii::IndexSet> parts;
  for (std::size_t b = 0; b < blocks.size(); ++b)
    parts.push_back(indices.get_view(block_starts[b], block_starts[b + 1]));
  return parts;
}

template <int dim>
void Space<dim>::fix_value(const Field &field, const unsigned node, const double value)
{
  if (const Index dof = node_dofs.at(field)[node]; dof != no_dof && !constraints.is_constrained(dof))
  {
    constraints.add_line(dof);
    constraints.set_inhomogeneity(dof, value);
  }
}

template <int dim>
void Space<dim>::close_constraints(const std::vector<Field> &floating_fields)
{
  for (const auto &[lower, upper] : periodic_nodes)
    for (const auto &[field, its_dofs] : node_dofs)
      for (const auto &[dependent, source] :
           {std::pair(its_dofs[upper], its_dofs[lower]), std::pair(its_dofs[lower], its_dofs[upper])})
        if (dependent != no_dof && !constraints.is_constrained(dependent))
        {
          constraints.add_line(dependent);
          constraints.add_entry(dependent, source, 1);
          break;
        }
  zero_constraints.copy_from(constraints);
  for (const auto &line : constraints.get_lines())
    zero_constraints.set_inhomogeneity(line.index, 0);
  // The first node is a vertex of the coarse mesh, so it never hangs.
  for (const Field &field : floating_fields)
    if (node_dofs.at(field)[0] != no_dof)
      zero_constraints.add_line(node_dofs.at(field)[0]);
  constraints.close();
  zero_constraints.close();
}

template <int dim>
DistributedVector Space<dim>::make_vector() const
{
  return DistributedVector(by_block(dofs.locally_owned_dofs()), mesh.communicator());
}

template <int dim>
DistributedVector Space<dim>::with_ghosts(const DistributedVector &vector) const
{
  DistributedVector ghosted(by_block(dofs.locally_owned_dofs()), by_block(relevant), mesh.communicator());
  ghosted = vector;
  return ghosted;
}

template <int dim>
template <typename Action>
void Space<dim>::for_each_owned(const Action &action, const std::size_t first_component) const
{
  const std::vector<dealii::IndexSet> owned = by_block(dofs.locally_owned_dofs());
  for (std::size_t component = first_component; component < fields.size(); ++component)
  {
    const unsigned b = block_of[component];
    const std::vector<Index> &indices = node_dofs.at(fields[component]);
    for (std::size_t node = 0; node < indices.size(); ++node)
      if (indices[node] != no_dof && owned[b].is_element(indices[node] - block_starts[b]))
        action(fields[component], node, b, owned[b].index_within_set(indices[node] - block_starts[b]));
  }
}

template <int dim>
DistributedVector Space<dim>::state_from(const NodalFields &values) const
{
  DistributedVector state = make_vector();
  for_each_owned([&](const Field &field, const std::size_t node, const unsigned block, const std::size_t position)
                 { state.block(block).begin()[position] = values.count(field) != 0 ? values.at(field)[node] : 0; });
  constraints.distribute(state);
  return state;
}

template <int dim>
NodalFields Space<dim>::gather(const DistributedVector &vector) const
{
  NodalFields values;
  for (const Field &field : fields)
    values[field].resize(nodes.points.size());
  for_each_owned([&](const Field &field, const std::size_t node, const unsigned block, const std::size_t position)
                 { values[field][node] = vector.block(block).begin()[position]; });
  for (auto &[field, parts] : values)
    dealii::Utilities::MPI::sum(parts, mesh.communicator(), parts);
  return values;
}

template <int dim>
void Space<dim>::interpolate_linearly(std::vector<double> &values) const
{
  const CellShape &shape = mesh.shape;
  for (std::size_t k = 0; k < shape.nodes.size(); ++k)
  {
    const std::vector<double> weights = shape.linear_weights(shape.nodes[k]);
    for (const std::vector<unsigned> &cell : nodes.cells)
      values[cell[k]] =
          std::inner_product(weights.begin(), weights.end(), shape.vertices.begin(), 0.0, std::plus<>(),
                             [&](const double weight, const unsigned vertex) { return weight * values[cell[vertex]]; });
  }
}

template <int dim>
NodalFields Space<dim>::gather_fields(const DistributedVector &vector) const
{
  NodalFields result = gather(vector);
  for (std::size_t component = 0; component < fields.size(); ++component)
    if (degrees[component] == 1)
      interpolate_linearly(result.at(fields[component]));
  return result;
}

template <int dim>
std::vector<double> Space<dim>::gather_last_field(const DistributedVector &vector) const
{
  std::vector<double> values(nodes.points.size());
  for_each_owned([&](const Field & /*field*/, const std::size_t node, const unsigned block, const std::size_t position)
                 { values[node] = vector.block(block).begin()[position]; },
                 fields.size() - 1);
  dealii::Utilities::MPI::sum(values, mesh.communicator(), values);
  if (degrees.back() == 1)
    interpolate_linearly(values);
  return values;
}

template <int dim>
std::vector<double> Space<dim>::rigid_motions() const
{
  const std::size_t n_owned = by_block(dofs.locally_owned_dofs())[block_of[0]].n_elements();
  constexpr unsigned n_rotations = dim == 2 ? 1 : 3;
  std::vector<double> motions((dim + n_rotations) * n_owned + 1); // ML takes no null pointer from a rank with none
  for_each_owned(
      [&](const Field &field, const std::size_t node, unsigned /*block*/, const std::size_t position)
      {
        if (!is_velocity(field))
          return;
        const auto axis = static_cast<unsigned>(field.index);
        motions[axis * n_owned + position] = 1;
        for (unsigned k = 0; k < n_rotations; ++k)
        {
          Point spin{};
          spin.at(2 - k) = 1 / distance(nodes.lower, nodes.upper);
          motions[(dim + k) * n_owned + position] =
              cross(spin, add_scaled(nodes.points[node], -1, nodes.lower)).at(axis);
        }
      });
  return motions;
}

template class Space<1>;
template class Space<2>;
template class Space<3>;
} // namespace dealpinn
