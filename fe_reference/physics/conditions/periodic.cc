#include "fe_reference/problem/boundary_condition.h"

namespace dealpinn
{
namespace
{
/// The field continues on the opposite boundary.
struct Periodic
{
  static constexpr ConditionKind kind = ConditionKind::periodic;

  static std::vector<Parameter> parameters() { return {}; }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> & /*values*/) { return 0; }
};

DEALPINN_REGISTER_BOUNDARY_CONDITION(Periodic, "periodic")
} // namespace
} // namespace dealpinn
