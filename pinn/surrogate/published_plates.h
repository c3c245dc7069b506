#pragma once

#include "fe_reference/physics/plate.h"

namespace dealpinn
{
/// The ten test plates of the surrogate paper's Table 2, mapped from its 0 to 100 °C to the range of `family`.
inline Plates make_published_plates(const PlateFamily &family, const unsigned size)
{
  // Left, right, bottom and top.
  constexpr std::array<std::array<double, 4>, 10> published_edges{{{9, 23, 71, 0},
                                                                   {45, 94, 55, 55},
                                                                   {5, 45, 2, 40},
                                                                   {84, 99, 92, 3},
                                                                   {74, 71, 12, 29},
                                                                   {34, 55, 9, 60},
                                                                   {38, 0, 12, 59},
                                                                   {11, 78, 5, 12},
                                                                   {100, 21, 68.44, 6.9},
                                                                   {34, 11, 12, 29}}};
  Plates plates;
  for (const std::array<double, 4> &values : published_edges)
  {
    Edges edges;
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
      edges.at(edge) = {family.coldest + (family.hottest - family.coldest) / 100 * values.at(edge)};
    plates.push_back(make_plate(edges, size));
  }
  return plates;
}
} // namespace dealpinn
