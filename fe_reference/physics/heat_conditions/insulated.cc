#include "fe_reference/physics/heat_condition.h"

namespace dealpinn
{
namespace
{
/// ∂T/∂n = 0.
struct Insulated
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters() { return {}; }

  static Expression get_data(const BoundaryState & /*state*/, const std::vector<Expression> & /*values*/) { return 0; }
};

DEALPINN_REGISTER_HEAT_CONDITION(Insulated, "insulated")
} // namespace
} // namespace dealpinn
