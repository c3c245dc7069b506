#pragma once

#include "fe_reference/physics/law.h"

#include <Sacado_Fad_SFad.hpp>

#include <stdexcept>

namespace dealpinn
{
/// base^exponent, for a positive base.
template <typename Number>
Number power(const Number &base, const Number &exponent)
{
  const Number logarithm = exponent * log(base);
  return exp(logarithm);
}
} // namespace dealpinn

namespace dealpinn::internal
{
using FirstOrder = Sacado::Fad::SFad<double, 1>;
using SecondOrder = Sacado::Fad::SFad<FirstOrder, 1>;
using LawFormula = SecondOrder (*)(const SecondOrder &, const Values<SecondOrder> &);

/// The formula with its inner derivative taken by x, and its outer one by a parameter or, past the last one, by x.
template <LawFormula formula>
SecondOrder differentiate(const double x, const Values<double> &values, const unsigned parameter)
{
  SecondOrder variable(FirstOrder(1, 0, x));
  Values<SecondOrder> parameters{};
  for (unsigned i = 0; i < max_law_parameters; ++i)
    parameters[i] = SecondOrder(FirstOrder(values[i]));
  (parameter < max_law_parameters ? parameters[parameter] : variable).fastAccessDx(0) = 1.0;
  return formula(variable, parameters);
}

template <LawFormula formula>
bool register_law(LawRegistry &registry, const std::string &name, const std::vector<Parameter> &parameters)
{
  if (parameters.size() > max_law_parameters)
    throw std::length_error("The law '" + name + "' has too many parameters.");
  const auto curve = [](const double x, const Values<double> &values)
  {
    const SecondOrder f = differentiate<formula>(x, values, max_law_parameters);
    return LawCurve{f.val().val(), f.val().dx(0), f.dx(0).dx(0)};
  };
  const auto sensitivity = [](const double x, const Values<double> &values, const unsigned parameter)
  {
    const SecondOrder f = differentiate<formula>(x, values, parameter);
    return LawSensitivity{f.dx(0).val(), f.dx(0).dx(0)};
  };
  return registry.insert_or_assign(name, Law{parameters, curve, sensitivity}).second;
}
} // namespace dealpinn::internal

/// `Model` has `parameters()` and the template `viscosity(shear_rate, values)`.
#define DEALPINN_REGISTER_VISCOSITY_MODEL(Model, name)                                                                 \
  [[maybe_unused]] static const bool registered_##Model =                                                              \
      dealpinn::internal::register_law<&Model::viscosity<dealpinn::internal::SecondOrder>>(                            \
          dealpinn::viscosity_models(), name, Model::parameters());

/// `Model` has `parameters()` and the template `factor(temperature, values)`.
#define DEALPINN_REGISTER_TEMPERATURE_MODEL(Model, name)                                                               \
  [[maybe_unused]] static const bool registered_##Model =                                                              \
      dealpinn::internal::register_law<&Model::factor<dealpinn::internal::SecondOrder>>(                               \
          dealpinn::temperature_models(), name, Model::parameters());
