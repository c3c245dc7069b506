#pragma once

#include "fe_reference/flow/flow_space.h"
#include "fe_reference/flow/step_control.h"

#include <deal.II/fe/fe_values.h>
#include <deal.II/lac/full_matrix.h>

namespace dealpinn
{
/// The solution at one quadrature point, in SI units.
template <int dim>
struct LocalSolution
{
  Point point;
  dealii::Tensor<1, dim> velocity{};
  dealii::Tensor<2, dim> velocity_gradient{};
  double pressure = 0;
  double temperature = 0;
  dealii::Tensor<1, dim> temperature_gradient{};
};

/// The heat that is released at one quadrature point, in W/m³, and its derivatives.
struct Heating
{
  double value = 0;
  double by_temperature = 0;
  double by_shear_rate = 0;
};

/// One cell's shape functions, state, residual and matrix, which the terms of the flow and of the heat share.
template <int dim>
struct CellWork
{
  explicit CellWork(const FlowSpace<dim> &space_)
      : space(space_), values(*space.mesh.mapping,
                              space.element,
                              space.mesh.quadrature,
                              dealii::update_values | dealii::update_gradients | dealii::update_quadrature_points |
                                  dealii::update_JxW_values),
        face_values(*space.mesh.mapping,
                    space.element,
                    space.mesh.face_quadrature,
                    dealii::update_values | dealii::update_gradients | dealii::update_quadrature_points |
                        dealii::update_normal_vectors | dealii::update_JxW_values),
        state(values.dofs_per_cell), residual(values.dofs_per_cell), stiffness(values.dofs_per_cell),
        matrix(values.dofs_per_cell, values.dofs_per_cell), shape_shear_rate(values.dofs_per_cell)
  {
    for (const unsigned i : values.dof_indices())
    {
      const Field &field = space.fields[axis_of.emplace_back(space.element.system_to_component_index(i).first)];
      if (is_velocity(field))
        velocity_dofs.push_back(i);
      else
        (field == Field::p ? pressure_dofs : temperature_dofs).push_back(i);
    }
  }

  LocalSolution<dim> get_local_solution(const dealii::FEValuesBase<dim> &at, const unsigned q) const
  {
    LocalSolution<dim> solution{to_point<dim>(at.quadrature_point(q))};
    for (const unsigned i : velocity_dofs)
    {
      solution.velocity[axis_of[i]] += state[i] * at.shape_value(i, q);
      solution.velocity_gradient[axis_of[i]] += state[i] * at.shape_grad(i, q);
    }
    for (const unsigned i : pressure_dofs)
      solution.pressure += state[i] * at.shape_value(i, q);
    for (const unsigned i : temperature_dofs)
    {
      solution.temperature += state[i] * at.shape_value(i, q);
      solution.temperature_gradient += state[i] * at.shape_grad(i, q);
    }
    return solution;
  }

  /// A field that is given at the nodes of the mesh. It needs a temperature, whose shape functions it takes.
  double
  interpolate(const std::vector<double> &nodal_values, const dealii::FEValuesBase<dim> &at, const unsigned q) const
  {
    double sum = 0;
    for (const unsigned i : temperature_dofs)
      sum += nodal_values[space.nodes.cells[cell][space.node_of[i]]] * at.shape_value(i, q);
    return sum;
  }

  const FlowSpace<dim> &space;
  dealii::FEValues<dim> values;
  dealii::FEFaceValues<dim> face_values;
  std::vector<unsigned> velocity_dofs;
  std::vector<unsigned> pressure_dofs;
  std::vector<unsigned> temperature_dofs;
  std::vector<unsigned> axis_of; ///< each unknown of the velocity

  Linearisation linearisation = Linearisation::coupled;
  double inverse_time_step = 0; ///< 1/s, of a pseudo-time step, which changes only the matrix
  std::size_t cell = 0;         ///< of the NodalMesh
  std::size_t own_cell = 0;     ///< among those of this rank
  dealii::Vector<double> state;
  dealii::Vector<double> residual;
  dealii::Vector<double> stiffness; ///< see LinearSystem
  dealii::FullMatrix<double> matrix;
  std::vector<double> shape_shear_rate; ///< the change of the shear rate along each shape function, at one point
};
} // namespace dealpinn
