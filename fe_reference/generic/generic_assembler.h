#pragma once

#include "fe_reference/generic/weak_form.h"
#include "fe_reference/solvers/linear_system.h"

#include <deal.II/fe/fe_values.h>
#include <deal.II/lac/full_matrix.h>

namespace dealpinn
{
/// What an assembly has found of the operator on one field. Each is an integral over the domain.
struct OperatorSummary
{
  double diffusion = 0; ///< of the flux's derivatives by the field's own gradient; positive for a flux against it
  double magnitude = 0; ///< of the absolute derivatives by the field itself, each scaled to the unit of a diffusivity
  double gross_source = 0; ///< of the absolute changes of the equation that the fields cause
};

/// The residual and the Newton matrix of a GenericProblem on a Space. The problem gives the forms, and each call the
/// values of its parameters.
template <int dim>
class GenericAssembler
{
public:
  GenericAssembler(const GenericProblem &problem_, const Space<dim> &space_)
      : parameters(problem_.constants.get_values()), problem(problem_), space(space_),
        cell_form(make_cell_form(problem)), length(distance(space.nodes.lower, space.nodes.upper)),
        cell_values(*space.mesh.mapping, space.element, space.mesh.quadrature, update_flags),
        face_values(*space.mesh.mapping,
                    space.element,
                    space.mesh.face_quadrature,
                    update_flags | dealii::update_normal_vectors),
        field_dofs(problem.laws.size()), indices(cell_values.dofs_per_cell), local_state(indices.size()),
        local_residual(indices.size()), local_matrix(indices.size(), indices.size())
  {
    for (std::size_t b = 0; b < space.nodes.boundaries.size(); ++b)
      boundary_forms.push_back(make_boundary_form(problem, b, false));
    for (const unsigned i : cell_values.dof_indices())
      field_dofs[space.element.system_to_component_index(i).first].push_back(i);
  }

  /// The system for the update of `state`. The matrix of each field gains its entry of `regularisation` × the H¹ inner
  /// product.
  void assemble_system(const DistributedVector &state, const std::vector<double> &regularisation, LinearSystem &system)
  {
    system.matrix = 0;
    system.right_hand_side = 0;
    system.stiffness = 0;
    summaries.assign(field_dofs.size(), {});
    is_definite = true;
    std::vector<double> diagonal(indices.size());
    integrate(state, boundary_forms, true,
              [&]
              {
                add_regularisation(regularisation);
                space.zero_constraints.distribute_local_to_global(local_matrix, local_residual, indices, system.matrix,
                                                                  system.right_hand_side);
                for (std::size_t i = 0; i < indices.size(); ++i)
                  diagonal[i] = std::abs(local_matrix(i, i)) + std::numeric_limits<double>::min();
                system.stiffness.add(indices, diagonal);
              });
    system.matrix.compress(dealii::VectorOperation::add);
    system.right_hand_side.compress(dealii::VectorOperation::add);
    system.stiffness.compress(dealii::VectorOperation::add);
    for (OperatorSummary &summary : summaries)
      summary = {sum_ranks(summary.diffusion), sum_ranks(summary.magnitude), sum_ranks(summary.gross_source)};
    is_definite = sum_ranks(is_definite ? 0 : 1) == 0 &&
                  std::all_of(summaries.begin(), summaries.end(),
                              [](const OperatorSummary &summary) { return summary.diffusion > 0; });
  }

  /// The right-hand side alone.
  void assemble_residual(const DistributedVector &state, DistributedVector &right_hand_side)
  {
    right_hand_side = 0;
    integrate(state, boundary_forms, false,
              [&] { space.zero_constraints.distribute_local_to_global(local_residual, indices, right_hand_side); });
    right_hand_side.compress(dealii::VectorOperation::add);
  }

