#pragma once

#include "fe_reference/base/point.h"
#include "fe_reference/base/random.h"

namespace dealpinn
{
enum class Distribution
{
  mesh,    ///< on nodes, and so dense where the mesh is fine
  uniform, ///< by volume
  adaptive ///< on nodes, and more of them where the residual is large
};

/// A point at which a residual is evaluated, with its attributes.
struct CollocationPoint
{
  Point point;
  double half_thickness = 0;    ///< m; zero unless the formulation has local scales
  double corner_weight = 1;     ///< 1 far from the singular corners, 0 on them
  double importance_weight = 1; ///< the factor on its squared residuals that compensates a non-uniform draw
  double sampling_density = 1;  ///< its relative probability in a draw
  Point normal{};               ///< outward, on a boundary
  unsigned node = 0;            ///< on a boundary: its index in the mesh or in another list of points

  /// For the residuals that must hold at a corner: the velocity stays finite there, and heat is convected far from it.
  double get_relaxed_corner_weight() const
  {
    constexpr double min_weight = 0.3;
    return min_weight + (1 - min_weight) * corner_weight;
  }
};

using CollocationPoints = std::vector<CollocationPoint>;

inline std::vector<Point> get_positions(const CollocationPoints &points)
{
  std::vector<Point> positions(points.size());
  std::transform(points.begin(), points.end(), positions.begin(), std::mem_fn(&CollocationPoint::point));
  return positions;
}

/// `count` items, with probabilities proportional to `weights`. An item may be drawn more than once.
template <typename Item>
std::vector<Item> draw_weighted(const std::vector<Item> &items,
                                const std::vector<double> &weights,
                                const std::size_t count,
                                Random &random)
{
  std::vector<Item> drawn;
  for (const std::size_t i : random.stratified(weights, count))
    drawn.push_back(items[i]);
  return drawn;
}

/// `count` of the items, or all of them if there are no more.
template <typename Item>
std::vector<Item> draw_subset(const std::vector<Item> &items, const std::size_t count, Random &random)
{
  return items.size() <= count ? items : draw_weighted(items, std::vector<double>(items.size(), 1), count, random);
}
} // namespace dealpinn
