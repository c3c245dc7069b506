#pragma once

#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
/// The pointwise difference of two solutions, at the nodes of the finer one. Errors of opposite signs can cancel in a
/// reported number on one mesh and not on the next, but they do not cancel here.
class SolutionDifference
{
public:
  /// The arguments must outlive it. All ranks construct it together.
  SolutionDifference(const ThermalFlow &problem, const MeshSolution &finer, const MeshSolution &coarser);

  /// The change of `number` that the absolute differences of its field suggest, in its unit.
  double get_gross_change(const ReportedNumber &number) const;

private:
  /// One field of both solutions.
  struct FieldPair
  {
    const std::vector<double> *finer;
    std::vector<double> coarser;

    double get_difference(const std::size_t node) const { return std::abs((*finer)[node] - coarser[node]); }
  };

  /// The mean difference over the nodes of a boundary, weighted by their area times `get_weight`.
  template <typename Weight>
  double get_boundary_mean(const FieldPair &field, unsigned boundary, const Weight &get_weight) const;
  double get_outflow(const BoundaryNode &node) const;
  double get_relative_pressure_change() const;
  double get_relative_velocity_change() const;

  /// The largest difference where either solution exceeds the less extreme peak. `sign` is -1 for a minimum.
  static double get_peak_change(const FieldPair &field, double sign);

  const ThermalFlow &problem;
  const NodalMesh &mesh;
  const Reference &reference;              ///< the finer one
  std::map<std::string, FieldPair> fields; ///< and path integrals, by name
  double relative_pressure_change = 0;
  double relative_velocity_change = 0;
};
} // namespace dealpinn
