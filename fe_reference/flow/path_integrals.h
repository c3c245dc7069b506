#pragma once

#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/solvers/path_integral.h"
#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// "residence_time" in s and, if the law has a time, "scorch": ∫ dt / scorch time, which is 1 where curing starts. All
/// ranks call this together. Throws SolveError.
std::map<std::string, PathIntegral>
compute_path_integrals(const ThermalFlow &problem, const Mesh &mesh, const NodalFields &fields, const ScorchLaw &law);
} // namespace dealpinn
