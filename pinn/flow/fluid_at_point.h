#pragma once

#include "pinn/flow/flow_equations.h"

#include <Sacado_Fad_SLFad.hpp>

namespace dealpinn
{
/// A number with its derivatives by one point's jets and by the unknowns.
using Dual = Sacado::Fad::SLFad<double, max_variables>;

inline double value_of(const double number)
{
  return number;
}

inline double value_of(const Dual &number)
{
  return number.val();
}

template <typename Number>
using Vector3 = std::array<Number, 3>;

/// The fluid that a network describes at one point, in SI units. `Number` is double or Dual.
template <typename Number>
class FluidAtPoint
{
public:
  FluidAtPoint(const FlowEquations &equations_, const unsigned order, const double *unknowns_)
      : equations(equations_), material(equations.problem.material), dim(equations.dim), shape{dim, order},
        n_outputs(equations.n_outputs), n_jets(shape.n_channels() * n_outputs),
        n_variables(n_jets + equations.n_unknowns()), unknowns(unknowns_)
  {
    const InverseProblem &inverse = equations.inverse_problem;
    for (std::size_t k = 0; k < inverse.targets.size(); ++k)
      parameters.emplace_back(inverse.targets[k].unit * inverse.transforms[k].get_value(unknown(k)));
  }

  void move_to(const Batch &batch, const std::size_t point) { jets = batch.jets + point * n_jets; }

  /// A quantity, or its first or second derivative along axes.
  Number operator()(const Readout &quantity) const
  {
    return output(quantity, quantity.axis ? shape.channel(*quantity.axis) : 0, quantity.offset);
  }

  Number operator()(const Readout &quantity, const unsigned i) const
  {
    return output(quantity, quantity.axis ? shape.channel(*quantity.axis, i) : shape.channel(i), 0);
  }

  Number operator()(const Readout &quantity, const unsigned i, const unsigned j) const
  {
    return output(quantity, shape.channel(i, j), 0);
  }

  template <typename... Axes>
  Number operator()(const Field &field, const Axes... axes) const
  {
    return (*this)(equations[field], axes...);
  }

  /// The i-th component of the velocity, or its derivative along axes.
  template <typename... Axes>
  Number velocity(const unsigned i, const Axes... axes) const
  {
    return (*this)(equations.fields[i], axes...);
  }

  Number unknown(const std::size_t k) const { return variable(n_jets + k, unknowns[k], 1); }

  /// The current value of a coefficient of `equations.problem`, be it known or unknown.
  Number coefficient(const ParameterValue &stated) const
  {
    const Number *parameter = find_parameter(stated.id);
    return parameter != nullptr ? *parameter : Number(stated.value);
  }

  Number coefficient(const Quantity &stated, const Point &point) const
  {
    return stated.formula ? Number(stated.formula(point)) : coefficient(stated.constant);
  }

  /// The derivative of the temperature along the conducted heat flux through a plane.
  Number conducting_slope(const Point &normal) const
  {
    Number slope = 0.0;
    for (unsigned i = 0; i < dim; ++i)
      slope += dot(material.anisotropy[i], normal) * (*this)(Field::T, i);
    return slope;
  }

  Number volumetric_heat_capacity() const
  {
    return Number(coefficient(material.density) * coefficient(material.heat_capacity));
  }

  /// A law of the material with the current values of its parameters.
  BoundLaw get_current_law(const BoundLaw &stated) const
  {
    BoundLaw law = stated;
    for (std::size_t i = 0; i < law.law->parameters.size(); ++i)
      if (const Number *parameter = find_parameter(stated, i))
        law.values[i] = value_of(*parameter);
    return law;
  }

  struct LawValue
  {
    Number value;
    Number slope;
  };

  LawValue apply(const BoundLaw &stated, const Number &x) const
  {
    const BoundLaw law = get_current_law(stated);
    const LawCurve curve = law(value_of(x));
    LawValue result{curve.value + curve.slope * (x - value_of(x)), curve.slope + curve.curvature * (x - value_of(x))};
    if constexpr (std::is_same_v<Number, Dual>)
      for (unsigned i = 0; i < law.law->parameters.size(); ++i)
        if (const Number *parameter = find_parameter(stated, i))
        {
          const LawSensitivity by = law.law->sensitivity(value_of(x), law.values, i);
          result.value += by.value * (*parameter - law.values[i]);
          result.slope += by.slope * (*parameter - law.values[i]);
        }
    return result;
  }

  LawValue temperature_factor() const
  {
    if (!equations.problem.with_heat || !equations.problem.with_flow)
      return {1.0, 0.0};
    const Number temperature = (*this)(Field::T);
    return apply(material.temperature_factor,
                 value_of(temperature) > lowest_law_temperature ? temperature : Number(lowest_law_temperature));
  }

  /// 2 ε_ij, or its derivative along an axis.
  template <typename... Axis>
  Number rate(const unsigned i, const unsigned j, const Axis... axis) const
  {
    return Number(velocity(i, j, axis...) + velocity(j, i, axis...));
  }

