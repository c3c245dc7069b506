#pragma once

#include "fe_reference/base/point.h"
#include "pinn/network/jets.h"

#include <vector>

namespace dealpinn
{
/// One input of a network: offset + scale × a smooth function of the position.
struct Feature
{
  enum class Kind
  {
    coordinate,   ///< x_axis
    stretched,    ///< atan(x_axis / length)
    across_rolls, ///< y / h(x) between rolls of radius `length`, whose nip is `width` wide
    angle,        ///< around `origin` from `direction`, in the plane; 0 at the origin itself
    log_distance, ///< from `origin`, in the plane
    window,       ///< (1 - (r / length)⁴)³ up to the distance r = length from `origin`, in the plane, and 0 beyond
    sine,         ///< sin(2π x_axis / length), for a periodic axis
    cosine        ///< cos(2π x_axis / length)
  };

  Kind kind = Kind::coordinate;
  unsigned axis = 0;
  double length = 0; ///< m
  double width = 0;  ///< m
  double scale = 1;
  double offset = 0;
  Point origin{}; ///< m
  Point direction{};

  double value(const Point &point) const;
};

/// The feature, scaled to run from -1 to 1 over the points.
Feature normalised(Feature feature, const std::vector<Point> &points);

using InputMap = std::vector<Feature>;

/// Writes the jets of the inputs at a point as [channel][input]. Derivatives are by the position in m.
template <typename Real>
void map_inputs(const InputMap &map, const Point &point, JetShape shape, Real *jets);
} // namespace dealpinn
