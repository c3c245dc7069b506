#pragma once

#include "fe_reference/base/registry.h"
#include "fe_reference/problem/formula.h"
#include "fe_reference/problem/problem.h"

namespace dealpinn
{
class Geometry;

/// What the entries of an Equation depend on.
struct EquationContext
{
  Input input; ///< with boundaries by their names; empty for the parameter reference, which then has placeholders
  std::shared_ptr<const Geometry> geometry;
  std::vector<std::string> boundary_names;
  unsigned dim = 2;
  Constants constants{};
};

/// A choice of the entry Equations. It declares its entries and makes a Problem of their values. All functions throw
/// InputError, with the file and the line.
class Equation
{
public:
  explicit Equation(EquationContext context_) : context(std::move(context_)) {}
  Equation(const Equation &) = delete;
  Equation &operator=(const Equation &) = delete;
  virtual ~Equation() = default;

  /// Binds its members to entries below the top level, such as those in Boundary conditions.
  virtual void declare_entries(const Section &top) = 0;

  /// The fields that other entries may name. The problem may have fewer.
  virtual std::vector<Field> get_declared_fields() const = 0;

  /// Is called once the entries are set.
  virtual std::shared_ptr<const Problem> make_problem() const = 0;

  /// Checks the conditions, for a run with a mesh.
  virtual void validate_conditions() const {}

  /// Checks that the conditions determine a solution, for a reference or a forward network.
  virtual void require_well_posed() const {}

  /// The checks that need the nodes of a mesh.
  virtual void validate_on_mesh(const NodalMesh & /*mesh*/) const {}

protected:
  const EquationContext context;
};

Registry<std::function<std::shared_ptr<Equation>(EquationContext)>> &equations();
} // namespace dealpinn

/// `Model` derives from Equation, and has its constructor.
#define DEALPINN_REGISTER_EQUATION(Model, name)                                                                        \
  [[maybe_unused]] static const bool registered_##Model =                                                              \
      dealpinn::equations()                                                                                            \
          .insert_or_assign(name, [](dealpinn::EquationContext context)                                                \
                            { return std::make_shared<Model>(std::move(context)); })                                   \
          .second;
