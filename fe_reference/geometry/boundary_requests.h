#pragma once

#include <string>
#include <vector>

namespace dealpinn
{
/// A base of a Geometry whose boundaries depend on which of its groups the parameter file gives a condition.
struct BoundaryRequests
{
  /// The subsections of `Boundary conditions`. Must be set before Geometry::prepare is called.
  std::vector<std::string> requested_boundaries;
};
} // namespace dealpinn
