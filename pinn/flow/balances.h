#pragma once

#include "pinn/flow/flow_equations.h"

namespace dealpinn
{
/// For "mass", "force" and "energy", as far as the equations have them: what a model's fields gain or lose in the whole
/// domain, over all that passes.
std::map<std::string, double> find_imbalances(const Equations &equations,
                                              const NodalMesh &mesh,
                                              const Model &model,
                                              const std::vector<double> &unknowns,
                                              const Ranks &ranks);
} // namespace dealpinn
