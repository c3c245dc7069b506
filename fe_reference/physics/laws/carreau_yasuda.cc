#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// η = η∞ + (η₀ - η∞) (1 + (t γ)^a)^((n - 1) / a). With a = 2 it is Carreau's law.
struct CarreauYasuda
{
  static std::vector<Parameter> parameters()
  {
    return {{"Zero shear viscosity", 1e5, positive, "η₀, in Pa s."},
            {"Infinite shear viscosity", 0, non_negative, "η∞, in Pa s.", Fit::held},
            {"Relaxation time", 1, positive, "t, in s."},
            {"Index", 0.3, positive, "n, the slope of log stress over log shear rate at high rates."},
            {"Yasuda exponent", 2, positive, "a, the sharpness of the bend. 2 gives Carreau's law."}};
  }

  template <typename Number>
  static Number viscosity(const Number &shear_rate, const Values<Number> &values)
  {
    const auto &[plateau, floor, time, index, sharpness] = values.template first<5>();
    const Number bend = 1.0 + power<Number>(time * shear_rate, sharpness);
    return floor + (plateau - floor) * power<Number>(bend, (index - 1.0) / sharpness);
  }
};

DEALPINN_REGISTER_VISCOSITY_MODEL(CarreauYasuda, "carreau-yasuda")
} // namespace dealpinn
