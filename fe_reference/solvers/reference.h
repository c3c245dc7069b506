#pragma once

#include "fe_reference/geometry/mesh.h"
#include "fe_reference/problem/problem.h"

#include <map>

namespace dealpinn
{
inline Point velocity_at(const NodalFields &fields, const std::size_t node)
{
  return {fields.at(Field::ux)[node], fields.at(Field::uy)[node],
          fields.count(Field::uz) != 0 ? fields.at(Field::uz)[node] : 0};
}

/// What crosses one boundary. In 2D all of it is for each metre of width.
struct BoundaryBalance
{
  std::string name;
  double flow_rate = 0;         ///< outward, m³/s
  Point force{};                ///< of the fluid on the boundary, N
  double power = 0;             ///< that the boundary gives to the fluid, W
  double heat_flow = 0;         ///< conducted outward, W
  double mixed_temperature = 0; ///< K; weighted by the flow, or by the area where no net flow passes
  double mean_pressure = 0;     ///< Pa, over the area
};

/// What crosses the boundaries of one field of a GenericProblem.
struct FieldBalance
{
  std::vector<double> boundary_fluxes; ///< outward, integrated over each boundary
  double conductance;                  ///< about the flux that a unit difference of the field drives through the domain
};

/// A finite element solution.
struct Reference
{
  NodalFields fields;
  std::vector<NodalFields> variations; ///< the fields of the variations of NewtonOptions
  std::vector<BoundaryBalance> boundaries;
  std::map<Field, FieldBalance> field_balances; ///< of a GenericProblem
  double dissipated_power = 0;                  ///< W
  std::size_t n_dofs = 0;
  unsigned n_newton_steps = 0;  ///< on all meshes together
  double linear_iterations = 0; ///< for each Newton step on the last mesh
  double seconds = 0;
};

/// Rounds of refinement where the solution is least accurate.
struct Adaptivity
{
  unsigned n_rounds = 0;
  double refinement_fraction = 0.2; ///< of the cells that a round splits
};

/// Solves on the geometry's coarser meshes first. All ranks call it together, and each gets the whole result. Throws
/// SolveError.
Reference solve(const Problem &problem, const Mesh &mesh);

/// The geometry's coarser meshes, and then the mesh itself, which must outlive the list.
std::vector<std::shared_ptr<const Mesh>> list_mesh_levels(const Mesh &mesh);

/// Shifts each of `floating_fields` in `fields` to a mean of zero over the volume.
void remove_means(const std::vector<Field> &floating_fields, const NodalMesh &mesh, NodalFields &fields);

/// `fields`, which are given at the nodes of `mesh`, at `points`.
NodalFields interpolate_fields(const NodalFields &fields, const Mesh &mesh, const std::vector<Point> &points);

/// Fields of one mesh at the nodes of another mesh of the same domain. All ranks call it together.
NodalFields transfer(const NodalFields &fields, const Mesh &from, const NodalMesh &to);
} // namespace dealpinn
