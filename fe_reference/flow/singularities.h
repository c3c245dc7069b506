#pragma once

#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
/// Finds the singularities that the boundary conditions and the corners of the domain cause.
class SingularityFinder
{
public:
  /// The arguments must outlive the finder.
  SingularityFinder(const ThermalFlow &problem, const NodalMesh &mesh, const NodalFields &fields);

  /// The strongest one that affects `number`.
  std::optional<Singularity> find_singularity(const ReportedNumber &number) const;

private:
  /// One side of a boundary node.
  struct Side
  {
    unsigned boundary;
    Point normal;
  };

  void find_jumps(unsigned node, const Side &first, const Side &second);
  void find_pressure_singularity();
  bool has_incompatible_gradients(unsigned node, const Side &first, const Side &second) const;
  bool is_singular_corner(unsigned node, const std::set<unsigned> &neighbours) const;
  std::string describe_position(unsigned node) const;

  const ThermalFlow &problem;
  const NodalMesh &mesh;
  const NodalFields &fields;
  std::map<unsigned, std::vector<Side>> sides; ///< of each boundary node
  double max_speed = 0;                        ///< m/s
  double temperature_range = 0;                ///< K
  std::set<unsigned> velocity_jump_nodes;
  std::map<unsigned, Singularity> velocity_jumps;    ///< by boundary
  std::map<unsigned, Singularity> temperature_jumps; ///< by boundary
  std::optional<Singularity> pressure_peak;
};
} // namespace dealpinn
