#pragma once

#include "pinn/flow/patches.h"
#include "pinn/sampling/mesh_sampler.h"

namespace dealpinn
{
/// A mesh with the local thickness, the singular corners and the patches of a ThermalFlow. The mesh must outlive it.
class FlowDomain
{
public:
  /// All ranks call this together.
  FlowDomain(const ThermalFlow &problem, const Mesh &mesh, bool resolves_corners = false, bool has_patches = false);

  const Mesh &mesh;
  const bool resolves_corners; ///< the network can represent their singularities, so their weights fall only nearby
  const std::vector<Corner> corners;
  const std::vector<double> half_thickness; ///< at the nodes, in m
  const std::vector<Patch> patches;
  const MeshSampler sampler; ///< its points have all of these attributes
};
} // namespace dealpinn
