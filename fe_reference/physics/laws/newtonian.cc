#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
struct Newtonian
{
  static std::vector<Parameter> parameters() { return {{"Viscosity", 1e3, positive, "In Pa s."}}; }

  template <typename Number>
  static Number viscosity(const Number & /*shear_rate*/, const Values<Number> &values)
  {
    return values[0];
  }
};

DEALPINN_REGISTER_VISCOSITY_MODEL(Newtonian, "newtonian")
} // namespace dealpinn
