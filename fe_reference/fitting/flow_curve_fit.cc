#include "fe_reference/base/random.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/base/text.h"
#include "fe_reference/fitting/flow_curve.h"
#include "fe_reference/fitting/trust_region.h"
#include "fe_reference/physics/coefficients.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace dealpinn
{
namespace
{
using Vector = SmallVector;

constexpr unsigned n_starts = 12;
constexpr double max_misfit = 0.7;          // a factor of 2
constexpr double min_regularised_rate = 10; // m γ, above which 1 - exp(-m γ) is 1 within 5e-5

/// An iteration is cheap, and the result must be reproducible in six digits.
constexpr TrustRegionOptions trust_region{0.7, 1.5, 1e-9, 1e-10, 4, 200};

/// The parameters to fit, as numbers without bounds.
class CurveFit
{
public:
  CurveFit(const FlowCurve &curve_,
           const Material &material_,
           std::vector<Coefficient> coefficients_,
           std::vector<double> guesses_)
      : curve(curve_), material(material_), coefficients(std::move(coefficients_)), guesses(std::move(guesses_))
  {
    for (std::size_t k = 0; k < guesses.size(); ++k)
      if (const Range &range = coefficients[k].range; guesses[k] <= range.lower || guesses[k] >= range.upper)
        guesses[k] = std::min(range.lower + 1, (range.lower + range.upper) / 2);
  }

  /// Also puts the parameters into the material.
  Vector misfits(const Vector &free) const
  {
    for (std::size_t k = 0; k < coefficients.size(); ++k)
      *coefficients[k].value = coefficients[k].range.from_unbounded(free[k], guesses[k]);
    Vector result(curve.size());
    std::transform(curve.begin(), curve.end(), result.begin(),
                   [&](const FlowCurvePoint &point)
                   { return std::log(viscosity_at(material, point) / point.viscosity); });
    return result;
  }

  /// Returns the norm of the misfits at the minimum.
  double descend(Vector &free) const
  {
    NormalEquations equations = linearise(free);
    const auto try_step = [&](const Vector &step)
    {
      if (!(ublas::norm_2(misfits(free + step)) < std::sqrt(equations.chi_squared)))
        return false;
      equations = linearise(free += step);
      return true;
    };
    minimise_least_squares(equations, try_step, trust_region);
    return std::sqrt(equations.chi_squared);
  }

private:
  NormalEquations linearise(const Vector &free) const
  {
    SmallMatrix jacobian(curve.size(), free.size());
    for (std::size_t k = 0; k < free.size(); ++k)
    {
      const Vector increment = 1e-6 * ublas::unit_vector<double>(free.size(), k);
      ublas::column(jacobian, k) = (misfits(free + increment) - misfits(free - increment)) / 2e-6;
    }
    return {jacobian, misfits(free)};
  }

  const FlowCurve &curve;
  const Material &material;
  std::vector<Coefficient> coefficients;
  std::vector<double> guesses;
};

/// The parameters to fit, with their values before the fit and their laws' defaults.
struct FreeParameters
{
  std::vector<Coefficient> coefficients;
  std::vector<double> initial_values;
  std::vector<double> default_values;
};

FreeParameters choose_parameters(const FlowCurve &curve, const std::vector<std::string> &names, Material &material)
{
  const auto [coldest, hottest] = std::minmax_element(curve.begin(), curve.end(),
                                                      [](const FlowCurvePoint &a, const FlowCurvePoint &b)
                                                      { return a.temperature < b.temperature; });
  const bool has_temperatures = hottest->temperature.value_or(0) - coldest->temperature.value_or(0) > 2;
  FreeParameters parameters;
  std::vector<Coefficient> &chosen = parameters.coefficients;
  std::vector<std::string> known;
  for (BoundLaw *law : {&material.viscosity, &material.temperature_factor})
    for (std::size_t k = 0; k < law->law->parameters.size() && (law == &material.viscosity || has_temperatures); ++k)
    {
      const Parameter &parameter = law->law->parameters[k];
      known.push_back(parameter.name);
      const auto is_named = [&](const std::string &name) { return canonical(name) == canonical(parameter.name); };
      if (names.empty() ? parameter.fit == Fit::free : std::any_of(names.begin(), names.end(), is_named))
      {
        chosen.push_back(list_coefficients(*law)[k]);
        parameters.initial_values.push_back(*chosen.back().value);
        parameters.default_values.push_back(parameter.default_value);
      }
    }
  if (chosen.size() < names.size())
    throw EntryError({"Fitted parameters"},
                     fmt::format("this flow curve and these laws can fit only {}.", fmt::join(known, ", ")));
  std::set<std::pair<double, double>> distinct;
  for (const FlowCurvePoint &point : curve)
    distinct.emplace(point.shear_rate, point.temperature.value_or(0));
  if (distinct.size() < chosen.size())
    throw EntryError({"File name"}, fmt::format("the flow curve has {} different points, too few for {} parameters.",
                                                distinct.size(), chosen.size()));
  return parameters;
}

struct Optimum
{
  double norm = HUGE_VAL; ///< of the misfits
  std::vector<double> values{};
};

/// The best of several descents: from the initial values, from the defaults, and from random points around those.
Optimum find_optimum(const FlowCurve &curve, const Material &material, const FreeParameters &parameters)
{
  Random random(0, Stream::probes);
  Optimum best;
  for (unsigned start = 0; start <= n_starts; ++start)
  {
    const CurveFit fit(curve, material, parameters.coefficients,
                       start == 0 ? parameters.initial_values : parameters.default_values);
    Vector free(parameters.coefficients.size());
    std::generate(free.begin(), free.end(), [&] { return start <= 1 ? 0 : 2 * random.normal(); });
    if (const double norm = fit.descend(free); norm < best.norm * (1 - 1e-4) - 1e-9)
    {
      fit.misfits(free);
      best = {norm};
      for (const Coefficient &coefficient : parameters.coefficients)
        best.values.push_back(*coefficient.value);
    }
  }
  return best;
}

/// The regularisation time of the viscosity law. Null if it has none, or if it is one of `parameters`.
double *find_fixed_regularisation_time(Material &material, const FreeParameters &parameters)
{
  const auto is_time = [](const Coefficient &coefficient) { return coefficient.name == "Regularisation time"; };
  const std::vector<Coefficient> all = list_coefficients(material.viscosity);
  const auto found = std::find_if(all.begin(), all.end(), is_time);
  return found == all.end() || std::any_of(parameters.coefficients.begin(), parameters.coefficients.end(), is_time)
             ? nullptr
             : found->value;
}

/// The smallest power of 10 that leaves the yield stress whole at all shear rates of `curve`.
double compute_required_regularisation_time(const FlowCurve &curve)
{
  double min_rate = HUGE_VAL;
  for (const FlowCurvePoint &point : curve)
    min_rate = std::min(min_rate, point.shear_rate);
  return std::pow(10.0, std::ceil(std::log10(min_regularised_rate / min_rate) - 1e-9));
}
} // namespace

FlowCurveFit fit_flow_curve(const FlowCurve &curve,
                            const std::vector<std::string> &names,
                            Material &material,
                            const bool keeps_regularisation_time,
                            std::vector<std::string> *input_log)
{
  const FreeParameters parameters = choose_parameters(curve, names, material);
  Optimum best = find_optimum(curve, material, parameters);
  FlowCurveFit result{curve, {}, 0};
  if (double *time = find_fixed_regularisation_time(material, parameters);
      time != nullptr && *time < compute_required_regularisation_time(curve))
  {
    const double required_time = compute_required_regularisation_time(curve);
    const double given_time = std::exchange(*time, required_time);
    Optimum unregularised = find_optimum(curve, material, parameters);
    *time = given_time;
    if (unregularised.norm < 0.99 * best.norm - 1e-6)
    {
      best = std::move(unregularised);
      if (!keeps_regularisation_time)
        result.parameters.emplace_back("Regularisation time", *time = required_time);
      if (input_log != nullptr)
        input_log->push_back(fmt::format(
            "The flow curve shows a yield stress at shear rates where a Regularisation time of {:g} s hides it. The "
            "fit uses {:g} s, and the run {:g} s.",
            given_time, required_time, *time));
    }
  }
  if (!std::isfinite(best.norm))
    throw EntryError({"File name"},
                     "the laws give no finite viscosity for this flow curve. Set their parameters nearer to it.");

  result.misfit = best.norm / std::sqrt(static_cast<double>(curve.size()));
  if (result.misfit > max_misfit)
    throw EntryError({"File name"}, fmt::format("at their best the laws miss the flow curve by a factor of {:.3g}. "
                                                "Choose other laws, or check its numbers and units.",
                                                std::exp(result.misfit)));
  // Rounded, so that a fit that starts from its own result gives it again.
  for (std::size_t k = 0; k < best.values.size(); ++k)
  {
    const Coefficient &coefficient = parameters.coefficients[k];
    *coefficient.value = parse_number(fmt::format("{:.6g}", best.values[k])).value();
    result.parameters.emplace_back(coefficient.name, *coefficient.value);
  }
  return result;
}
} // namespace dealpinn
