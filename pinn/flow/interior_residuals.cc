#include "pinn/flow/flow_curve.h"
#include "pinn/flow/fluid_at_point.h"

namespace dealpinn
{
namespace
{
/// Beyond this size a scaled residual's loss grows only linearly, so that a few points can't steer a step.
constexpr double outlier_threshold = 0.3;

/// The energy has a high weight and a low threshold. Its residual is small where the fluid is slow, which is where the
/// temperature tells most, and rough wherever the viscous work is. A plain square would let the rough parts bias all
/// identified parameters by percents.
/// With exact data, that bias is the parameters' whole error, so the threshold is lower still.
constexpr double energy_outlier_threshold = 0.008;
constexpr double exact_identification_threshold = 0.002;

double get_energy_outlier_threshold(const FlowEquations &equations)
{
  return equations.inverse_problem.targets.empty() || equations.has_noisy_data ? energy_outlier_threshold
                                                                               : exact_identification_threshold;
}

// With the local scaling: the weights relative to that of the momentum, tuned for similar errors in all fields.
constexpr double flow_curve_weight = 2.2;
constexpr double mass_weight = 5;
constexpr double energy_weight = 40;
constexpr double projection_slope_factor = 1.2; // on the typical viscosity

/// The factors that bring each equation to order one at a point.
struct Weights
{
  double momentum;   ///< m/Pa
  double flow_curve; ///< 1/Pa
  double mass;       ///< s
  double energy;     ///< m³/W
  double slope;      ///< the viscosity, in Pa s, along which a stress is projected on the flow curve
};

Weights get_weights(const FlowEquations &equations, const CollocationPoint &collocation)
{
  const Scales &scales = equations.scales;
  if (!equations.problem.with_flow)
    return {0, 0, 0,
            std::pow(collocation.corner_weight * scales.length, 2) /
                (equations.problem.material.conductivity * scales.temperature),
            0};
  const double stress = equations.stress_scale(collocation);
  const double heat_flux = equations.problem.material.volumetric_heat_capacity() * scales.speed * scales.temperature;
  if (!equations.is_local())
    return {scales.length / scales.pressure, 1 / stress, scales.length / scales.speed, scales.length / heat_flux,
            stress * scales.length / scales.speed};
  // Along a thin gap things change over a length that goes with the root of its thickness.
  const double h = std::max(collocation.half_thickness, scales.thinnest);
  const double root = std::sqrt(h / scales.length);
  return {collocation.corner_weight * h / (stress * scales.temperature_factor),
          collocation.corner_weight * flow_curve_weight / stress,
          collocation.corner_weight * mass_weight * scales.length * root / scales.speed,
          collocation.get_relaxed_corner_weight() * energy_weight * scales.extent * root / heat_flux,
          projection_slope_factor * stress * h / scales.speed};
}

/// The residuals of the differential equations at one point, appended to `rows` group by group.
template <typename Number>
class Residuals
{
public:
  Residuals(const FluidAtPoint<Number> &fluid_,
            const CollocationPoint &collocation_,
            const Weights &weights_,
            const double point_weight_,
            std::vector<Number> &rows_)
      : fluid(fluid_), collocation(collocation_), weights(weights_), point_weight(point_weight_), rows(rows_),
        dim(fluid.dim), factor(fluid.temperature_factor())
  {
  }

  /// Momentum and the flow curve. Returns the viscous work, in W/m³.
  Number flow_from_stress()
  {
    for (unsigned i = 0; i < dim; ++i)
    {
      Number &row = rows.emplace_back(driving_force(i));
      for (unsigned j = 0; j < dim; ++j)
        row += fluid.stress(i, j, j);
    }
    scale_group(dim, weights.momentum);

    // Take the point of the flow curve with the same s + c D as the network's stress s and rate D. The difference
    // in stress has a bounded slope in plugs and in shear layers, unlike the law or its inverse.
    using std::sqrt;
    const std::size_t n_parts = fluid.equations.stresses.size();
    std::array<Number, 5> rates = deviatoric_rate();
    std::array<Number, 5> sums;
    Number work = 0.0;
    Number squared_size = std::pow(1e-6 * weights.slope * fluid.material.minimum_shear_rate, 2);
    for (std::size_t k = 0; k < n_parts; ++k)
    {
      const Number stress = fluid(fluid.equations.stresses[k]);
      work += stress * rates[k];
      sums[k] = stress / factor.value + weights.slope * rates[k];
      squared_size += sums[k] * sums[k];
    }
    const Number size = sqrt(squared_size);
    const Number fluidity = rate_on_flow_curve(size) / size;
    for (std::size_t k = 0; k < n_parts; ++k)
      rows.emplace_back(weights.slope * (fluidity * sums[k] - rates[k]));
    scale_group(n_parts, weights.flow_curve);
    return work;
  }

