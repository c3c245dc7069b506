#pragma once

#include "fe_reference/base/random.h"
#include "fe_reference/flow/boundary_values.h"
#include "fe_reference/solvers/reference.h"
#include "tests/cases.h"

#include <fmt/format.h>

namespace dealpinn
{
/// A seeded, realistic setting of the calender (even seeds) or of the die (odd seeds) on a coarse mesh: any law, an
/// index of 0.15 to 1, 0.1 to 0.4 W/m/K, 20 to 80 kJ/mol, 0.05 to 2 m/s, walls up to 50 K colder than the inflow, and
/// slip. A quarter of the settings have no viscous heating, so that the maximum principle bounds T from both sides.
class RandomProcess
{
public:
  explicit RandomProcess(const unsigned seed) : random(seed, Stream::boundary)
  {
    speed = draw_logarithmic(0.05, 2);
    inflow_temperature = draw(350, 420);
    stress = draw_logarithmic(3e4, 5e5);
    set("Steps", "reference");
    if (seed % 2 == 0)
      draw_calender();
    else
      draw_die();
    set("Boundary conditions/inlet/Heat", "inflow temperature");
    set("Boundary conditions/inlet/Temperature", inflow_temperature);
    set("Boundary conditions/outlet/Flow", "open");
    set("Material/Density", draw(950, 1300));
    set("Material/Heat capacity", draw(1500, 2200));
    set("Material/Thermal conductivity", draw(0.1, 0.4));
    set("Material/Heating factor", draw(0, 1) < 0.25 ? 0 : 1);
    draw_viscosity_law();
    draw_temperature_law();
    set("Reference/Scorch/Time", 300);
  }

  RunPlan get_plan(const std::vector<std::string> &changes = {}) const
  {
    Input changed = input;
    for (const std::string &change : changes)
      changed.set(change);
    return read_run_plan(changed);
  }

private:
  double draw(const double lower, const double upper) { return lower + (upper - lower) * random.uniform(); }
  double draw_logarithmic(const double lower, const double upper)
  {
    return lower * std::pow(upper / lower, draw(0, 1));
  }
  std::string draw_name(const std::vector<std::string> &names) { return random.choose(names, 1).front(); }

  template <typename Value>
  void set(const std::string &path, const Value &value)
  {
    input.set(fmt::format("{}={}", path, value));
  }

  void draw_walls(const std::map<std::string, double> &wall_speeds)
  {
    const bool slips = draw(0, 1) < 0.3;
    const double slip_coefficient = stress / (speed * draw_logarithmic(0.02, 0.5));
    const std::string heat = draw_name({"fixed temperature", "fixed temperature", "convection", "insulated"});
    const double temperature = inflow_temperature - draw(0, 50);
    const double transfer_coefficient = draw_logarithmic(200, 5000);
    for (const auto &[name, wall_speed] : wall_speeds)
    {
      const std::string section = "Boundary conditions/" + name + "/";
      set(section + "Flow", slips ? "Navier slip" : wall_speed > 0 ? "moving wall" : "no slip");
      set(section + "Speed", wall_speed);
      set(section + "Slip coefficient", slip_coefficient);
      set(section + "Heat", heat);
      set(section + "Temperature", temperature);
      set(section + "Heat transfer coefficient", transfer_coefficient);
    }
  }

  void draw_calender()
  {
    const double radius = draw(0.1, 0.4);
    const double gap = draw_logarithmic(0.3e-3, 2e-3);
    const double length = std::sqrt(radius * gap);
    set("Geometry/Calender/Roll radius", radius);
    set("Geometry/Calender/Gap", gap);
    set("Geometry/Calender/Inlet position", -draw(2.5, 5) * length);
    set("Geometry/Calender/Cells", "60, 12");
    if (draw(0, 1) < 0.5)
      set("Geometry/Calender/Outlet position", 0.45 * length);
    set("Boundary conditions/inlet/Flow", "open");
    draw_walls({{"top roll", speed}, {"bottom roll", speed / draw(1, 1.5)}});
    shear_rate = speed / gap;
  }

