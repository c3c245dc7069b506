#pragma once

#include "fe_reference/geometry/geometry.h"
#include "fe_reference/geometry/mesh.h"
#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/solvers/fe_solver.h"
#include "plugin/parameters/run_plan.h"

namespace dealpinn
{
/// A shipped parameter file, with some entries changed.
RunPlan shipped(const std::string &name, const std::vector<std::string> &changes = {});

inline const ThermalFlow &get_flow(const RunPlan &plan)
{
  return dynamic_cast<const ThermalFlow &>(*plan.problem);
}

/// The solution on the last of the adaptive refinements of `mesh`, which must outlive it.
MeshSolution solve_adaptively(const Problem &problem, const Mesh &mesh, const Adaptivity &adaptivity);

/// [0, length] × [-half_height, half_height]. Its boundaries are left, right, bottom and top.
std::shared_ptr<const Geometry> rectangle(double length, double half_height, unsigned n_refinements);

/// A power-law fluid in a rectangle with four walls at rest.
ThermalFlow power_law_problem(double consistency, double index);

using ExactField = std::function<double(const Point &)>;

/// Conduction with this temperature on all boundaries.
ThermalFlow conduction_problem(const std::vector<std::string> &names, const ExactField &temperature);

/// With these entries of Geometry/File.
std::shared_ptr<const Geometry> mesh_file(const std::filesystem::path &file,
                                          const std::vector<std::string> &changes = {});

/// The L2 norm of the nodal error over that of the exact field.
double relative_error(const NodalMesh &mesh, const std::vector<double> &values, const ExactField &exact);

/// Couette flow between y = ±half_height with the viscosity η0 exp(-b (T - Tw)), which has an exact solution.
struct HeatedCouette
{
  double half_height = 1e-3;
  double speed = 1;
  double viscosity = 1e3;
  double sensitivity = 0.02;
  double conductivity = 2;
  double wall_temperature = 400;

  double velocity(const Point &point) const;
  double temperature(const Point &point) const;
  ThermalFlow problem() const;

private:
  double beta() const { return std::asinh(std::sqrt(sensitivity * viscosity * speed * speed / conductivity / 8)); }
};
} // namespace dealpinn
