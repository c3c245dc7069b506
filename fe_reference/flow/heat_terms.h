#pragma once

#include "fe_reference/flow/cell_work.h"
#include "fe_reference/flow/temperature_limiter.h"

namespace dealpinn
{
/// In W/m/K.
template <int dim>
dealii::Tensor<2, dim> get_conductivity_tensor(const Material &material)
{
  dealii::Tensor<2, dim> tensor;
  for (unsigned i = 0; i < dim; ++i)
    for (unsigned j = 0; j < dim; ++j)
      tensor[i][j] = material.conductivity.value * material.anisotropy[i][j];
  return tensor;
}

/// The weak form of the heat equation, with or without flow, stabilised by SUPG (Brooks and Hughes, 1982) and bounded
/// by a TemperatureLimiter.
///
/// The advection is ρ c (u·grad T + (T - T₁) div u), where T₁ is the continuous linear interpolant of T. The discrete
/// div u is orthogonal to T₁, so the integral is the enthalpy that crosses the boundary, and a constant T stays a
/// solution.
template <int dim>
class HeatTerms
{
public:
  HeatTerms(CellWork<dim> &work_, const TemperatureLimiter &limiter_)
      : transport(work_.temperature_dofs.size()), sources(transport.m()), sinks(transport.m()),
        cell_weights(work_.space.nodes.cells.size()), work(work_), dofs(work.temperature_dofs), limiter(limiter_),
        conductivity(get_conductivity_tensor<dim>(work.space.problem.material)),
        capacity(work.space.problem.material.volumetric_heat_capacity()), values(dofs.size()), gradients(dofs.size()),
        advected(dofs.size()), conducted(dofs.size()), nodal_fluxes(dofs.size(), dofs.size()),
        linear_values(work.values.n_quadrature_points, dofs.size()), linear_nodal_values(dofs.size()),
        weight_by_velocity(work.velocity_dofs.size()), velocity_columns(work.velocity_dofs.size())
  {
    const CellShape &shape = work.space.mesh.shape;
    for (const unsigned dof : dofs)
      nodal_bases.push_back(shape.basis(shape.nodes[work.space.node_of[dof]]));
    for (unsigned q = 0; q < linear_values.n_rows(); ++q)
    {
      const std::vector<double> weights = shape.linear_weights(to_point<dim>(work.space.mesh.quadrature.point(q)));
      for (std::size_t j = 0; j < dofs.size(); ++j)
        for (std::size_t vertex = 0; vertex < weights.size(); ++vertex)
          linear_values(q, j) += shape.vertices[vertex] == work.space.node_of[dofs[j]] ? weights[vertex] : 0;
    }
  }

  /// `hanging_values` are T₁ at the hanging vertices, where it differs from T.
  void start_cell(const std::map<unsigned, double> &hanging_values)
  {
    nodes = work.space.get_temperature_nodes(work.cell);
    for (std::size_t j = 0; j < dofs.size(); ++j)
    {
      const auto found = hanging_values.find(nodes[j]);
      linear_nodal_values[j] = found != hanging_values.end() ? found->second : work.state[dofs[j]];
    }
    transport = 0;
    sources = 0;
    sinks = 0;
    cell_weights[work.cell] = 0;
    std::fill(weight_by_velocity.begin(), weight_by_velocity.end(), 0);
    has_nodal_fluxes = false;
  }

  void add_volume(const unsigned q, const LocalSolution<dim> &solution, const Heating &heating)
  {
    const double volume = work.values.JxW(q);
    double nonlinear_part = solution.temperature; // T - T₁
    for (std::size_t j = 0; j < dofs.size(); ++j)
    {
      values[j] = work.values.shape_value(dofs[j], q);
      gradients[j] = work.values.shape_grad(dofs[j], q);
      advected[j] = solution.velocity * gradients[j];
      nonlinear_part -= linear_values(q, j) * linear_nodal_values[j];
    }
    const Supg supg = get_supg(solution.velocity);
    const double expansion = capacity * dealii::trace(solution.velocity_gradient);
    const double advection_less_heating =
        capacity * (solution.velocity * solution.temperature_gradient) - heating.value;
    const double net_conduction = supg.tau > 0 ? compute_conduction() : 0;
    const double by_temperature = capacity * work.inverse_time_step - heating.by_temperature;
    for (std::size_t i = 0; i < dofs.size(); ++i)
    {
      const double galerkin_weight = values[i] * volume;
      const double supg_weight = supg.tau * advected[i] * volume;
      const double weight = galerkin_weight + supg_weight;
      const dealii::Tensor<1, dim> conduction = volume * (conductivity * gradients[i]);
      work.residual[dofs[i]] += advection_less_heating * weight + conduction * solution.temperature_gradient -
                                net_conduction * supg_weight + expansion * nonlinear_part * galerkin_weight;
      (heating.value > 0 ? sources : sinks)[i] += std::abs(heating.value) * weight;
      const double diagonal = conduction * gradients[i] + capacity * std::abs(advected[i]) * volume;
      work.stiffness[dofs[i]] += diagonal; // × 1 K
      cell_weights[work.cell] += diagonal / static_cast<double>(dofs.size());
      for (std::size_t j = 0; j < dofs.size(); ++j)
      {
        transport(i, j) += conduction * gradients[j] - conducted[j] * supg_weight + weight * capacity * advected[j] +
                           galerkin_weight * expansion * (values[j] - linear_values(q, j));
        work.matrix(dofs[i], dofs[j]) += weight * by_temperature * values[j];
      }
    }
    if (work.linearisation == Linearisation::coupled && !work.velocity_dofs.empty())
      add_velocity_derivatives(q, solution, heating, supg, advection_less_heating - net_conduction, nonlinear_part);
  }

