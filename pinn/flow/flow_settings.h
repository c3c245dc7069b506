#pragma once

#include "fe_reference/fitting/inverse_problem.h"

namespace dealpinn
{
/// The choices of the entry Formulation.
enum class FlowVariables
{
  stress,  ///< the deviatoric stress is an output and, in 2D, the velocity comes from a stream function
  velocity ///< the outputs are the velocity, the pressure and the temperature
};

enum class Scaling
{
  local, ///< by the local thickness, with less weight on singular corners and on outliers
  paper  ///< by the PaperScales, with the loss weights of Nguyen et al.
};

/// Only a ThermalFlow reads the members other than `unknowns`.
struct EquationSettings
{
  FlowVariables formulation = FlowVariables::stress;
  Scaling scaling = Scaling::local;
  bool energy_only = false; ///< implies the velocity formulation
  PaperScales paper_scales;
  std::vector<UnknownParameter> unknowns;
};

inline constexpr unsigned max_unknown_parameters = 12;
} // namespace dealpinn
