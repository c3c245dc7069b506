#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// The law of Williams, Landel and Ferry: log₁₀ a = -C₁ (T - T₀) / (C₂ + T - T₀).
struct Wlf
{
  static std::vector<Parameter> parameters()
  {
    return {{"C1", 8.86, non_negative, "For the decimal logarithm."},
            {"C2", 101.6, positive, "In K."},
            {"Reference temperature", 393.15, absolute_temperature, "T₀, where the factor is 1, in K.", Fit::held}};
  }

  template <typename Number>
  static Number factor(const Number &temperature, const Values<Number> &values)
  {
    // The law has a pole at C₂ below T₀. It stops short of that, where the material is long a glass.
    const auto &[c1, c2, reference] = values.template first<3>();
    const Number excess = temperature - reference > -0.8 * c2 ? Number(temperature - reference) : Number(-0.8 * c2);
    const Number exponent = -std::log(10.0) * c1 * excess / (c2 + excess);
    return exp(exponent);
  }
};

DEALPINN_REGISTER_TEMPERATURE_MODEL(Wlf, "wlf")
} // namespace dealpinn
