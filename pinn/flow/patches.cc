#include "pinn/flow/patches.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
// Both in local half thicknesses.
constexpr double max_span = 3.5; ///< between the corners of one patch
constexpr double margin = 1;     ///< of a patch beyond them
} // namespace

std::vector<Patch>
make_patches(const std::vector<Corner> &corners, const NodalMesh &mesh, const std::vector<double> &half_thickness)
{
  std::vector<Patch> patches;
  for (const Corner &corner : corners)
  {
    const auto is_near = [&](const Patch &patch)
    {
      const unsigned first = patch.corners.front().node;
      return distance(mesh.points[first], mesh.points[corner.node]) <
             max_span * std::min(half_thickness[first], half_thickness[corner.node]);
    };
    if (const auto patch = std::find_if(patches.begin(), patches.end(), is_near); patch != patches.end())
      patch->corners.push_back(corner);
    else if (patches.size() < max_patches)
      patches.push_back({{Feature::Kind::window}, {corner}});
  }
  for (auto &[window, own] : patches)
  {
    for (const Corner &corner : own)
      window.origin = add_scaled(window.origin, 1 / static_cast<double>(own.size()), mesh.points[corner.node]);
    for (const Corner &corner : own)
      window.length = std::max(window.length, distance(window.origin, mesh.points[corner.node]) +
                                                  margin * half_thickness[corner.node]);
  }
  return patches;
}
} // namespace dealpinn
