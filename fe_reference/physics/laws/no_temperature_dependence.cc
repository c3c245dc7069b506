#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// A viscosity that does not depend on the temperature.
struct NoTemperatureDependence
{
  static std::vector<Parameter> parameters() { return {}; }

  template <typename Number>
  static Number factor(const Number & /*temperature*/, const Values<Number> & /*values*/)
  {
    return Number(1.0);
  }
};

DEALPINN_REGISTER_TEMPERATURE_MODEL(NoTemperatureDependence, "none")
} // namespace dealpinn
