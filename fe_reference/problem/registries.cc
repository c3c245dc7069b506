#include "fe_reference/problem/boundary_condition.h"
#include "fe_reference/problem/equation.h"

namespace dealpinn
{
Registry<BoundaryCondition> &boundary_conditions()
{
  static Registry<BoundaryCondition> registry;
  return registry;
}

Registry<std::function<std::shared_ptr<Equation>(EquationContext)>> &equations()
{
  static Registry<std::function<std::shared_ptr<Equation>(EquationContext)>> registry;
  return registry;
}
} // namespace dealpinn
