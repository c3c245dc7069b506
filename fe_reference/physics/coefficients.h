#pragma once

#include "fe_reference/physics/thermal_flow.h"

namespace dealpinn
{
/// A scalar of a ThermalFlow, under the name that the parameter file gives it.
struct Coefficient
{
  Coefficient(Parameter entry, ParameterValue &target, bool is_used_, ParameterKind kind_ = ParameterKind::material)
      : Coefficient(std::move(entry), target.value, &target.id)
  {
    is_used = is_used_;
    kind = kind_;
  }

  Coefficient(Parameter entry, Quantity &target, bool is_used_, ParameterKind kind_ = ParameterKind::material)
      : Coefficient(std::move(entry), target.constant, is_used_, kind_)
  {
    quantity = &target;
  }

  Coefficient(Parameter entry, double &target, ParameterId *id_)
      : name(std::move(entry.name)), range(entry.range), description(std::move(entry.description)), value(&target),
        id(id_)
  {
  }

  std::string name;
  Range range;
  std::string description;
  double *value;
  ParameterId *id;              ///< null for the further parameters of a law, whose indices follow the first
  Quantity *quantity = nullptr; ///< that holds the value, if it may be a formula
  bool is_used = true;          ///< by the equations and the conditions that are chosen
  ParameterKind kind = ParameterKind::material;
};

/// Those of the material, apart from its laws.
std::vector<Coefficient> list_coefficients(ThermalFlow &problem);

std::vector<Coefficient> list_coefficients(BoundLaw &law);

/// With those of all registered heat conditions.
std::vector<Coefficient> list_coefficients(FlowBoundary &boundary, const ThermalFlow &problem);
} // namespace dealpinn
