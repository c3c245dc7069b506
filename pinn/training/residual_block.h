#pragma once

#include "fe_reference/base/point.h"
#include "fe_reference/base/ranks.h"

#include <memory>
#include <string>
#include <vector>

namespace dealpinn
{
/// Some consecutive points of a ResidualBlock, and the buffers for their residuals.
struct Batch
{
  std::size_t first;
  std::size_t count;
  const double *jets; ///< [point][channel][output], by the position in m
  const double *unknowns;
  double *residuals;   ///< [point][row]
  double *derivatives; ///< [point][row][each of the point's jets, then each unknown]; may be null
};

/// Residuals at a set of points. The loss is the sum of the squares of all residuals of all blocks.
struct ResidualBlock
{
  std::vector<std::string> names; ///< of each row at a point; rows of one name form one part of the loss
  unsigned order = 0;             ///< of the highest derivative that it needs
  std::vector<Point> points;
  std::function<void(const Batch &)> evaluate; ///< runs on many threads at once
  bool is_noisy = false;                       ///< its loss has a floor, so it does not show progress
  bool is_measured = false;                    ///< and no equation or condition
};

using ResidualBlockPointer = std::shared_ptr<const ResidualBlock>;
using ResidualBlocks = std::vector<ResidualBlockPointer>;
} // namespace dealpinn
