#include "fe_reference/geometry/geometry.h"

namespace dealpinn
{
unsigned count_halvings(const std::array<unsigned, 2> &cells, const std::array<unsigned, 2> &coarsest)
{
  const auto can_halve = [&](const unsigned axis, const unsigned level)
  { return (cells[axis] >> level) % 2 == 0 && cells[axis] >> level >= 2 * coarsest[axis]; };
  unsigned level = 0;
  while (can_halve(0, level) && can_halve(1, level))
    ++level;
  return level;
}

Registry<std::function<std::shared_ptr<Geometry>()>> &geometry_models()
{
  static Registry<std::function<std::shared_ptr<Geometry>()>> models;
  return models;
}
} // namespace dealpinn