  /// Momentum with the stress 2 η ε, unless only the energy is solved. Returns the viscous work, in W/m³.
  Number flow_from_velocity()
  {
    const Number squared_rate = fluid.squared_shear_rate();
    const Number shear_rate = fluid.regularised(squared_rate);
    const auto law = fluid.apply(fluid.material.viscosity, shear_rate);
    const Number viscosity = law.value * factor.value;
    if (fluid.equations.energy_only)
      return Number(viscosity * squared_rate);

    std::array<Vector3<Number>, 3> rate;
    Vector3<Number> viscosity_gradient{0.0, 0.0, 0.0};
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = i; j < dim; ++j)
      {
        rate[i][j] = rate[j][i] = fluid.rate(i, j);
        for (unsigned k = 0; k < dim; ++k)
          viscosity_gradient[k] += (i == j ? 0.5 : 1.0) * rate[i][j] * fluid.rate(i, j, k);
      }
    const Number by_shear = law.slope * factor.value / shear_rate;
    for (unsigned k = 0; k < dim; ++k)
    {
      viscosity_gradient[k] *= by_shear;
      if (fluid.equations.problem.with_heat)
        viscosity_gradient[k] += law.value * factor.slope * fluid(Field::T, k);
    }
    for (unsigned i = 0; i < dim; ++i)
    {
      Number &row = rows.emplace_back(driving_force(i));
      for (unsigned j = 0; j < dim; ++j)
        row += viscosity_gradient[j] * rate[i][j] + viscosity * fluid.rate(i, j, j);
    }
    scale_group(dim, weights.momentum);
    return Number(viscosity * squared_rate);
  }

  void mass()
  {
    rows.push_back(divergence());
    scale_group(1, weights.mass);
  }

  void energy(const Number &work)
  {
    const Material &material = fluid.material;
    const ThermalFlow &problem = fluid.equations.problem;
    Number laplacian = 0.0;
    for (unsigned i = 0; i < dim; ++i)
      for (unsigned j = 0; j < dim; ++j)
        if (material.anisotropy[i][j] != 0)
          laplacian += material.anisotropy[i][j] * fluid(Field::T, i, j);
    const Number conductivity = fluid.coefficient(material.conductivity);
    Number &row =
        rows.emplace_back(-conductivity * laplacian - fluid.coefficient(problem.heat_source, collocation.point));
    if (problem.with_flow)
      row += fluid.volumetric_heat_capacity() * get_convection(Field::T) -
             fluid.coefficient(material.heating_factor) * work;
    else // over the current conductivity, so that a smaller one does not lower the residual by itself
      row *= material.conductivity.value / conductivity;
    scale_group(1, weights.energy,
                problem.with_flow ? get_energy_outlier_threshold(fluid.equations) : outlier_threshold);
  }

private:
  /// u·grad of a field.
  Number get_convection(const Field &field) const
  {
    Number sum = 0.0;
    for (unsigned i = 0; i < dim; ++i)
      sum += fluid.velocity(i) * fluid(field, i);
    return sum;
  }

  Number driving_force(const unsigned i) const
  {
    const ThermalFlow &problem = fluid.equations.problem;
    Number force = problem.body_force[i](collocation.point) - fluid(Field::p, i);
    if (problem.with_inertia)
      force -= fluid.coefficient(fluid.material.density) * get_convection(velocity_component(i));
    return force;
  }