  void draw_die()
  {
    constexpr double land_height = 4e-3;
    set("Geometry/Model name", "file");
    set("Geometry/File/File name", DEALPINN_SOURCE_DIR "/meshes/die.msh");
    set("Geometry/File/Length unit", "mm");
    set("Boundary conditions/inlet/Flow", "flow rate");
    set("Boundary conditions/inlet/Flow rate", speed * land_height);
    draw_walls({{"wall", 0}});
    shear_rate = 6 * speed / land_height;
  }

  /// The law has `stress` at `shear_rate`.
  void draw_viscosity_law()
  {
    const std::string law = draw_name({"newtonian", "power law", "carreau-yasuda", "cross", "herschel-bulkley"});
    const std::string section = "Material/" + law + "/";
    const double index = draw(0.15, 1);
    const double time = draw_logarithmic(0.05, 10);
    const double yield_stress = law == "herschel-bulkley" ? draw(0.05, 0.6) * stress : 0;
    const double viscosity = stress / shear_rate;
    set("Material/Viscosity model", law);
    set(section + (law == "newtonian" ? "Viscosity" : "Index"), law == "newtonian" ? viscosity : index);
    if (law == "power law" || law == "herschel-bulkley")
      set(section + "Consistency", (stress - yield_stress) / std::pow(shear_rate, index));
    if (law == "herschel-bulkley")
      set(section + "Yield stress", yield_stress);
    if (law == "carreau-yasuda" || law == "cross")
    {
      set(section + "Relaxation time", time);
      set(section + "Zero shear viscosity", viscosity * (1 + std::pow(time * shear_rate, 1 - index)));
    }
  }

  /// The law has the slope of Arrhenius's at the inflow temperature.
  void draw_temperature_law()
  {
    const std::string law = draw_name({"arrhenius", "wlf", "exponential"});
    const std::string section = "Material/" + law + "/";
    const double energy = draw(20e3, 80e3);
    const double sensitivity = energy / (8.314462618 * inflow_temperature * inflow_temperature);
    const double c2 = draw(120, 200);
    set("Material/Temperature model", law);
    set(section + "Reference temperature", inflow_temperature);
    if (law == "arrhenius")
      set(section + "Activation energy", energy);
    if (law == "exponential")
      set(section + "Sensitivity", sensitivity);
    if (law == "wlf")
    {
      set(section + "C1", sensitivity * c2 / std::log(10));
      set(section + "C2", c2);
    }
  }

  Random random;
  Input input;
  double speed;              ///< m/s, of the faster roll or in the die's land
  double inflow_temperature; ///< K
  double stress;             ///< Pa
  double shear_rate = 0;     ///< 1/s
};

/// The heat that leaves through all boundaries less the heat released, over the largest of those heat flows.
inline double get_heat_imbalance(const ThermalFlow &problem, const Reference &reference)
{
  const double released = problem.material.heating_factor * reference.dissipated_power;
  double advected = 0;
  double conducted = 0;
  for (const BoundaryBalance &boundary : reference.boundaries)
  {
    advected += problem.material.volumetric_heat_capacity() * boundary.flow_rate * boundary.mixed_temperature;
    conducted += boundary.heat_flow;
  }
  const double scale = released > 0 ? released : std::max(std::abs(conducted), 1e-6 * reference.dissipated_power);
  return std::abs(advected + conducted - released) / scale;
}

/// The distance of T, in K, below the coldest boundary or, without viscous heating, above the hottest one.
inline double
get_bound_violation(const ThermalFlow &problem, const NodalMesh &mesh, const std::vector<double> &temperature)
{
  const std::vector<double> stated = get_stated_temperatures(problem, mesh);
  const auto [coldest, hottest] = std::minmax_element(stated.begin(), stated.end());
  const auto [lowest, highest] = std::minmax_element(temperature.begin(), temperature.end());
  return std::max({0.0, *coldest - *lowest, problem.material.heating_factor == 0 ? *highest - *hottest : 0});
}
} // namespace dealpinn
