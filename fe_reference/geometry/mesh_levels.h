#pragma once

#include "fe_reference/geometry/mesh.h"

// The neighbours of a mesh in a hierarchy of uniform refinement. All ranks call these together.
namespace dealpinn
{
/// With each cell split.
std::shared_ptr<const Mesh> refine_uniformly(const Mesh &mesh);

/// With each cell merged with its siblings, as far as those are not split further. The mesh needs a global refinement.
std::shared_ptr<const Mesh> coarsen_uniformly(const Mesh &mesh);
} // namespace dealpinn
