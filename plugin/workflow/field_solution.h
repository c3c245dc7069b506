#pragma once

#include "fe_reference/problem/quantity.h"
#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// Nodal values that are no field of the problem, by their name in a VTU file.
using NodalArrays = std::map<std::string, std::vector<double>>;

/// The fields of a problem as functions of the position, whichever method has found them.
class FieldSolution
{
public:
  virtual ~FieldSolution() = default;

  /// One rank may call this alone.
  virtual NodalFields evaluate_fields(const std::vector<Point> &points) const = 0;

  /// All ranks of `target` call this together.
  virtual NodalFields evaluate_at_nodes(const Mesh &target) const { return evaluate_fields(target.nodes.points); }

  /// One standard deviation of the fields that have one. By default it is interpolated from `nodal_uncertainty`.
  virtual NodalFields evaluate_uncertainty(const std::vector<Point> &points) const;

  /// `values`, which are given at the nodes of `mesh`, at those of `target`. All ranks call this together.
  NodalFields transfer_values(const NodalFields &values, const Mesh &target) const;

  std::vector<Field> floating_fields;     ///< known only up to a constant
  std::vector<Field> undetermined_fields; ///< not determined by the data
  std::shared_ptr<const Mesh> mesh;       ///< of all nodal values; null if there are none
  NodalFields nodal_uncertainty;
  NodalArrays nodal_arrays;
};

class FiniteElementSolution : public FieldSolution
{
public:
  FiniteElementSolution(const Problem &problem, std::shared_ptr<const Mesh> mesh, NodalFields fields);

  NodalFields evaluate_fields(const std::vector<Point> &points) const override;
  NodalFields evaluate_at_nodes(const Mesh &target) const override { return transfer_values(fields, target); }

private:
  NodalFields fields;
};

class FormulaSolution : public FieldSolution
{
public:
  explicit FormulaSolution(std::map<Field, Quantity> formulas_) : formulas(std::move(formulas_)) {}

  NodalFields evaluate_fields(const std::vector<Point> &points) const override;

private:
  std::map<Field, Quantity> formulas;
};
} // namespace dealpinn
