#include "fe_reference/problem/boundary_condition.h"

namespace dealpinn
{
namespace
{
/// Nothing is known of the field.
struct UnknownCondition
{
  static constexpr ConditionKind kind = ConditionKind::unknown;

  static std::vector<Parameter> parameters() { return {}; }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> & /*values*/) { return 0; }
};

DEALPINN_REGISTER_BOUNDARY_CONDITION(UnknownCondition, "unknown")
} // namespace
} // namespace dealpinn
