#pragma once

#include "fe_reference/base/statistics.h"
#include "fe_reference/problem/generic_problem.h"
#include "fe_reference/solvers/space.h"

namespace dealpinn
{
/// The unknowns of a GenericProblem, with its Dirichlet and periodic conditions.
template <int dim>
class GenericSpace : public Space<dim>
{
public:
  GenericSpace(const GenericProblem &problem,
               const NodalMesh &nodes_,
               const CellMesh<dim> &mesh_,
               const bool uses_multigrid_,
               const unsigned max_degree)
      : Space<dim>(nodes_, mesh_, make_layout(problem, nodes_, uses_multigrid_, max_degree))
  {
    for (const BalanceLaw &law : problem.laws)
    {
      std::map<unsigned, std::vector<double>> stated_values; // a node on several boundaries gets their mean
      for (std::size_t b = 0; b < law.conditions.size(); ++b)
        if (law.conditions[b].kind == ConditionKind::value)
        {
          const std::vector<double> values = problem.evaluate_on(law.conditions[b].data, nodes_, b);
          for (std::size_t i = 0; i < values.size(); ++i)
            stated_values[nodes_.boundaries[b].nodes[i].node].push_back(values[i]);
        }
      for (const auto &[node, values] : stated_values)
        this->fix_value(law.field, node, mean(values));
    }
    this->close_constraints(problem.get_floating_fields());
  }

private:
  static SpaceLayout make_layout(const GenericProblem &problem,
                                 const NodalMesh &nodal_mesh,
                                 const bool is_multigrid,
                                 const unsigned max_degree)
  {
    SpaceLayout layout{
        problem.get_fields(dim), {}, {Block::scalars}, std::vector<unsigned>(problem.laws.size()), is_multigrid};
    for (const BalanceLaw &law : problem.laws)
      layout.degrees.push_back(std::min(law.degree, max_degree));
    for (const PeriodicPair &pair : problem.find_periodic_pairs(nodal_mesh))
      layout.periodic_nodes.insert(layout.periodic_nodes.end(), pair.nodes.begin(), pair.nodes.end());
    return layout;
  }
};
} // namespace dealpinn
