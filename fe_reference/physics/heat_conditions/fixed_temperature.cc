#include "fe_reference/physics/heat_condition.h"

namespace dealpinn
{
namespace
{
/// T = Temperature.
struct FixedTemperature
{
  static constexpr ConditionKind kind = ConditionKind::value;

  static std::vector<Parameter> parameters() { return {temperature_parameter}; }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> &values)
  {
    return values[0];
  }
};

DEALPINN_REGISTER_HEAT_CONDITION(FixedTemperature, "fixed temperature")
} // namespace
} // namespace dealpinn
