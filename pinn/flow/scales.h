#pragma once

#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/physics/thermal_flow.h"
#include "pinn/sampling/collocation_point.h"

#include <map>

namespace dealpinn
{
/// The typical sizes of a flow, in SI units.
struct Scales
{
  double extent = 0;   ///< the longest side of the bounding box
  double length = 0;   ///< the greatest half-thickness
  double thinnest = 0; ///< the least one
  double speed = 0;
  double pressure = 0;
  double base_temperature = 0;
  double temperature = 1;        ///< a difference
  double temperature_factor = 1; ///< on the viscosity, at the base temperature
  double base_pressure = 0;      ///< the level around which the pressure varies
  bool is_isothermal = false;    ///< no condition, source or measurement makes the temperature vary

  /// The stress, before the temperature factor, of a shear flow at `speed` over a length.
  double stress(const Material &material, const double over_length) const
  {
    return material.viscosity(speed / over_length).value * speed / over_length;
  }
};

/// The pressures, in Pa, at the nodes of the boundaries that state a normal stress.
std::vector<double> get_stated_pressures(const ThermalFlow &problem, const NodalMesh &mesh);

/// Whether a boundary moves or there is a load.
bool has_driving_force(const ThermalFlow &problem, const NodalMesh &mesh, const CollocationPoints &nodes);

/// Estimates the scales by lubrication theory, from the problem, the local thickness at each node and the measured
/// values. Throws InputError if nothing sets the fluid in motion.
Scales estimate_scales(const ThermalFlow &problem,
                       const NodalMesh &mesh,
                       const CollocationPoints &nodes,
                       const std::map<Field, std::vector<double>> &measured);
} // namespace dealpinn
