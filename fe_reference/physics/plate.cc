#include "fe_reference/physics/plate.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
namespace
{
constexpr unsigned n_fourier_modes = 16;

double interpolate(const std::vector<double> &values, const double fraction)
{
  const double place = fraction * static_cast<double>(values.size() - 1);
  const auto before = static_cast<std::size_t>(place);
  const std::size_t after = std::min(before + 1, values.size() - 1);
  return values[before] + (place - static_cast<double>(before)) * (values[after] - values[before]);
}

/// With values from 0 to 1.
Edges draw_profiles(const unsigned size, Random &random)
{
  Edges edges;
  for (std::vector<double> &edge : edges)
    edge.assign(size, random.normal());
  for (unsigned k = 1; k <= n_fourier_modes; ++k)
  {
    const double cosine = random.normal() / k;
    const double sine = random.normal() / k;
    for (unsigned n = 0; n < size; ++n)
    {
      const double t = n / (size - 1.0);
      const std::array around{4 - t, 1 + t, t, 3 - t}; // in edges, counter-clockwise from the bottom left
      for (unsigned edge = 0; edge < edges.size(); ++edge)
        edges[edge][n] += cosine * std::cos(M_PI_2 * k * around[edge]) + sine * std::sin(M_PI_2 * k * around[edge]);
    }
  }
  const double least = std::min({minimum(edges[0]), minimum(edges[1]), minimum(edges[2]), minimum(edges[3])});
  const double greatest = std::max({maximum(edges[0]), maximum(edges[1]), maximum(edges[2]), maximum(edges[3])});
  for (std::vector<double> &edge : edges)
    for (double &value : edge)
      value = (value - least) / (greatest - least);
  return edges;
}
} // namespace

double distance(const Stencil &a, const Stencil &b)
{
  double greatest = 0;
  for (unsigned k = 0; k < 9; ++k)
    greatest = std::max(greatest, std::abs(a[k / 3][k % 3] - b[k / 3][k % 3]));
  return greatest;
}

Plate make_plate(const Edges &edges, const unsigned size)
{
  Plate plate{size, size, std::vector<double>(std::size_t{size} * size)};
  const unsigned last = size - 1;
  for (unsigned n = 0; n < size; ++n)
  {
    const double share = n == 0 || n == last ? 0.5 : 1;
    const std::array nodes{&plate(0, n), &plate(last, n), &plate(n, 0), &plate(n, last)};
    for (unsigned edge = 0; edge < edges.size(); ++edge)
      *nodes[edge] += share * interpolate(edges[edge], static_cast<double>(n) / last);
  }
  return plate;
}

Plates PlateFamily::draw(const std::size_t count, const unsigned size, Random &random) const
{
  Plates plates;
  while (plates.size() < count)
  {
    Edges drawn = edges == EdgeKind::profiles
                      ? draw_profiles(size, random)
                      : Edges{{{random.uniform()}, {random.uniform()}, {random.uniform()}, {random.uniform()}}};
    for (std::vector<double> &edge : drawn)
      for (double &value : edge)
        value = coldest + value * (hottest - coldest);
    plates.push_back(make_plate(drawn, size));
  }
  return plates;
}
} // namespace dealpinn
