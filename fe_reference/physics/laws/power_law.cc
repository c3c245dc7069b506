#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// Ostwald and de Waele's law, η = K γ^(n - 1).
struct PowerLaw
{
  static std::vector<Parameter> parameters()
  {
    return {{"Consistency", 2e5, positive, "K, the viscosity at a shear rate of 1/s, in Pa s^n."},
            {"Index", 0.2, positive, "n, the slope of log stress over log shear rate. 1 is Newtonian."}};
  }

  template <typename Number>
  static Number viscosity(const Number &shear_rate, const Values<Number> &values)
  {
    const auto &[consistency, index] = values.template first<2>();
    return consistency * power<Number>(shear_rate, index - 1.0);
  }
};

DEALPINN_REGISTER_VISCOSITY_MODEL(PowerLaw, "power law")
} // namespace dealpinn
