#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// η = η∞ + (η₀ - η∞) / (1 + (t γ)^(1 - n)).
struct Cross
{
  static std::vector<Parameter> parameters()
  {
    return {{"Zero shear viscosity", 1e5, positive, "η₀, in Pa s."},
            {"Infinite shear viscosity", 0, non_negative, "η∞, in Pa s.", Fit::held},
            {"Relaxation time", 1, positive, "t, in s."},
            {"Index", 0.3, between(0, 1), "n, the slope of log stress over log shear rate at high rates."}};
  }

  template <typename Number>
  static Number viscosity(const Number &shear_rate, const Values<Number> &values)
  {
    const auto &[plateau, floor, time, index] = values.template first<4>();
    return floor + (plateau - floor) / (1.0 + power<Number>(time * shear_rate, 1.0 - index));
  }
};

DEALPINN_REGISTER_VISCOSITY_MODEL(Cross, "cross")
} // namespace dealpinn
