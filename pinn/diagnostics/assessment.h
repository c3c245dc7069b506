#pragma once

#include "pinn/loss/loss_builder.h"
#include "pinn/pinn.h"

namespace dealpinn
{
/// Fills in the residual, the errors of the estimates, the uncertainty, the diagnosis and the verdict of a network that
/// has been trained on `loss`. `unknowns` are its trained scalars. All ranks call this together.
void assess_network(Pinn &pinn, LossBuilder &loss, const std::vector<double> &unknowns);
} // namespace dealpinn
