#pragma once

#include <optional>

namespace dealpinn
{
/// The automatic refinement of the reference.
struct ErrorControl
{
  std::optional<double> tolerance = 0.01; ///< on the main numbers, over their scales; empty to keep the mesh
  unsigned max_node_count = 100000;
};
} // namespace dealpinn
