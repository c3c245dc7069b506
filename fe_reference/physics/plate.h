#pragma once

#include "fe_reference/base/random.h"

#include <array>

namespace dealpinn
{
/// Temperatures on a grid of square cells, in any one unit. The column i counts from the left, the row j from the
/// bottom.
struct Plate
{
  unsigned n_columns = 0;
  unsigned n_rows = 0;
  std::vector<double> temperatures{}; ///< row by row

  double &operator()(const unsigned i, const unsigned j) { return temperatures[std::size_t{j} * n_columns + i]; }
  double operator()(const unsigned i, const unsigned j) const { return temperatures[std::size_t{j} * n_columns + i]; }
  bool is_inside(const unsigned i, const unsigned j) const
  {
    return i > 0 && j > 0 && i + 1 < n_columns && j + 1 < n_rows;
  }
};

using Plates = std::vector<Plate>;

/// A linear law on a plate: around each inner node (i, j), Σ stencil[b][a] T(i + a - 1, j + b - 1) = 0.
using Stencil = std::array<std::array<double, 3>, 3>;

inline constexpr Stencil five_point_stencil{{{0, -0.25, 0}, {-0.25, 1, -0.25}, {0, -0.25, 0}}};

/// The greatest difference of two entries.
double distance(const Stencil &a, const Stencil &b);

/// The temperatures along the edges: left, right, bottom, top. Each has one value, or several at equal distances from
/// the bottom or from the left.
using Edges = std::array<std::vector<double>, 4>;

inline constexpr std::array<const char *, 4> edge_names{"left", "right", "bottom", "top"};

/// A square plate with these edges, linearly interpolated, and zeros inside. A corner is the mean of its two edges.
Plate make_plate(const Edges &edges, unsigned size);

enum class EdgeKind
{
  constant, ///< uniform in the range
  profiles  ///< 16 Fourier modes around the plate that fall as 1 / k, and a constant on each edge, spanning the range
};

/// The plates that are drawn at random.
struct PlateFamily
{
  EdgeKind edges = EdgeKind::constant;
  double coldest = 0;
  double hottest = 100;

  Plates draw(std::size_t count, unsigned size, Random &random) const;
};
} // namespace dealpinn