  /// The integral of the normal flux over each boundary, as [field][boundary]. `reactions` become the further outward
  /// flux at each node that balances the discrete equations.
  std::vector<std::vector<double>> integrate_fluxes(const DistributedVector &state, NodalFields &reactions)
  {
    std::vector<WeakForm> forms;
    for (std::size_t b = 0; b < boundary_forms.size(); ++b)
      forms.push_back(make_boundary_form(problem, b, true));
    DistributedVector residual = space.make_vector();
    integrate(state, forms, false,
              [&] { space.hanging_nodes.distribute_local_to_global(local_residual, indices, residual); });
    residual.compress(dealii::VectorOperation::add);
    reactions = space.gather(residual);
    for (std::vector<double> &fluxes : boundary_fluxes)
      dealii::Utilities::MPI::sum(fluxes, space.mesh.communicator(), fluxes);
    return boundary_fluxes;
  }

  std::vector<double> parameters;
  std::vector<OperatorSummary> summaries; ///< of each field, from the last matrix
  bool is_definite = false;               ///< that matrix is certainly symmetric and positive definite

private:
  static inline const dealii::UpdateFlags update_flags =
      dealii::update_values | dealii::update_gradients | dealii::update_quadrature_points | dealii::update_JxW_values;

  double sum_ranks(const double part) const { return dealii::Utilities::MPI::sum(part, space.mesh.communicator()); }

  /// Calls `distribute()` once each cell's negated residual and its matrix are complete.
  void integrate(const DistributedVector &state,
                 const std::vector<WeakForm> &face_forms,
                 const bool with_matrix,
                 const std::function<void()> &distribute)
  {
    boundary_fluxes.assign(field_dofs.size(), std::vector<double>(face_forms.size()));
    const DistributedVector ghosted = space.with_ghosts(state);
    for (const auto &cell : space.dofs.active_cell_iterators())
    {
      if (!cell->is_locally_owned())
        continue;
      cell->get_dof_values(ghosted, local_state);
      cell->get_dof_indices(indices);
      local_residual = 0;
      if (with_matrix)
        local_matrix = 0;
      for (const unsigned face : cell->face_indices())
        if (cell->at_boundary(face) && !face_forms[cell->face(face)->boundary_id()].tests.empty())
        {
          const unsigned boundary = cell->face(face)->boundary_id();
          face_values.reinit(cell, face);
          add_form(face_forms[boundary], face_values, with_matrix, boundary);
        }
      cell_values.reinit(cell); // last, since the regularisation reads its shape functions
      add_form(cell_form, cell_values, with_matrix, std::nullopt);
      distribute();
    }
  }

  /// The shape function `dof` in one channel, at all quadrature points.
  double *get_shape(const unsigned dof, const unsigned channel)
  {
    return &shapes[(dof * (dim + 1) + channel) * point_count];
  }
  double *get_jet(const FieldChannel &jet) { return &jets[(jet.field * (dim + 1) + jet.channel) * point_count]; }

  void load_points(const dealii::FEValuesBase<dim> &values)
  {
    point_count = values.n_quadrature_points;
    shapes.resize(indices.size() * (dim + 1) * point_count);
    jets.assign(field_dofs.size() * (dim + 1) * point_count, 0);
    for (unsigned field = 0; field < field_dofs.size(); ++field)
      for (const unsigned i : field_dofs[field])
        for (unsigned channel = 0; channel <= dim; ++channel)
          for (unsigned q = 0; q < point_count; ++q)
          {
            get_shape(i, channel)[q] = channel == 0 ? values.shape_value(i, q) : values.shape_grad(i, q)[channel - 1];
            get_jet({field, channel})[q] += local_state[i] * get_shape(i, channel)[q];
          }
  }

