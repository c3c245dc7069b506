#pragma once

#include "fe_reference/fitting/sensitivities.h"
#include "fe_reference/sensors/virtual_sensors.h"

namespace dealpinn
{
/// What sensors would tell about some parameters, by the finite element solution at their stated values.
class SensorPlanner
{
public:
  /// The numbers 0 give the stated values, and `solution` is that for them. All ranks call this together. Throws
  /// SolveError.
  SensorPlanner(const InverseProblem &family, const Mesh &mesh, NodalFields solution, const SensorSettings &settings);

  /// Nodes among `candidates` that give the least sum of the parameters' relative variances, as far as moving one
  /// sensor at a time finds. Throws SolveError if there is no room for all.
  std::vector<Point> place(const std::vector<unsigned> &candidates) const;

  /// With the standard errors that sensors at these points would give.
  Estimates expect(const std::vector<Point> &points) const;

private:
  using Noise = std::map<Field, double>;
  Noise noise_everywhere() const; ///< of sensors on all nodes

  /// For each measured field, its derivatives by the parameters and then by the pressure's level, over its noise.
  using Rows = std::vector<std::vector<double>>;
  Rows rows_at(const std::function<double(const std::vector<double> &)> &read, const Noise &noise) const;

  const InverseProblem &family;
  std::vector<double> free;
  const Mesh &mesh;
  NodalFields solution;
  const SensorSettings &settings;
  std::vector<NodalFields> slopes;
  std::map<Field, double> level_scales; ///< of the floating fields
};

/// The nodes on which the settings allow a sensor. Throws EntryError.
std::vector<unsigned> allowed_nodes(const SensorSettings &settings, const NodalMesh &mesh);
} // namespace dealpinn
