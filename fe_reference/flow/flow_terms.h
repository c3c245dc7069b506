#pragma once

#include "fe_reference/flow/cell_work.h"

#include <deal.II/base/symmetric_tensor.h>

namespace dealpinn
{
/// The weak form of momentum and mass. Calls must follow the iterates, since the matrix carries their stress.
template <int dim>
class FlowTerms
{
public:
  explicit FlowTerms(CellWork<dim> &work_)
      : work(work_), problem(work.space.problem),
        fluids(problem.with_flow
                   ? work.space.mesh.triangulation->n_locally_owned_active_cells() * work.values.n_quadrature_points
                   : 0),
        shape_strain(work.values.dofs_per_cell),
        strains(work.values.n_quadrature_points * n_strains, work.velocity_dofs.size()), stresses(strains),
        viscous(work.velocity_dofs.size())
  {
  }

  /// Returns the viscous work.
  Heating add_volume(const unsigned q, const LocalSolution<dim> &solution)
  {
    Fluid &fluid = fluids[work.own_cell * work.values.n_quadrature_points + q];
    fluid = update_fluid(fluid, solution);
    for (const unsigned i : work.velocity_dofs)
    {
      shape_strain[i] = work.values[dealii::FEValuesExtractors::Vector(0)].symmetric_gradient(i, q);
      work.shape_shear_rate[i] = 2 * (fluid.strain_rate * shape_strain[i]) / fluid.shear_rate;
    }
    add_stress(q, solution, fluid);
    if (problem.with_inertia && work.linearisation != Linearisation::newtonian)
      add_inertia(q, solution);
    const double squared_rate = 2 * (fluid.strain_rate * fluid.strain_rate);
    return {fluid.viscosity * squared_rate, fluid.viscosity_by_temperature * squared_rate,
            fluid.viscosity_by_shear_rate * squared_rate + 2 * fluid.viscosity * fluid.shear_rate};
  }

  /// After the last quadrature point. The viscous block is most of the work, so it is one product of matrices.
  void finish_cell()
  {
    stresses.Tmmult(viscous, strains);
    const std::vector<unsigned> &dofs = work.velocity_dofs;
    for (std::size_t i = 0; i < dofs.size(); ++i)
      for (std::size_t j = 0; j < dofs.size(); ++j)
        work.matrix(dofs[i], dofs[j]) += viscous(i, j);
  }

  /// Returns the traction, in Pa, that the condition puts on the fluid. `pressure` is that of a given flow rate.
  Point
  add_face(const unsigned q, const LocalSolution<dim> &solution, const FlowBoundary &condition, const double pressure)
  {
    const dealii::FEFaceValues<dim> &values = work.face_values;
    const Point normal = to_point<dim>(values.normal_vector(q));
    const double friction =
        condition.flow == FlowCondition::navier_slip ? condition.slip_coefficient(solution.point) : 0;
    Point traction = add_scaled(condition.traction_at(solution.point, normal), -pressure, normal);
    if (friction > 0)
      traction =
          add_scaled(traction, -friction,
                     add_scaled(to_point<dim>(solution.velocity), -1, condition.velocity_at(solution.point, normal)));
    for (const unsigned i : work.velocity_dofs)
    {
      const double test = values.shape_value(i, q) * values.JxW(q);
      work.residual[i] -= traction.at(work.axis_of[i]) * test;
      for (const unsigned j : work.velocity_dofs)
        work.matrix(i, j) += work.axis_of[i] == work.axis_of[j] ? friction * values.shape_value(j, q) * test : 0;
    }
    return traction;
  }

private:
  using Symmetric = dealii::SymmetricTensor<2, dim>;
  static constexpr unsigned n_strains = Symmetric::n_independent_components;

  /// The fluid at one quadrature point, in SI units.
  struct Fluid
  {
    Symmetric strain_rate;
    double temperature = 0;
    double shear_rate = 0; ///< regularised; 0 before the first step
    double viscosity = 0;
    double viscosity_by_shear_rate = 0;
    double viscosity_by_temperature = 0;
    Symmetric direction; ///< the stress over viscosity × shear rate, as the last step predicted it
  };

  /// Plain Newton overshoots where a shear-thinning fluid is nearly rigid. So the matrix takes the direction of the
  /// stress from the linearised step before, not from the new strain rate, and limits its size to 1. This is the
  /// primal-dual method of Chan, Golub and Mulet (1999). The two agree at the solution, so convergence stays quadratic.
  Fluid update_fluid(const Fluid &before, const LocalSolution<dim> &solution) const
  {
    const Material &material = problem.material;
    Fluid fluid;
    fluid.strain_rate = dealii::symmetrize(solution.velocity_gradient);
    fluid.temperature = solution.temperature;
    fluid.shear_rate =
        std::sqrt(2 * (fluid.strain_rate * fluid.strain_rate) + std::pow(material.minimum_shear_rate, 2));

    const bool is_newtonian = work.linearisation == Linearisation::newtonian;
    const LawCurve law = material.viscosity(is_newtonian ? 1.0 : fluid.shear_rate);
    const LawCurve factor = problem.with_heat
                                ? material.temperature_factor(std::max(fluid.temperature, lowest_law_temperature))
                                : LawCurve{1, 0, 0};
    fluid.viscosity = law.value * factor.value;
    fluid.viscosity_by_shear_rate = is_newtonian ? 0 : law.slope * factor.value;
    fluid.viscosity_by_temperature = fluid.temperature > lowest_law_temperature ? law.value * factor.slope : 0;

    fluid.direction = 2 / fluid.shear_rate * fluid.strain_rate;
    if (before.viscosity_by_shear_rate < 0)
    {
      const double rate_change =
          2 * (before.strain_rate * (fluid.strain_rate - before.strain_rate)) / before.shear_rate;
      Symmetric stress = 2 * before.viscosity * fluid.strain_rate +
                         before.viscosity_by_shear_rate * rate_change * before.shear_rate * before.direction;
      stress *= std::exp(std::clamp(
          before.viscosity_by_temperature / before.viscosity * (fluid.temperature - before.temperature), -10.0, 10.0));
      fluid.direction = stress / std::max(fluid.viscosity * fluid.shear_rate, std::sqrt(stress * stress / 2));
    }
    return fluid;
  }

