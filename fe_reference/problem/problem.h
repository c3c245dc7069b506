#pragma once

#include "fe_reference/problem/field.h"
#include "fe_reference/problem/parameters.h"

#include <memory>

namespace dealpinn
{
struct NodalMesh;

/// The equations, boundary conditions and parameters that every solver reads. A run never changes its problem.
/// Boundaries are indexed as in the mesh.
class Problem
{
public:
  virtual ~Problem() = default;

  /// The name under which the finite element solver and the PINN formulation of this class are registered.
  virtual std::string get_kind() const = 0;

  virtual std::vector<Field> get_fields(unsigned dim) const = 0;
  virtual ParameterSet get_parameters() const = 0;

  /// A copy in which the parameters with the indices in `values` have those values.
  virtual std::shared_ptr<const Problem> replace_parameters(const ParameterValues &values) const = 0;

  /// The fields that the conditions determine only up to a constant.
  virtual std::vector<Field> get_floating_fields() const { return {}; }

  /// Whether virtual measurements of the kind `boundary` include `field` on this boundary.
  virtual bool has_boundary_data(const Field &field, std::size_t boundary) const = 0;

  /// The values of `field` that the boundary conditions state, at each node of each boundary that states one.
  virtual std::vector<double> get_stated_values(const Field &field, const NodalMesh &mesh) const = 0;

  /// In Pa: the scale against which a constant pressure in `fields` is measured. It is zero without flow.
  virtual double estimate_pressure_scale(const NodalMesh & /*mesh*/, const NodalFields & /*fields*/) const { return 0; }

  /// The memory that the finite element solver needs for each quadrilateral or hexahedron.
  virtual double estimate_cell_bytes(unsigned dim) const = 0;

  /// Whether the solver accepts a mesh that is refined locally.
  virtual bool allows_local_refinement() const { return true; }
};
} // namespace dealpinn