  /// γ² = 2 ε:ε.
  Number squared_shear_rate() const
  {
    Number sum = 0.0;
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = i; j < dim; ++j)
      {
        const Number component = rate(i, j);
        sum += (i == j ? 0.5 : 1.0) * component * component;
      }
    return sum;
  }

  Number regularised(const Number &squared_shear_rate) const
  {
    using std::sqrt;
    return Number(sqrt(squared_shear_rate + material.minimum_shear_rate * material.minimum_shear_rate));
  }

  /// The deviatoric stress that the network gives, or its derivative along an axis.
  template <typename... Axis>
  Number stress(const unsigned i, const unsigned j, const Axis... axis) const
  {
    const auto part = [&](const std::size_t k) { return (*this)(equations.stresses[k], axis...); };
    if (i != j)
      return part(i + j == 1 ? 1 : i + j + 1);
    if (i == 2)
      return Number(2 / std::sqrt(3.0) * part(2));
    const double sign = i == 0 ? 1 : -1;
    return dim == 2 ? Number(sign * part(0)) : Number(sign * part(0) - part(2) / std::sqrt(3.0));
  }

  /// σ n, from the network's stress if it has one, and otherwise from the viscosity.
  Vector3<Number> traction(const Point &normal) const
  {
    const bool has_stress = !equations.stresses.empty();
    const Number viscosity =
        has_stress
            ? Number(0.0)
            : Number(apply(material.viscosity, regularised(squared_shear_rate())).value * temperature_factor().value);
    Vector3<Number> result{0.0, 0.0, 0.0};
    for (unsigned i = 0; i < dim; ++i)
    {
      result[i] = -(*this)(Field::p)*normal[i];
      for (unsigned j = 0; j < dim; ++j)
        result[i] += (has_stress ? stress(i, j) : Number(viscosity * rate(i, j))) * normal[j];
    }
    return result;
  }

  const FlowEquations &equations;
  const Material &material;
  const unsigned dim;

private:
  Number variable(const std::size_t index, const double value, const double derivative) const
  {
    if constexpr (std::is_same_v<Number, Dual>)
    {
      Dual number(static_cast<int>(n_variables), value);
      number.fastAccessDx(static_cast<int>(index)) = derivative;
      return number;
    }
    else
      return value;
  }

  Number output(const Readout &quantity, const unsigned channel, const double offset) const
  {
    const std::size_t index = channel * n_outputs + quantity.output;
    return variable(index, offset + quantity.scale * jets[index], quantity.scale);
  }

  /// Null unless the parameter is unknown.
  const Number *find_parameter(const ParameterId id) const
  {
    if (id >= equations.unknown_indices.size())
      return nullptr;
    const std::optional<std::size_t> &index = equations.unknown_indices[id];
    return index ? &parameters[*index] : nullptr;
  }

  const Number *find_parameter(const BoundLaw &law, const std::size_t index) const
  {
    return law.first_parameter == no_parameter ? nullptr : find_parameter(law.first_parameter + index);
  }

  JetShape shape;
  std::size_t n_outputs, n_jets, n_variables;
  const double *unknowns;
  const double *jets = nullptr;
  std::vector<Number> parameters;
};

template <typename Number, typename Residuals>
void evaluate_batch(const FlowEquations &equations,
                    const unsigned order,
                    const std::size_t n_rows,
                    const Residuals &residuals,
                    const Batch &batch)
{
  FluidAtPoint<Number> fluid(equations, order, batch.unknowns);
  const std::size_t n_variables =
      JetShape{equations.dim, order}.n_channels() * equations.n_outputs + equations.n_unknowns();
  std::vector<Number> rows;
  rows.reserve(n_rows);
  for (std::size_t point = 0; point < batch.count; ++point)
  {
    fluid.move_to(batch, point);
    rows.clear();
    residuals(fluid, batch.first + point, rows);
    for (std::size_t row = 0; row < n_rows; ++row)
    {
      batch.residuals[point * n_rows + row] = value_of(rows.at(row));
      if constexpr (std::is_same_v<Number, Dual>)
        for (std::size_t k = 0; k < n_variables; ++k)
          batch.derivatives[(point * n_rows + row) * n_variables + k] = rows[row].dx(static_cast<int>(k));
    }
  }
}

/// A block from `residuals(fluid, point index, rows)`, which appends one row for each name and is generic in the
/// number.
template <typename Residuals>
ResidualBlockPointer make_flow_block(const Equations &equations,
                                     const std::vector<std::string> &names,
                                     const unsigned order,
                                     std::vector<Point> points,
                                     Residuals residuals)
{
  auto evaluate = [equations, order, n_rows = names.size(), residuals = std::move(residuals)](const Batch &batch)
  {
    if (batch.derivatives != nullptr)
      evaluate_batch<Dual>(*equations, order, n_rows, residuals, batch);
    else
      evaluate_batch<double>(*equations, order, n_rows, residuals, batch);
  };
  return std::make_shared<ResidualBlock>(ResidualBlock{names, order, std::move(points), std::move(evaluate)});
}
} // namespace dealpinn
