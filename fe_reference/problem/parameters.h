#pragma once

#include "fe_reference/base/range.h"

#include <map>
#include <vector>

namespace dealpinn
{
/// What a fit to a flow curve does with a parameter, unless it is told otherwise.
enum class Fit
{
  free,
  held ///< a flow curve seldom determines it
};

/// A parameter of a law or of a boundary condition, as the parameter file shows it.
struct Parameter
{
  std::string name;
  double default_value;
  Range range;
  std::string description;
  Fit fit = Fit::free;
};

/// The physical quantity that a parameter is.
enum class ParameterKind
{
  material, ///< any other coefficient, such as a conductivity, a parameter of a law or a function constant
  temperature,
  pressure,
  speed,
  flow_rate,
  heat_flux,
  heat_source
};

/// A scalar of a problem that may be declared unknown.
struct ParameterInfo
{
  std::string name; ///< the entry's name, after its boundary's name if it has one, as in "top roll/Speed"
  double value;
  Range range{};
  ParameterKind kind = ParameterKind::material;
};

using ParameterSet = std::vector<ParameterInfo>;

/// An index into a ParameterSet.
using ParameterId = std::size_t;
inline constexpr ParameterId no_parameter = std::numeric_limits<ParameterId>::max();

using ParameterValues = std::map<ParameterId, double>;

/// A number of a problem, with its index if it is in the problem's ParameterSet.
struct ParameterValue
{
  ParameterValue(const double value_ = 0) : value(value_) {}
  operator double() const { return value; }

  double value;
  ParameterId id = no_parameter;
};
} // namespace dealpinn
