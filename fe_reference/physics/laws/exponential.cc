#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// a = exp(-b (T - T₀)).
struct Exponential
{
  static std::vector<Parameter> parameters()
  {
    return {{"Sensitivity", 0.02, non_negative, "b, in 1/K."},
            {"Reference temperature", 393.15, absolute_temperature, "T₀, where the factor is 1, in K.", Fit::held}};
  }

  template <typename Number>
  static Number factor(const Number &temperature, const Values<Number> &values)
  {
    const auto &[sensitivity, reference] = values.template first<2>();
    const Number exponent = sensitivity * (reference - temperature);
    return exp(exponent);
  }
};

DEALPINN_REGISTER_TEMPERATURE_MODEL(Exponential, "exponential")
} // namespace dealpinn
