#pragma once

#include "fe_reference/problem/boundary_condition.h"
#include "fe_reference/problem/formula.h"
#include "fe_reference/problem/problem.h"

namespace dealpinn
{
/// The condition on one field at one boundary.
struct Condition
{
  ConditionKind kind = ConditionKind::flux;
  Expression data{}; ///< the value, which holds no field, or the outward normal flux
};

/// capacity ∂u/∂t + div(flux) = source, for one field u. The terms may hold the fields and their first derivatives.
struct BalanceLaw
{
  /// flux·n.
  Expression get_normal_flux() const;

  /// div(flux) - source.
  Expression get_residual() const;

  Field field;
  std::vector<Expression> flux; ///< one component for each axis
  Expression source{};
  std::vector<Condition> conditions{};       ///< for each boundary
  Expression capacity = 1;                   ///< unused in a steady problem
  std::optional<Expression> initial_value{}; ///< from which Newton's method starts
  unsigned degree = 2;                       ///< of the finite element
};

/// Two boundaries of which the second is the first, translated along an axis.
struct PeriodicPair
{
  unsigned lower_boundary;
  unsigned upper_boundary;
  unsigned axis;
  double period;                                    ///< m
  std::vector<std::pair<unsigned, unsigned>> nodes; ///< on the lower and on the upper boundary
};

/// A system of balance laws in symbolic form. The generic finite element solver and the generic formulation derive all
/// that they need from its expressions.
struct GenericProblem : Problem
{
  static constexpr const char *kind = "generic";

  std::string get_kind() const override { return kind; }
  std::vector<Field> get_fields(unsigned dim) const override;
  ParameterSet get_parameters() const override;
  std::shared_ptr<const Problem> replace_parameters(const ParameterValues &values) const override;
  std::vector<Field> get_floating_fields() const override;
  bool has_boundary_data(const Field &field, std::size_t boundary) const override;
  std::vector<double> get_stated_values(const Field &field, const NodalMesh &mesh) const override;
  double estimate_cell_bytes(unsigned dim) const override;
  bool allows_local_refinement() const override;

  /// The values of `expression`, which holds no field, at `points` with these outward `normals`, if it needs them.
  std::vector<double> evaluate_at(const Expression &expression,
                                  const std::vector<Point> &points,
                                  const std::vector<Point> &normals = {}) const;

  /// The same at the nodes of a boundary.
  std::vector<double> evaluate_on(const Expression &expression, const NodalMesh &mesh, std::size_t boundary) const;

  /// On a periodic boundary all fields are periodic. Throws EntryError for one that has no partner with the same nodes.
  std::vector<PeriodicPair> find_periodic_pairs(const NodalMesh &mesh) const;

  std::vector<BalanceLaw> laws; ///< Variable::index of a field is its position here
  Constants constants;          ///< the parameters
};
} // namespace dealpinn
