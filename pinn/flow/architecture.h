#pragma once

#include "pinn/flow/flow_domain.h"
#include "pinn/flow/flow_equations.h"

namespace dealpinn
{
/// An untrained model for the equations: its inputs, its perceptrons and their initial weights.
Model make_flow_model(const FlowEquations &equations,
                      const FlowDomain &domain,
                      const PinnSettings &settings,
                      std::uint32_t seed);

/// About this many parameters are trained, with as many patches as there may be. It needs no mesh.
std::size_t count_flow_parameters(const PinnSettings &settings, const ThermalFlow &problem);
} // namespace dealpinn
