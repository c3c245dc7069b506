#pragma once

#include "fe_reference/base/registry.h"
#include "fe_reference/problem/parameters.h"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace dealpinn
{
inline constexpr unsigned max_law_parameters = 6;

/// The values of a law's parameters, in the order of their declaration.
template <typename Number>
struct Values : std::array<Number, max_law_parameters>
{
  template <std::size_t count>
  std::array<Number, count> first() const
  {
    std::array<Number, count> values{};
    for (std::size_t i = 0; i < count; ++i)
      values[i] = (*this)[i];
    return values;
  }
};

/// A law's value f(x) with its first and second derivatives by x.
struct LawCurve
{
  double value;
  double slope;
  double curvature;
};

/// The derivatives of f and of df/dx by one parameter.
struct LawSensitivity
{
  double value;
  double slope;
};

/// A function of one variable and some parameters: the viscosity over the shear rate, or its factor over the
/// temperature. It is made of functions on doubles, so that it can come from another library.
struct Law
{
  std::vector<Parameter> parameters;
  LawCurve (*curve)(double x, const Values<double> &values);
  LawSensitivity (*sensitivity)(double x, const Values<double> &values, unsigned parameter);
};

using LawRegistry = Registry<Law>;

/// Viscosity in Pa s as a function of the shear rate in 1/s, by name.
LawRegistry &viscosity_models();

/// The factor on the viscosity as a function of the temperature in K, by name.
LawRegistry &temperature_models();

/// A law with values for its parameters.
struct BoundLaw
{
  const Law *law = nullptr;
  Values<double> values{};
  ParameterId first_parameter = no_parameter; ///< of `values`, which are consecutive in the ParameterSet

  LawCurve operator()(const double x) const { return law->curve(x, values); }
};
} // namespace dealpinn