  /// Returns the heat flux, in W/m², that the condition conducts outward.
  double add_face(const unsigned q, const LocalSolution<dim> &solution, const FlowBoundary &condition)
  {
    const dealii::FEFaceValues<dim> &face = work.face_values;
    const dealii::Tensor<1, dim> &normal = face.normal_vector(q);
    const double outflow = solution.velocity * normal;
    const HeatFlux stated = condition.get_heat_flux(solution.point, solution.temperature, capacity * outflow);
    const double given_flux = -condition.get_nominal_heat_flux(solution.point, capacity * outflow).value;
    const double penalty = get_inflow_penalty(q, condition, outflow);
    const dealii::Tensor<1, dim> conormal = conductivity * normal;
    const double flux = stated.value + penalty * (stated.value + conormal * solution.temperature_gradient);
    for (std::size_t i = 0; i < dofs.size(); ++i)
    {
      const double weight = face.shape_value(dofs[i], q) * face.JxW(q);
      work.residual[dofs[i]] += flux * weight;
      (given_flux > 0 ? sources : sinks)[i] += (1 + penalty) * std::abs(given_flux) * weight;
      for (std::size_t j = 0; j < dofs.size(); ++j)
        transport(i, j) += weight * ((1 + penalty) * stated.by_temperature * face.shape_value(dofs[j], q) +
                                     penalty * (conormal * face.shape_grad(dofs[j], q)));
      if (work.linearisation == Linearisation::coupled)
        for (const unsigned j : work.velocity_dofs)
          work.matrix(dofs[i], j) +=
              stated.by_advection * capacity * normal[work.axis_of[j]] * face.shape_value(j, q) * weight;
    }
    return flux;
  }

  /// After the volume and the faces.
  void finish_cell()
  {
    for (std::size_t i = 0; i < dofs.size(); ++i)
      for (std::size_t j = 0; j < dofs.size(); ++j)
        work.matrix(dofs[i], dofs[j]) += transport(i, j);
    if (std::any_of(nodes.begin(), nodes.end(), [&](const unsigned node) { return limiter.is_active(node); }))
      add_limiter();
  }

  /// The present cell's part of a TransportSystem.
  dealii::FullMatrix<double> transport;
  dealii::Vector<double> sources;
  dealii::Vector<double> sinks;

  std::vector<double> cell_weights; ///< the mean diagonal of each own cell's operator, in W/K

private:
  /// The SUPG parameter at one point, and its derivatives by the velocity.
  struct Supg
  {
    double tau = 0; ///< s
    dealii::Tensor<1, dim> tau_by_velocity{};
    dealii::Tensor<1, dim> rate_by_velocity{}; ///< of the sum of |u·grad φ| over the shape functions
  };

  /// τ = h / (2 |u|) × (1 - 1 / Pe), with the spacing h of the nodes along the flow, as Tezduyar measures it.
  Supg get_supg(const dealii::Tensor<1, dim> &velocity) const
  {
    Supg supg;
    for (std::size_t j = 0; j < dofs.size(); ++j)
      supg.rate_by_velocity += std::copysign(1.0, advected[j]) * gradients[j];
    const double rate = supg.rate_by_velocity * velocity; // 2 |u| / h
    const double squared_speed = velocity.norm_square();
    const dealii::Tensor<1, dim> diffusion = conductivity * velocity / (capacity * squared_speed * squared_speed);
    if (const double diffusion_time = diffusion * velocity; diffusion_time * rate < 1)
    {
      supg.tau = 1 / rate - diffusion_time;
      supg.tau_by_velocity =
          4 * diffusion_time / squared_speed * velocity - 2 * diffusion - supg.rate_by_velocity / (rate * rate);
    }
    return supg;
  }

  /// Where the inflow dominates conduction, the weak form hardly sees a condition on the conducted flux, and has
  /// spurious solutions that violate it. So the violation is added to that flux, times the cell's Péclet number
  /// beyond 1.
  double get_inflow_penalty(const unsigned q, const FlowBoundary &condition, const double outflow) const
  {
    if (outflow >= 0 || condition.is_impermeable() || condition.heat->depends_on_flow || condition.fixes_temperature())
      return 0;
    const dealii::Tensor<1, dim> &normal = work.face_values.normal_vector(q);
    double inverse_spacing = 0;
    for (const unsigned dof : dofs)
      inverse_spacing += std::abs(normal * work.face_values.shape_grad(dof, q)) / 4;
    return std::max(0.0, -capacity * outflow / (inverse_spacing * (normal * conductivity * normal)) - 1);
  }

