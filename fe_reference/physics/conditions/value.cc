#include "fe_reference/problem/boundary_condition.h"

namespace dealpinn
{
namespace
{
/// The field equals Value.
struct Dirichlet
{
  static constexpr ConditionKind kind = ConditionKind::value;

  static std::vector<Parameter> parameters()
  {
    return {{"Value", 0, any_value, "For Type = value: that of the field."}};
  }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> &values)
  {
    return values[0];
  }
};

DEALPINN_REGISTER_BOUNDARY_CONDITION(Dirichlet, "value")
} // namespace
} // namespace dealpinn