  void add_form(const WeakForm &form,
                const dealii::FEValuesBase<dim> &values,
                const bool with_matrix,
                const std::optional<unsigned> boundary)
  {
    load_points(values);
    const auto get_input = [&](const Variable &variable, const std::size_t q)
    {
      if (variable.kind == Variable::Kind::field)
        return get_jet({variable.index, variable.order == 0 ? 0 : 1 + variable.axes[0]})[q];
      if (variable.kind == Variable::Kind::parameter)
        return parameters[variable.index];
      if (variable.index >= dim)
        return 0.0;
      return variable.kind == Variable::Kind::normal ? values.normal_vector(q)[variable.index]
                                                     : values.quadrature_point(q)[variable.index];
    };
    (with_matrix ? form.linearisation : form.coefficients).evaluate(point_count, get_input, results);
    const std::size_t result_count = form.tests.size() + (with_matrix ? form.couplings.size() : 0);
    for (std::size_t k = 0; k < result_count * point_count; ++k)
      results[k] *= values.JxW(k % point_count);

    const double *weights = results.data();
    for (const FieldChannel &test : form.tests)
    {
      for (const unsigned i : field_dofs[test.field])
        local_residual[i] -= std::inner_product(weights, weights + point_count, get_shape(i, test.channel), 0.0);
      if (boundary)
        boundary_fluxes[test.field][*boundary] += std::accumulate(weights, weights + point_count, 0.0);
      weights += point_count;
    }
    for (std::size_t k = 0; with_matrix && k < form.couplings.size(); ++k, weights += point_count)
    {
      add_coupling(form.couplings[k].first, form.couplings[k].second, weights);
      summarise_coupling(form.couplings[k].first, form.couplings[k].second, weights);
    }
  }

  void add_coupling(const FieldChannel &test, const FieldChannel &trial, const double *weights)
  {
    weighted_test.resize(point_count);
    for (const unsigned i : field_dofs[test.field])
    {
      std::transform(weights, weights + point_count, get_shape(i, test.channel), weighted_test.begin(),
                     std::multiplies<>());
      for (const unsigned j : field_dofs[trial.field])
        local_matrix(i, j) +=
            std::inner_product(weighted_test.begin(), weighted_test.end(), get_shape(j, trial.channel), 0.0);
    }
  }

  void summarise_coupling(const FieldChannel &test, const FieldChannel &trial, const double *weights)
  {
    OperatorSummary &summary = summaries[test.field];
    const double test_length = test.channel == 0 ? length : 1;
    const double own_length = test.field == trial.field ? test_length * (trial.channel == 0 ? length : 1) : 0;
    const bool is_diagonal = test.field == trial.field && test.channel == trial.channel;
    for (unsigned q = 0; q < point_count; ++q)
    {
      is_definite &= is_diagonal ? weights[q] >= 0 : weights[q] == 0;
      summary.diffusion += is_diagonal && test.channel > 0 ? weights[q] : 0;
      summary.magnitude += own_length * std::abs(weights[q]);
      summary.gross_source += test_length / length * std::abs(weights[q] * get_jet(trial)[q]);
    }
  }

  void add_regularisation(const std::vector<double> &factors)
  {
    std::vector<double> weights;
    for (unsigned field = 0; field < factors.size(); ++field)
      for (unsigned channel = 0; channel <= dim && factors[field] != 0; ++channel)
      {
        weights = cell_values.get_JxW_values();
        for (double &weight : weights)
          weight *= factors[field] / (channel == 0 ? length * length : 1);
        add_coupling({field, channel}, {field, channel}, weights.data());
      }
  }

  const GenericProblem &problem;
  const Space<dim> &space;
  const WeakForm cell_form;
  std::vector<WeakForm> boundary_forms;
  const double length; ///< the diagonal of the domain
  dealii::FEValues<dim> cell_values;
  dealii::FEFaceValues<dim> face_values;
  std::vector<std::vector<unsigned>> field_dofs; ///< the cell's unknowns of each field
  std::vector<std::vector<double>> boundary_fluxes;

  // The present cell, and the present cell or face.
  std::vector<dealii::types::global_dof_index> indices;
  dealii::Vector<double> local_state;
  dealii::Vector<double> local_residual;
  dealii::FullMatrix<double> local_matrix;
  unsigned point_count = 0;
  std::vector<double> shapes;
  std::vector<double> jets;
  std::vector<double> results;
  std::vector<double> weighted_test;
};
} // namespace dealpinn