  Number divergence() const
  {
    Number sum = fluid.velocity(0, 0U);
    for (unsigned i = 1; i < dim; ++i)
      sum += fluid.velocity(i, i);
    return sum;
  }

  /// 2 ε in the basis of FlowEquations::stresses.
  std::array<Number, 5> deviatoric_rate() const
  {
    std::array<Number, 5> rates{fluid.velocity(0, 0U) - fluid.velocity(1, 1U), fluid.rate(0, 1)};
    if (dim == 3)
    {
      rates[2] = std::sqrt(3.0) * (fluid.velocity(2, 2U) - divergence() / 3);
      rates[3] = fluid.rate(0, 2);
      rates[4] = fluid.rate(1, 2);
    }
    return rates;
  }

  /// One more Newton step from the root gives its derivatives.
  Number rate_on_flow_curve(const Number &target) const
  {
    const Material &material = fluid.material;
    const double root = shear_rate_on_flow_curve(fluid.get_current_law(material.viscosity), material.minimum_shear_rate,
                                                 weights.slope, value_of(target));
    const Number regularised = fluid.regularised(Number(root * root));
    const auto law = fluid.apply(material.viscosity, regularised);
    const double tangent =
        value_of(law.value) + weights.slope + value_of(law.slope) * root * root / value_of(regularised);
    return Number(root - ((law.value + weights.slope) * root - target) / tangent);
  }

  /// Scales the last `count` rows. Each equation limits its own outliers, so that it depends on no other fields.
  void scale_group(const std::size_t count, const double weight, const double threshold = outlier_threshold)
  {
    using std::sqrt;
    const auto first = rows.end() - static_cast<std::ptrdiff_t>(count);
    Number scale = weight * point_weight;
    if (fluid.equations.is_local())
    {
      Number excess = 1.0;
      const double relative = weight / threshold;
      std::for_each(first, rows.end(), [&](const Number &row) { excess += relative * relative * row * row; });
      scale /= sqrt(sqrt(excess));
    }
    std::for_each(first, rows.end(), [&](Number &row) { row *= scale; });
  }

  const FluidAtPoint<Number> &fluid;
  const CollocationPoint &collocation;
  const Weights &weights;
  double point_weight;
  std::vector<Number> &rows;
  unsigned dim;
  typename FluidAtPoint<Number>::LawValue factor;
};
} // namespace

ResidualBlockPointer
make_interior_block(const Equations &equations, CollocationPoints points, const ResidualWeights &factors)
{
  const bool has_stresses = !equations->stresses.empty();
  const bool has_flow = equations->problem.with_flow;
  const bool has_momentum = has_flow && !equations->energy_only;
  const bool has_mass = has_momentum && !equations->stream_function;
  const bool has_heat = equations->problem.with_heat;
  std::vector<std::string> names(has_momentum ? equations->dim : 0, "momentum");
  names.insert(names.end(), equations->stresses.size(), "flow curve");
  names.insert(names.end(), has_mass ? 1 : 0, "mass");
  names.insert(names.end(), has_heat ? 1 : 0, "energy");

  std::vector<Weights> weights(points.size());
  std::transform(points.begin(), points.end(), weights.begin(),
                 [&](const CollocationPoint &collocation)
                 {
                   Weights own = get_weights(*equations, collocation);
                   own.energy *= factors.energy;
                   own.slope *= factors.plugs;
                   return own;
                 });
  const unsigned order = has_stresses && has_mass && !has_heat ? 1 : 2;
  const double point_weight = 1 / std::sqrt(static_cast<double>(points.size()));
  std::vector<Point> positions = get_positions(points);
  return make_flow_block(
      equations, names, order, std::move(positions),
      [=, points = std::move(points), weights = std::move(weights)](const auto &fluid, const std::size_t i, auto &rows)
      {
        Residuals residuals(fluid, points[i], weights[i], point_weight * std::sqrt(points[i].importance_weight), rows);
        typename std::decay_t<decltype(rows)>::value_type work = 0.0;
        if (has_flow)
          work = has_stresses ? residuals.flow_from_stress() : residuals.flow_from_velocity();
        if (has_mass)
          residuals.mass();
        if (has_heat)
          residuals.energy(work);
      });
}
} // namespace dealpinn
