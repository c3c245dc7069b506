#include "fe_reference/physics/heat_condition.h"

namespace dealpinn
{
namespace
{
/// λ ∂T/∂n = ρ c min(u·n, 0) (T - Temperature): what flows in has that temperature, and what flows out keeps its own.
struct InflowTemperature
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters() { return {temperature_parameter}; }

  static Expression get_data(const BoundaryState &state, const std::vector<Expression> &values)
  {
    return -call_function("min", {0, state.advection}) * (state.value - values[0]);
  }
};

DEALPINN_REGISTER_HEAT_CONDITION(InflowTemperature, "inflow temperature")
} // namespace
} // namespace dealpinn
