#include "fe_reference/physics/laws/arrhenius.h"

#include "fe_reference/physics/law_registration.h"

namespace dealpinn
{
/// Arrhenius's law, a = exp(E / R (1 / T - 1 / T_ref)).
struct Arrhenius
{
  static std::vector<Parameter> parameters()
  {
    return {{"Activation energy", 7000, non_negative, "E, in J/mol."},
            {"Reference temperature", 393.15, absolute_temperature, "Where the factor on the viscosity is 1, in K.",
             Fit::held}};
  }

  template <typename Number>
  static Number factor(const Number &temperature, const Values<Number> &values)
  {
    constexpr double gas_constant = 8.314462618; // J/mol/K
    const auto &[energy, reference] = values.template first<2>();
    const Number exponent = energy / gas_constant * (1.0 / temperature - 1.0 / reference);
    return exp(exponent);
  }
};

DEALPINN_REGISTER_TEMPERATURE_MODEL(Arrhenius, "arrhenius")

const Law arrhenius_law = temperature_models().at("arrhenius");
} // namespace dealpinn
