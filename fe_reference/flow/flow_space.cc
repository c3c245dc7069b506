#include "fe_reference/flow/flow_space.h"

namespace dealpinn
{
namespace
{
/// Gauss-Jordan on the conditions direction·u = 0. Each result is the axis that a condition gives, and its row.
std::vector<std::pair<unsigned, Point>> eliminate_constraints(const VelocityConstraint &constraint)
{
  std::vector<std::pair<unsigned, Point>> rows;
  for (auto [row, boundary] : constraint.directions)
  {
    for (const auto &[axis, earlier] : rows)
      row = add_scaled(row, -row.at(axis), earlier);
    const unsigned pivot =
        std::max_element(row.begin(), row.end(), [](const double a, const double b) { return a * a < b * b; }) -
        row.begin();
    row = add_scaled({}, 1 / row.at(pivot), row);
    for (auto &[axis, earlier] : rows)
      earlier = add_scaled(earlier, -earlier.at(pivot), row);
    rows.emplace_back(pivot, row);
  }
  return rows;
}

SpaceLayout
make_layout(const ThermalFlow &problem, const unsigned dim, const bool uses_multigrid, const unsigned degree)
{
  SpaceLayout layout{problem.get_fields(dim), {}, {}, {}, uses_multigrid, problem.with_inertia};
  if (problem.with_flow)
    layout.blocks = uses_multigrid ? std::vector{Block::pressure, Block::velocity} : std::vector{Block::flow};
  if (problem.with_heat)
    layout.blocks.push_back(Block::scalars);
  for (const Field &field : layout.fields)
  {
    layout.degrees.push_back(field == Field::p ? 1 : degree);
    layout.block_of.push_back(field == Field::T ? layout.blocks.size() - 1
                                                : (uses_multigrid && is_velocity(field) ? 1 : 0));
  }
  return layout;
}
} // namespace

template <int dim>
FlowSpace<dim>::FlowSpace(const ThermalFlow &problem_,
                          const NodalMesh &nodes_,
                          const CellMesh<dim> &mesh_,
                          const bool uses_multigrid_,
                          const unsigned degree_)
    : Space<dim>(nodes_, mesh_, make_layout(problem_, dim, uses_multigrid_, degree_)), problem(problem_),
      degree(degree_)
{
  for (unsigned i = 0; i < this->node_of.size(); ++i)
    if (this->fields[this->element.system_to_component_index(i).first] == Field::T)
      temperature_nodes.push_back(this->node_of[i]);
  for (const auto &[node, constraint] : find_velocity_constraints(problem, nodes))
    constrain_velocity(node, constraint);
  for (const auto &[node, constraint] : find_temperature_constraints(problem, nodes))
    this->fix_value(Field::T, node, constraint.value);
  this->close_constraints(problem.get_floating_fields());
  if (problem.with_heat && mesh.triangulation->has_hanging_nodes())
    find_hanging_vertices();
}

template <int dim>
void FlowSpace<dim>::find_hanging_vertices()
{
  dealii::DoFHandler<dim> linear_dofs(*mesh.triangulation);
  linear_dofs.distribute_dofs(*mesh.linear_element);
  const std::vector<unsigned> vertices = mesh.nodes_of(*mesh.linear_element);
  std::vector<unsigned> node_of_dof(linear_dofs.n_dofs());
  std::vector<Index> indices(vertices.size());
  for (const auto &cell : linear_dofs.active_cell_iterators())
    if (!cell->is_artificial())
    {
      cell->get_dof_indices(indices);
      for (std::size_t i = 0; i < indices.size(); ++i)
        node_of_dof[indices[i]] = nodes.cells[mesh.nodal_cells[cell->active_cell_index()]][vertices[i]];
    }
  dealii::AffineConstraints<double> linear_constraints(dealii::DoFTools::extract_locally_relevant_dofs(linear_dofs));
  dealii::DoFTools::make_hanging_node_constraints(linear_dofs, linear_constraints);
  linear_constraints.close();
  for (const auto &line : linear_constraints.get_lines())
    for (const auto &[dof, weight] : line.entries)
      hanging_vertices[node_of_dof[line.index]].emplace_back(node_of_dof[dof], weight);
}

template <int dim>
std::map<unsigned, double> FlowSpace<dim>::interpolate_hanging_vertices(const DistributedVector &state) const
{
  std::map<unsigned, double> values;
  if (!problem.with_heat || !mesh.triangulation->has_hanging_nodes())
    return values;
  const std::vector<double> temperature = gather_temperature(state);
  for (const auto &[vertex, weights] : hanging_vertices)
    for (const auto &[node, weight] : weights)
      values[vertex] += weight * temperature[node];
  return values;
}

template <int dim>
std::vector<unsigned> FlowSpace<dim>::get_temperature_nodes(const std::size_t cell) const
{
  std::vector<unsigned> cell_nodes = temperature_nodes;
  for (unsigned &node : cell_nodes)
    node = nodes.cells[cell][node];
  return cell_nodes;
}

template <int dim>
std::vector<typename FlowSpace<dim>::Index>
FlowSpace<dim>::get_temperature_dofs(const std::vector<unsigned> &cell_nodes) const
{
  std::vector<Index> indices(cell_nodes.size());
  std::transform(cell_nodes.begin(), cell_nodes.end(), indices.begin(),
                 [&all = node_dofs.at(Field::T)](const unsigned node) { return all[node]; });
  return indices;
}

template <int dim>
void FlowSpace<dim>::constrain_velocity(const unsigned node, const VelocityConstraint &constraint)
{
  const auto dof_of = [&](const unsigned axis) { return node_dofs[velocity_component(axis)][node]; };
  if (dof_of(0) == no_dof || this->hanging_nodes.is_constrained(dof_of(0)))
    return;
  for (const auto &[axis, row] : eliminate_constraints(constraint))
  {
    constraints.add_line(dof_of(axis));
    constraints.set_inhomogeneity(dof_of(axis), constraint.value.at(axis));
    for (unsigned other = 0; other < dim; ++other)
      if (other != axis && std::abs(row.at(other)) > 1e-12)
        constraints.add_entry(dof_of(axis), dof_of(other), -row.at(other));
  }
}

template class FlowSpace<1>;
template class FlowSpace<2>;
template class FlowSpace<3>;
} // namespace dealpinn
