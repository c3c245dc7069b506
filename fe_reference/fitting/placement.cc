#include "fe_reference/fitting/placement.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/base/text.h"
#include "fe_reference/fitting/covariance.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr unsigned n_sweeps = 5;

void add_information(const std::vector<std::vector<double>> &rows, const double sign, SmallMatrix &information)
{
  for (const std::vector<double> &row : rows)
    for (std::size_t i = 0; i < row.size(); ++i)
      for (std::size_t j = 0; j < row.size(); ++j)
        information(i, j) += sign * row[i] * row[j];
}

/// By how much each row alone would lower the sum of the parameters' variances (Sherman and Morrison).
double gain(const std::vector<std::vector<double>> &rows, const SmallMatrix &covariance)
{
  double sum = 0;
  for (const std::vector<double> &row : rows)
  {
    double squared_change = 0;
    double variance = 1;
    for (std::size_t i = 0; i < row.size(); ++i)
    {
      const double change = std::inner_product(row.begin(), row.end(), &covariance(i, 0), 0.0);
      squared_change += i + 1 < row.size() ? change * change : 0;
      variance += change * row[i];
    }
    sum += squared_change / variance;
  }
  return sum;
}
} // namespace

SensorPlanner::SensorPlanner(const InverseProblem &family_,
                             const Mesh &mesh_,
                             NodalFields solution_,
                             const SensorSettings &settings_)
    : family(family_), free(family.transforms.size()), mesh(mesh_), solution(std::move(solution_)), settings(settings_)
{
  std::optional<Sensitivities> found = find_sensitivities(family, free, mesh, solution);
  if (!found)
    throw SolveError("The solve for the sensitivities did not converge.");
  slopes = std::move(found->slopes);
  for (const Field &field : family.initial_problem->get_floating_fields())
    level_scales[field] = root_mean_square(solution.at(field));
}

SensorPlanner::Noise SensorPlanner::noise_everywhere() const
{
  Noise noise;
  for (const Field &field : settings.fields)
    noise[field] = noise_of(settings, field, solution.at(field));
  return noise;
}

SensorPlanner::Rows SensorPlanner::rows_at(const std::function<double(const std::vector<double> &)> &read,
                                           const Noise &noise) const
{
  Rows rows;
  for (const auto &[field, sigma] : noise)
  {
    std::vector<double> &row = rows.emplace_back();
    for (const NodalFields &slope : slopes)
      row.push_back(read(slope.at(field)) / sigma);
    row.push_back(level_scales.count(field) != 0 ? level_scales.at(field) / sigma : 0);
  }
  return rows;
}

std::vector<Point> SensorPlanner::place(const std::vector<unsigned> &candidates) const
{
  const NodalMesh &nodes = mesh.nodes;
  const double spacing = settings.min_spacing.value_or(distance(nodes.lower, nodes.upper) / 200);
  const Noise noise = noise_everywhere();
  std::vector<Rows> rows;
  rows.reserve(candidates.size());
  for (const unsigned node : candidates)
    rows.push_back(rows_at([&](const std::vector<double> &values) { return values[node]; }, noise));

  SmallMatrix information(free.size() + 1, free.size() + 1, 0);
  std::vector<int> n_neighbours(candidates.size()); // sensors that are too near
  const auto put = [&](const std::size_t chosen, const int count)
  {
    add_information(rows[chosen], count, information);
    for (std::size_t k = 0; k < candidates.size(); ++k)
      n_neighbours[k] += distance(nodes.points[candidates[k]], nodes.points[candidates[chosen]]) <= spacing ? count : 0;
  };
  std::vector<std::size_t> chosen(settings.count);
  for (std::size_t move = 0; move < n_sweeps * chosen.size(); ++move)
  {
    std::size_t &sensor = chosen[move % chosen.size()];
    if (move >= chosen.size())
      put(sensor, -1);
    const SmallMatrix covariance = covariance_of(information);
    std::pair<double, std::size_t> best{-1, 0};
    for (std::size_t k = 0; k < candidates.size(); ++k)
      best = std::max(best, {n_neighbours[k] == 0 ? gain(rows[k], covariance) : -2, k});
    if (best.first < 0)
      throw SolveError(fmt::format("There is room for only {} sensors that are {:g} m apart.", move, spacing));
    put(sensor = best.second, 1);
  }
  std::vector<Point> points(chosen.size());
  std::transform(chosen.begin(), chosen.end(), points.begin(),
                 [&](const std::size_t k) { return nodes.points[candidates[k]]; });
  return points;
}

Estimates SensorPlanner::expect(const std::vector<Point> &points) const
{
  Noise noise = noise_everywhere();
  for (auto &[field, sigma] : noise)
  {
    std::vector<double> readings;
    readings.reserve(points.size());
    for (const Point &point : points)
      readings.push_back(mesh.locator.nearest(point).interpolate(solution.at(field)));
    sigma = std::max(noise_of(settings, field, readings), 1e-6 * sigma); // equal readings have no Noise level
  }
  SmallMatrix information(free.size() + 1, free.size() + 1, 0);
  for (const Point &point : points)
    add_information(rows_at([location = mesh.locator.nearest(point)](const std::vector<double> &values)
                            { return location.interpolate(values); },
                            noise),
                    1, information);
  return make_estimates(family.transforms, free, rows_of(covariance_of(information)));
}

std::vector<unsigned> allowed_nodes(const SensorSettings &settings, const NodalMesh &mesh)
{
  std::vector<bool> is_allowed(mesh.points.size(), settings.allowed_boundaries.empty());
  for (const std::string &name : settings.allowed_boundaries)
  {
    const auto boundary = std::find_if(mesh.boundaries.begin(), mesh.boundaries.end(),
                                       [&](const Boundary &own) { return canonical(own.name) == canonical(name); });
    if (boundary == mesh.boundaries.end())
      throw EntryError({"Allowed boundaries"}, fmt::format("the mesh has no boundary '{}'.", name));
    for (const BoundaryNode &node : boundary->nodes)
      is_allowed[node.node] = true;
  }
  std::vector<unsigned> nodes;
  for (unsigned node = 0; node < mesh.points.size(); ++node)
    if (is_allowed[node] && settings.allowed_region(mesh.points[node]) > 0)
      nodes.push_back(node);
  if (nodes.size() < settings.count)
    throw EntryError({"Allowed region", "Allowed boundaries", "Count"},
                     fmt::format("there are {} sensors, but only {} nodes are allowed.", settings.count, nodes.size()));
  return nodes;
}
} // namespace dealpinn