  void add_velocity_derivatives(const unsigned q,
                                const LocalSolution<dim> &solution,
                                const Heating &heating,
                                const Supg &supg,
                                const double strong_residual,
                                const double nonlinear_part)
  {
    const double volume = work.values.JxW(q);
    for (std::size_t k = 0; k < velocity_columns.size(); ++k)
    {
      const unsigned j = work.velocity_dofs[k];
      const unsigned axis = work.axis_of[j];
      const double value = work.values.shape_value(j, q) * volume;
      const double residual_change = capacity * value * solution.temperature_gradient[axis] -
                                     heating.by_shear_rate * work.shape_shear_rate[j] * volume;
      velocity_columns[k] = {residual_change + capacity * nonlinear_part * work.values.shape_grad(j, q)[axis] * volume,
                             supg.tau * residual_change + strong_residual * supg.tau_by_velocity[axis] * value,
                             strong_residual * supg.tau * value};
      weight_by_velocity[k] += capacity * supg.rate_by_velocity[axis] * value / static_cast<double>(dofs.size());
    }
    for (std::size_t i = 0; i < dofs.size(); ++i)
      for (std::size_t k = 0; k < velocity_columns.size(); ++k)
      {
        const unsigned j = work.velocity_dofs[k];
        const auto &[on_value, on_advected, on_gradient] = velocity_columns[k];
        work.matrix(dofs[i], j) +=
            on_value * values[i] + on_advected * advected[i] + on_gradient * gradients[i][work.axis_of[j]];
      }
  }

  void add_limiter()
  {
    const std::vector<double> laplacian = limiter.get_graph_laplacian(nodes);
    const double weight = cell_weights[work.cell];
    for (std::size_t i = 0; i < dofs.size(); ++i)
    {
      double outflow = 0; // K
      for (std::size_t j = 0; j < dofs.size(); ++j)
        if (limiter.is_active(nodes[j]))
        {
          outflow += laplacian[i * dofs.size() + j] * limiter.get_excess(nodes[j], work.state[dofs[j]]);
          work.matrix(dofs[i], dofs[j]) += weight * laplacian[i * dofs.size() + j];
        }
      work.residual[dofs[i]] += weight * outflow;
      for (std::size_t k = 0; k < weight_by_velocity.size(); ++k)
        work.matrix(dofs[i], work.velocity_dofs[k]) += weight_by_velocity[k] * outflow;
    }
  }

  /// div(λ grad T), after that of each shape function. It is the divergence of the flux's interpolant in the cell,
  /// since deal.II has no second derivatives on curved simplices.
  double compute_conduction()
  {
    const FlowSpace<dim> &space = work.space;
    if (space.degree == 1)
      return 0;
    if (!std::exchange(has_nodal_fluxes, true))
      for (std::size_t k = 0; k < dofs.size(); ++k)
      {
        const CellFrame frame = cell_frame(space.nodes, work.cell, space.mesh.shape.nodes[space.node_of[dofs[k]]]);
        for (std::size_t j = 0; j < dofs.size(); ++j)
          nodal_fluxes(j, k) =
              conductivity * to_dealii<dim>(frame.gradient(nodal_bases[k].slopes[space.node_of[dofs[j]]]));
      }
    double sum = 0;
    for (std::size_t j = 0; j < dofs.size(); ++j)
    {
      conducted[j] = 0;
      for (std::size_t k = 0; k < dofs.size(); ++k)
        conducted[j] += nodal_fluxes(j, k) * gradients[k];
      sum += conducted[j] * work.state[dofs[j]];
    }
    return sum;
  }

  CellWork<dim> &work;
  const std::vector<unsigned> &dofs; ///< of the temperature in a cell; the arrays below are in their order
  const TemperatureLimiter &limiter;
  const dealii::Tensor<2, dim> conductivity;
  const double capacity; ///< J/m³/K

  std::vector<unsigned> nodes;                   ///< of the present cell
  std::vector<double> values;                    ///< of each shape function, at one point
  std::vector<dealii::Tensor<1, dim>> gradients; ///< of the same
  std::vector<double> advected;                  ///< u·grad of the same
  std::vector<double> conducted;                 ///< div(λ grad) of the same
  std::vector<CellShape::Basis> nodal_bases;
  dealii::Table<2, dealii::Tensor<1, dim>> nodal_fluxes; ///< λ grad of each shape function at each node
  bool has_nodal_fluxes = false;                         ///< for the present cell
  dealii::Table<2, double> linear_values;                ///< the weight of each node in T₁ at each quadrature point
  std::vector<double> linear_nodal_values;               ///< of T₁

  std::vector<double> weight_by_velocity;              ///< the cell weight's derivative by each velocity unknown
  std::vector<std::array<double, 3>> velocity_columns; ///< its factors on a test function φ, u·grad φ and grad φ
};
} // namespace dealpinn
