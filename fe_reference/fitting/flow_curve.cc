#include "fe_reference/fitting/flow_curve.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
double viscosity_at(const Material &material, const FlowCurvePoint &point)
{
  return material.viscosity(point.shear_rate).value *
         (point.temperature ? material.temperature_factor(*point.temperature).value : 1);
}

Extrapolation
find_extrapolation(const FlowCurve &curve, const Material &material, const NodalMesh &mesh, const NodalFields &fields)
{
  std::vector<double> rates;
  std::vector<double> temperatures;
  for (const FlowCurvePoint &point : curve)
  {
    rates.push_back(point.shear_rate);
    temperatures.insert(temperatures.end(), point.temperature ? 1 : 0, point.temperature.value_or(0));
  }
  const Range measured_rates = between(minimum(rates), maximum(rates));
  const double margin = 0.5; // K; a flow that starts at a measured temperature is not outside it
  const Range measured_temperatures =
      temperatures.empty() ? any_value : between(minimum(temperatures) - margin, maximum(temperatures) + margin);

  std::vector<std::vector<Point>> gradients;
  for (unsigned axis = 0; axis < mesh.dim; ++axis)
    gradients.push_back(nodal_gradients(mesh, fields.at(velocity_component(axis))));
  Extrapolation outside;
  Extrapolation all;
  for (std::size_t node = 0; node < mesh.points.size(); ++node)
  {
    double squared_rate = 0;
    for (unsigned k = 0; k < mesh.dim * mesh.dim; ++k)
      squared_rate +=
          std::pow(gradients[k / mesh.dim][node][k % mesh.dim] + gradients[k % mesh.dim][node][k / mesh.dim], 2) / 2;
    const FlowCurvePoint point{std::hypot(std::sqrt(squared_rate), material.minimum_shear_rate), 0,
                               fields.count(Field::T) != 0 ? std::optional(fields.at(Field::T)[node]) : std::nullopt};
    const bool is_measured = measured_rates.contains(point.shear_rate) &&
                             (!point.temperature || measured_temperatures.contains(*point.temperature));
    for (Extrapolation *sum : {&all, &outside})
      if (sum == &all || !is_measured)
      {
        sum->volume += mesh.volumes[node];
        sum->power += mesh.volumes[node] * viscosity_at(material, point) * squared_rate;
      }
  }
  return {outside.volume / all.volume, outside.power / all.power};
}
} // namespace dealpinn
