#include "fe_reference/problem/boundary_condition.h"

namespace dealpinn
{
namespace
{
/// The flux is that of the equation itself, for a boundary through which a convective flux leaves.
struct Outflow
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters() { return {}; }

  static Expression get_data(const BoundaryState &state, const std::vector<Expression> & /*values*/)
  {
    return state.normal_flux;
  }
};

DEALPINN_REGISTER_BOUNDARY_CONDITION(Outflow, "outflow")
} // namespace
} // namespace dealpinn
