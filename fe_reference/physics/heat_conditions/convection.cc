#include "fe_reference/physics/heat_condition.h"

namespace dealpinn
{
namespace
{
/// -λ ∂T/∂n = h (T - Temperature).
struct Convection
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters()
  {
    return {temperature_parameter, {"Heat transfer coefficient", 0, non_negative, "For Heat = convection, in W/m²/K."}};
  }

  static Expression get_data(const BoundaryState &state, const std::vector<Expression> &values)
  {
    return values[1] * (state.value - values[0]);
  }
};

DEALPINN_REGISTER_HEAT_CONDITION(Convection, "convection")
} // namespace
} // namespace dealpinn
