#pragma once

#include "fe_reference/problem/parameters.h"

#include <functional>
#include <vector>

namespace dealpinn
{
/// Maps a free variable, which is unbounded and of order one, to a parameter inside its range.
struct ParameterTransform
{
  /// The parameter is `start` where `free` is zero.
  template <typename Number>
  Number get_value(const Number &free) const
  {
    return is_linear() ? Number(start + scale * free) : range.from_unbounded(free, start);
  }

  /// The inverse of `get_value`.
  double get_free_variable(double value) const;

  /// Whether the range is unbounded. Otherwise the free variable is a logarithm or a logit.
  bool is_linear() const { return !std::isfinite(range.lower) && !std::isfinite(range.upper); }

  /// Whether the parameter acts through its difference from other values, and not through its magnitude.
  bool is_level() const { return kind == ParameterKind::temperature || kind == ParameterKind::pressure; }

  /// Whether the parameter's sign is the direction of a flow.
  bool is_velocity() const { return kind == ParameterKind::speed || kind == ParameterKind::flow_rate; }

  /// Whether a linear parameter's standard error is small enough to report its value. `typical_change` is the change
  /// of the parameter that changes a field by its range.
  bool is_determined(double value, double standard_error, double typical_change) const;

  Range range;
  double start;
  double scale; ///< of a linear parameter: its change for a unit change of the free variable
  ParameterKind kind;
};

using ParameterTransforms = std::vector<ParameterTransform>;

/// A transform that starts at `initial_guess`, or slightly inside `range` if that is one of its bounds.
ParameterTransform make_transform(const Range &range, double initial_guess, ParameterKind kind);

/// The transforms with their starts moved to the values at `free`.
ParameterTransforms recentre_transforms(ParameterTransforms transforms, const std::vector<double> &free);

std::vector<double> get_start_values(const ParameterTransforms &transforms);

/// A function of the free variables. It is infinite or NaN where it can't be evaluated.
using CostFunction = std::function<double(const std::vector<double> &free)>;

/// Varies `free[index]` over 12 orders of magnitude in each direction, in increments of `decade_stride` decades. This
/// crosses plateaus on which a gradient method stalls. Returns the nearest candidate that achieves most of the possible
/// decrease of `get_cost`, or `free` if that decrease is below 1%.
std::vector<double> search_decades(const ParameterTransforms &transforms,
                                   std::vector<double> free,
                                   std::size_t index,
                                   const CostFunction &get_cost,
                                   unsigned decade_stride = 1);
} // namespace dealpinn
