#pragma once

#include "pinn/flow/corners.h"
#include "pinn/network/input_map.h"

namespace dealpinn
{
inline constexpr std::size_t max_patches = 6;

/// A disc around some singular corners, in which a perceptron of its own adds to the fields.
struct Patch
{
  Feature window;
  std::vector<Corner> corners;
};

/// Corners that face each other across a channel share one. `half_thickness` is given at the nodes, in m.
std::vector<Patch>
make_patches(const std::vector<Corner> &corners, const NodalMesh &mesh, const std::vector<double> &half_thickness);
} // namespace dealpinn