  void add_stress(const unsigned q, const LocalSolution<dim> &solution, const Fluid &fluid)
  {
    const dealii::FEValues<dim> &values = work.values;
    const double volume = values.JxW(q);
    const Point force = value_at(problem.body_force, solution.point);
    for (std::size_t column = 0; column < work.velocity_dofs.size(); ++column)
    {
      const unsigned i = work.velocity_dofs[column];
      const double divergence = dealii::trace(shape_strain[i]) * volume;
      const double stretching = work.shape_shear_rate[i] * fluid.shear_rate * volume; // 2 ε(u) : ε(v)
      work.residual[i] += fluid.viscosity * stretching - solution.pressure * divergence -
                          force[work.axis_of[i]] * values.shape_value(i, q) * volume;

      const double thinning =
          fluid.viscosity_by_shear_rate * fluid.shear_rate * (fluid.direction * shape_strain[i]) * volume;
      const Symmetric stress =
          2 * fluid.viscosity * volume * shape_strain[i] + 2 * thinning / fluid.shear_rate * fluid.strain_rate;
      for (unsigned k = 0; k < n_strains; ++k) // the diagonal comes first, and the others count twice
      {
        strains(q * n_strains + k, column) = shape_strain[i].access_raw_entry(k);
        stresses(q * n_strains + k, column) = (k < dim ? 1 : 2) * stress.access_raw_entry(k);
      }
      work.stiffness[i] += fluid.viscosity * volume * values.shape_grad(i, q).norm_square();
      for (const unsigned j : work.pressure_dofs)
      {
        work.matrix(i, j) -= divergence * values.shape_value(j, q);
        work.matrix(j, i) -= divergence * values.shape_value(j, q);
      }
      if (work.linearisation == Linearisation::coupled)
        for (const unsigned j : work.temperature_dofs)
          work.matrix(i, j) += fluid.viscosity_by_temperature * stretching * values.shape_value(j, q);
    }
    add_mass(q, fluid);
  }

  void add_mass(const unsigned q, const Fluid &fluid)
  {
    const dealii::FEValues<dim> &values = work.values;
    for (const unsigned i : work.pressure_dofs)
    {
      const double test = values.shape_value(i, q) * values.JxW(q);
      work.residual[i] -= dealii::trace(fluid.strain_rate) * test;
      work.stiffness[i] += test / fluid.viscosity;
      for (const unsigned j : work.pressure_dofs)
        work.matrix(i, j) -= work.space.uses_multigrid ? test * values.shape_value(j, q) / fluid.viscosity : 0;
    }
    if (work.space.degree == 1)
      stabilise_pressure(q, fluid);
  }

  /// A linear velocity alone does not determine a linear pressure. This is the term of Brezzi and Pitkäranta (1984),
  /// with the cell's least width.
  void stabilise_pressure(const unsigned q, const Fluid &fluid)
  {
    const dealii::FEValues<dim> &values = work.values;
    double inverse_squared_width = 0;
    for (const unsigned i : work.pressure_dofs)
      inverse_squared_width += values.shape_grad(i, q).norm_square();
    const double weight = values.JxW(q) / (12 * fluid.viscosity * inverse_squared_width);
    for (const unsigned i : work.pressure_dofs)
      for (const unsigned j : work.pressure_dofs)
      {
        const double entry = weight * (values.shape_grad(i, q) * values.shape_grad(j, q));
        work.matrix(i, j) -= entry;
        work.residual[i] -= entry * work.state[j];
      }
  }

  /// Until the problem is coupled, the advecting velocity is fixed, which converges from further away.
  void add_inertia(const unsigned q, const LocalSolution<dim> &solution)
  {
    const dealii::FEValues<dim> &values = work.values;
    const dealii::Tensor<1, dim> acceleration = solution.velocity_gradient * solution.velocity;
    const double coupling = work.linearisation == Linearisation::coupled ? 1 : 0;
    for (const unsigned i : work.velocity_dofs)
    {
      const unsigned axis = work.axis_of[i];
      const double test = problem.material.density * values.shape_value(i, q) * values.JxW(q);
      work.residual[i] += acceleration[axis] * test;
      for (const unsigned j : work.velocity_dofs)
        work.matrix(i, j) +=
            test * (coupling * solution.velocity_gradient[axis][work.axis_of[j]] * values.shape_value(j, q) +
                    (work.axis_of[j] == axis ? solution.velocity * values.shape_grad(j, q) +
                                                   work.inverse_time_step * values.shape_value(j, q)
                                             : 0));
    }
  }

  CellWork<dim> &work;
  const ThermalFlow &problem;
  std::vector<Fluid> fluids;           ///< at each quadrature point of each own cell
  std::vector<Symmetric> shape_strain; ///< ε of each velocity shape function
  dealii::FullMatrix<double> strains;  ///< the same at all quadrature points, in a column for each
  dealii::FullMatrix<double> stresses; ///< what tests those
  dealii::FullMatrix<double> viscous;
};
} // namespace dealpinn
