#include "plugin/api/coefficient_jumps.h"

namespace dealpinn
{
namespace
{
constexpr std::size_t point_count = 1000;
constexpr std::size_t neighbour_count = 4;

/// The pairs of neighbours with the greatest differences are bisected, each this many times.
constexpr std::size_t pair_count = 40;
constexpr unsigned bisection_count = 40;

/// A smaller relative jump changes the solution by less than the verdict's default tolerance.
constexpr double min_relative_jump = 0.01;

/// Two states, in typical magnitudes. A branch on the fields, as in an obstacle problem, switches at another position
/// for each of them, but a material interface does not.
constexpr std::array amplitudes{0.37, 0.11};

using Coefficients = std::vector<double>;

/// The greatest difference of a row, relative to the greatest of its two coefficients and its entry of `floors`.
double get_relative_difference(const Coefficients &first, const Coefficients &second, const Coefficients &floors)
{
  double difference = 0;
  for (std::size_t row = 0; row < first.size(); ++row)
    if (first[row] != second[row])
      difference =
          std::max(difference, std::abs(first[row] - second[row]) / std::max({first[row], second[row], floors[row]}));
  return difference;
}

struct JumpSearch
{
  /// The norm of the coefficients of each row. It is NaN where the residual throws.
  Coefficients compute_coefficients(const Point &point, const double amplitude = amplitudes[0]) const
  try
  {
    Coefficients norms;
    const ResidualProbe probe = system.probe_residuals(set, {{point}}, state, [=] { return amplitude; });
    for (const RowSensitivity &row : system.summarise_probe(set, state, probe, 0, 1))
      norms.push_back(row.changes[2]);
    return norms;
  }
  catch (const std::exception &) // a point between two samples may lie outside the domain
  {
    return Coefficients(set.row_names.size(), std::nan(""));
  }

  std::optional<Point> bisect_pair(Point first, Point second) const
  {
    // Relative to its own value, a continuous coefficient would seem to jump where it vanishes.
    Coefficients floors = compute_coefficients(first);
    const Coefficients at_second = compute_coefficients(second);
    for (std::size_t row = 0; row < floors.size(); ++row)
      floors[row] = std::max(floors[row], at_second[row]);
    for (unsigned iteration = 0; iteration < bisection_count; ++iteration)
    {
      const Point middle = add_scaled(first, 0.5, add_scaled(second, -1, first));
      const Coefficients at_middle = compute_coefficients(middle);
      const bool is_in_first_half = get_relative_difference(compute_coefficients(first), at_middle, floors) >
                                    get_relative_difference(at_middle, compute_coefficients(second), floors);
      (is_in_first_half ? second : first) = middle;
    }
    const auto has_jump = [&](const double amplitude)
    {
      return get_relative_difference(compute_coefficients(first, amplitude), compute_coefficients(second, amplitude),
                                     floors) > min_relative_jump;
    };
    return std::all_of(amplitudes.begin(), amplitudes.end(), has_jump) ? std::optional(first) : std::nullopt;
  }

  const ResidualSystem &system;
  const ResidualSet &set;
  const TypicalState &state;
};
} // namespace

std::optional<Point>
find_coefficient_jump(const ResidualSystem &system, const ResidualSet &set, const TypicalState &state)
{
  const JumpSearch search{system, set, state};
  Random random(0, Stream::probes);
  const std::vector<Point> points = get_positions(set.region.draw_points(point_count, random));
  std::vector<Coefficients> coefficients(points.size());
  std::transform(points.begin(), points.end(), coefficients.begin(),
                 [&](const Point &point) { return search.compute_coefficients(point); });

  std::multimap<double, std::pair<Point, Point>, std::greater<>> pairs; // by their difference
  for (std::size_t i = 0; i < points.size(); ++i)
  {
    std::vector<std::pair<double, std::size_t>> distances;
    for (std::size_t j = 0; j < points.size(); ++j)
      distances.emplace_back(system.get_squared_distance(points[i], points[j]), j);
    const auto end = distances.begin() + static_cast<std::ptrdiff_t>(std::min(neighbour_count + 1, points.size()));
    std::partial_sort(distances.begin(), end, distances.end());
    for (auto neighbour = distances.begin(); neighbour != end; ++neighbour)
      if (const double difference =
              get_relative_difference(coefficients[i], coefficients[neighbour->second], coefficients[i]);
          difference > min_relative_jump)
        pairs.insert({difference, {points[i], points[neighbour->second]}});
  }
  std::optional<Point> jump;
  auto pair = pairs.begin();
  for (std::size_t count = 0; count < std::min(pair_count, pairs.size()) && !jump; ++count, ++pair)
    jump = search.bisect_pair(pair->second.first, pair->second.second);
  return jump;
}
} // namespace dealpinn
