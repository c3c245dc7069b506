#pragma once

#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/physics/thermal_flow.h"

#include <map>

// A problem's conditions at the nodes of a mesh.
namespace dealpinn
{
/// What the conditions fix of the velocity at a node.
struct VelocityConstraint
{
  /// Orthonormal directions, each with the boundary that constrains the velocity along it.
  std::vector<std::pair<Point, unsigned>> directions;
  Point value{}; ///< m/s; zero unless all directions are constrained
};

struct TemperatureConstraint
{
  double value; ///< K
  unsigned boundary;
};

/// Where boundaries meet, a wall at rest takes precedence, then a moving one, and then the earlier boundary.
std::map<unsigned, VelocityConstraint> find_velocity_constraints(const ThermalFlow &problem, const NodalMesh &mesh);

/// Where boundaries meet, the node has the mean of their temperatures.
std::map<unsigned, TemperatureConstraint> find_temperature_constraints(const ThermalFlow &problem,
                                                                       const NodalMesh &mesh);

/// At each node of each boundary that states a temperature, in K.
inline std::vector<double> get_stated_temperatures(const ThermalFlow &problem, const NodalMesh &mesh)
{
  return problem.get_stated_values(Field::T, mesh);
}

/// The boundaries through which a given velocity, flow rate or pressure difference drives a net inflow.
std::vector<unsigned> find_inlets(const ThermalFlow &problem, const NodalMesh &mesh);

/// Throws EntryError, with whole paths, where a formula leaves its range, a wall can't slide, or the given velocities
/// fill a closed domain.
void check_on_mesh(ThermalFlow problem, const NodalMesh &mesh);
} // namespace dealpinn
