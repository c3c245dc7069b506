#include "fe_reference/problem/boundary_condition.h"

namespace dealpinn
{
namespace
{
/// The outward normal flux equals Value, which may hold the fields.
struct NormalFlux
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters()
  {
    return {{"Value", 0, any_value, "For Type = flux: the outward normal flux, which may hold the fields."}};
  }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> &values)
  {
    return values[0];
  }
};

DEALPINN_REGISTER_BOUNDARY_CONDITION(NormalFlux, "flux")
} // namespace
} // namespace dealpinn
