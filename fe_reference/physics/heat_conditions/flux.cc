#include "fe_reference/physics/heat_condition.h"

namespace dealpinn
{
namespace
{
/// λ ∂T/∂n = Heat flux.
struct GivenHeatFlux
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters()
  {
    return {{heat_flux_entry, 0, any_value, "For Heat = flux: inward, in W/m²."}};
  }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> &values)
  {
    return -values[0];
  }
};

DEALPINN_REGISTER_HEAT_CONDITION(GivenHeatFlux, "flux")
} // namespace
} // namespace dealpinn
