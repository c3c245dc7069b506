#pragma once

#include "fe_reference/base/point.h"
#include "fe_reference/problem/parameters.h"

#include <string>

namespace dealpinn
{
/// A value of a problem: a constant, or a formula of the position. Only a constant can be identified.
struct Quantity
{
  Quantity(const double constant_ = 0) : constant(constant_) {}
  explicit Quantity(SpatialFunction formula_) : formula(std::move(formula_)) {}

  double operator()(const Point &point) const { return formula ? formula(point) : constant.value; }

  ParameterValue constant;
  SpatialFunction formula;
  std::string source; ///< the text of the formula
};

using VectorQuantity = std::array<Quantity, 3>;

inline Point value_at(const VectorQuantity &vector, const Point &point)
{
  return {vector[0](point), vector[1](point), vector[2](point)};
}
} // namespace dealpinn
