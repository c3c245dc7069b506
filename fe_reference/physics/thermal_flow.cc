#include "fe_reference/physics/thermal_flow.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/physics/coefficients.h"
#include "fe_reference/problem/field_ranges.h"

namespace dealpinn
{
namespace
{
/// The constants in use, with their whole names, in the order of their ParameterId.
std::vector<Coefficient> list_parameters(ThermalFlow &problem)
{
  std::vector<Coefficient> all;
  const auto add = [&](const std::string &prefix, const std::vector<Coefficient> &coefficients)
  {
    for (const Coefficient &coefficient : coefficients)
      if (coefficient.is_used && (coefficient.quantity == nullptr || !coefficient.quantity->formula))
        all.emplace_back(coefficient).name = prefix + coefficient.name;
  };
  add("", list_coefficients(problem));
  if (problem.with_flow)
    add("", list_coefficients(problem.material.viscosity));
  if (problem.with_flow && problem.with_heat)
    add("", list_coefficients(problem.material.temperature_factor));
  for (FlowBoundary &boundary : problem.boundaries)
    add(boundary.name + "/", list_coefficients(boundary, problem));
  return all;
}
} // namespace

std::vector<Field> ThermalFlow::get_fields(const unsigned dim) const
{
  std::vector<Field> fields;
  for (const Field &field : built_in_fields)
    if (field == Field::T ? with_heat : with_flow && (field == Field::p || field.index < dim))
      fields.push_back(field);
  return fields;
}

ParameterSet ThermalFlow::get_parameters() const
{
  ThermalFlow copy = *this;
  ParameterSet parameters;
  for (const Coefficient &coefficient : list_parameters(copy))
    parameters.push_back({coefficient.name, *coefficient.value, coefficient.range, coefficient.kind});
  return parameters;
}

std::shared_ptr<const Problem> ThermalFlow::replace_parameters(const ParameterValues &values) const
{
  const auto copy = std::make_shared<ThermalFlow>(*this);
  const std::vector<Coefficient> parameters = list_parameters(*copy);
  for (ParameterId id = 0; id < parameters.size(); ++id)
    if (parameters[id].id != nullptr)
      *parameters[id].id = id;
  for (const auto &[id, value] : values)
    *parameters.at(id).value = value;
  return copy;
}

std::vector<Field> ThermalFlow::get_floating_fields() const
{
  return std::vector<Field>(with_flow && !fixes_pressure_level() ? 1 : 0, Field::p);
}

bool ThermalFlow::has_boundary_data(const Field &field, const std::size_t boundary) const
{
  return is_velocity(field) || (field == Field::T && boundaries[boundary].is_wall());
}

std::vector<double> ThermalFlow::get_stated_values(const Field &field, const NodalMesh &mesh) const
{
  std::vector<double> temperatures;
  for (std::size_t b = 0; b < boundaries.size(); ++b)
    if (field == Field::T && with_heat && boundaries[b].states_temperature())
      for (const BoundaryNode &node : mesh.boundaries[b].nodes)
        temperatures.push_back(boundaries[b].temperature(mesh.points[node.node]));
  return temperatures;
}

/// The shear stress at the maximum speed over the hydraulic radius.
double ThermalFlow::estimate_pressure_scale(const NodalMesh &mesh, const NodalFields &fields) const
{
  const double speed = get_max_speed(fields);
  if (speed == 0)
    return 0;
  double area = 0;
  for (const Boundary &boundary : mesh.boundaries)
    for (const BoundaryNode &node : boundary.nodes)
      area += node.area;
  const double shear_rate = speed * area / (2 * std::accumulate(mesh.volumes.begin(), mesh.volumes.end(), 0.0));
  const double temperature_factor =
      fields.count(Field::T) != 0
          ? material.temperature_factor(std::max(mean(fields.at(Field::T)), lowest_law_temperature)).value
          : 1;
  return material.viscosity(std::hypot(shear_rate, material.minimum_shear_rate)).value * temperature_factor *
         shear_rate;
}

double ThermalFlow::estimate_cell_bytes(const unsigned dim) const
{
  // A flow needs the factors of its matrix in 2D, and the matrix and its multigrid levels in 3D.
  return (with_flow ? std::array{0.0, 6e4, 2.3e5} : std::array{1e3, 6e3, 3e4}).at(dim - 1);
}
} // namespace dealpinn
