#pragma once

#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/problem/equation.h"

namespace dealpinn
{
/// The entries of a ThermalFlow: Inertia, Material and Boundary conditions.
class FlowEquation : public Equation
{
public:
  FlowEquation(EquationContext context, bool with_flow, bool with_heat);

  void declare_entries(const Section &top) override;
  std::vector<Field> get_declared_fields() const override { return {built_in_fields.begin(), built_in_fields.end()}; }
  std::shared_ptr<const Problem> make_problem() const override;
  void validate_conditions() const override;
  void require_well_posed() const override;
  void validate_on_mesh(const NodalMesh &mesh) const override;

  /// With the present values of the entries.
  ThermalFlow make_flow() const;

  /// Sets the entries of the two chosen laws to their values in `material`.
  void set_laws(const Material &material);

  std::string viscosity_model = "power law";

private:
  ThermalFlow entry_values; ///< without the laws
  std::string temperature_model = "arrhenius";
  std::map<std::string, BoundLaw> viscosity_laws;
  std::map<std::string, BoundLaw> temperature_laws;
};
} // namespace dealpinn
