#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// η = τ (1 - exp(-m γ)) / γ + K γ^(n - 1), with Papanastasiou's regularisation of the yield stress.
struct HerschelBulkley
{
  static std::vector<Parameter> parameters()
  {
    return {{"Yield stress", 1e4, non_negative, "τ, in Pa."},
            {"Consistency", 1e5, positive, "K, in Pa s^n."},
            {"Index", 0.3, positive, "n. 1 gives Bingham's law."},
            {"Regularisation time", 100, positive,
             "m, in s. The yield stress builds up over shear rates of about 1 / m.", Fit::held}};
  }

  template <typename Number>
  static Number viscosity(const Number &shear_rate, const Values<Number> &values)
  {
    const auto &[yield_stress, consistency, index, time] = values.template first<4>();
    const Number decay = -time * shear_rate;
    return yield_stress * (1.0 - exp(decay)) / shear_rate + consistency * power<Number>(shear_rate, index - 1.0);
  }
};

DEALPINN_REGISTER_VISCOSITY_MODEL(HerschelBulkley, "herschel-bulkley")
} // namespace dealpinn
