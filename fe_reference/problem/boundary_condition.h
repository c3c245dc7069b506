#pragma once

#include "fe_reference/base/registry.h"
#include "fe_reference/problem/expression.h"
#include "fe_reference/problem/parameters.h"

namespace dealpinn
{
/// What a condition on a scalar field prescribes. The solvers branch on this alone.
enum class ConditionKind
{
  value,    ///< Dirichlet
  flux,     ///< the outward normal flux, which may depend on the fields: Neumann or Robin
  periodic, ///< the value and the flux are those on the opposite boundary
  unknown   ///< nothing, so only a network with measurements can solve the problem
};

/// What the data of a condition may depend on, beside its parameters.
struct BoundaryState
{
  Expression value;       ///< of the field
  Expression normal_flux; ///< of the field's own equation; for a condition of a custom equation only
  Expression advection;   ///< ρ c u·n, in W/m²/K; for a heat condition only
};

/// A type of condition on a scalar field.
struct BoundaryCondition
{
  /// `Model` has the constant `kind`, `parameters()` and `get_data`.
  template <typename Model>
  static BoundaryCondition describe_model()
  {
    return {Model::kind, Model::parameters(), &Model::get_data};
  }

  ConditionKind kind;
  std::vector<Parameter> parameters; ///< its entries, which must be set; conditions share an entry of one name

  /// The prescribed value or outward flux, from the `values` of the parameters.
  Expression (*get_data)(const BoundaryState &state, const std::vector<Expression> &values);
};

/// The choices of the entry Type, for a field of a custom equation.
Registry<BoundaryCondition> &boundary_conditions();
} // namespace dealpinn

#define DEALPINN_REGISTER_BOUNDARY_CONDITION(Model, name)                                                              \
  [[maybe_unused]] static const bool registered_condition_##Model =                                                    \
      dealpinn::boundary_conditions()                                                                                  \
          .insert_or_assign(name, dealpinn::BoundaryCondition::describe_model<Model>())                                \
          .second;
