#include "fe_reference/physics/heat_condition.h"

namespace dealpinn
{
namespace
{
/// Nothing is known of the temperature.
struct UnknownHeat
{
  static constexpr ConditionKind kind = ConditionKind::unknown;

  static std::vector<Parameter> parameters() { return {}; }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> & /*values*/) { return 0; }
};

DEALPINN_REGISTER_HEAT_CONDITION(UnknownHeat, "unknown")
} // namespace
} // namespace dealpinn
