#include "fe_reference/fitting/parameter_transform.h"

#include "fe_reference/fitting/estimates.h"

#include <algorithm>

namespace dealpinn
{
namespace
{
constexpr unsigned max_decades = 12;
constexpr double min_relative_decrease = 0.01;

/// In the parameter's SI unit. A logarithm or a logit can't start on a bound.
constexpr double bound_margin = 1e-3;

double clamp_inside(const Range &range, const double value, const double margin)
{
  if (value <= range.lower)
    return range.lower + margin;
  return value >= range.upper ? range.upper - margin : value;
}
} // namespace

double ParameterTransform::get_free_variable(const double value) const
{
  if (is_linear())
    return (value - start) / scale;
  const auto get_log_ratio = [&](const double bound)
  { return std::isfinite(bound) ? std::log((value - bound) / (start - bound)) : 0; };
  return std::isfinite(range.lower) ? get_log_ratio(range.lower) - get_log_ratio(range.upper)
                                    : get_log_ratio(range.upper);
}

bool ParameterTransform::is_determined(const double value,
                                       const double standard_error,
                                       const double typical_change) const
{
  // A parameter near zero is determined if its error has no visible effect on the fields. The magnitude of a pressure
  // is arbitrary.
  const double magnitude =
      std::max(kind == ParameterKind::pressure ? 0 : std::abs(value), (is_level() ? 1 : 0.02) * typical_change);
  return standard_error < max_relative_error * magnitude;
}

ParameterTransform make_transform(const Range &range, const double initial_guess, const ParameterKind kind)
{
  return {range, clamp_inside(range, initial_guess, bound_margin * std::min(1.0, range.upper - range.lower)),
          initial_guess == 0 ? 1 : std::abs(initial_guess), kind};
}

ParameterTransforms recentre_transforms(ParameterTransforms transforms, const std::vector<double> &free)
{
  for (std::size_t k = 0; k < transforms.size(); ++k)
  {
    ParameterTransform &transform = transforms[k];
    const double value = transform.get_value(free[k]); // rounding can put it on a bound
    transform.start = clamp_inside(transform.range, value, std::max(1e-12 * std::abs(value), 1e-100));
  }
  return transforms;
}

std::vector<double> get_start_values(const ParameterTransforms &transforms)
{
  std::vector<double> values(transforms.size());
  std::transform(transforms.begin(), transforms.end(), values.begin(), std::mem_fn(&ParameterTransform::start));
  return values;
}

std::vector<double> search_decades(const ParameterTransforms &transforms,
                                   std::vector<double> free,
                                   const std::size_t index,
                                   const CostFunction &get_cost,
                                   const unsigned decade_stride)
{
  struct Candidate
  {
    double variable;
    double cost;
  };
  const auto evaluate_candidate = [&](const double variable)
  {
    free[index] = variable;
    const double cost = get_cost(free);
    return Candidate{variable, std::isnan(cost) ? HUGE_VAL : cost};
  };

  const Candidate initial = evaluate_candidate(free[index]);
  std::vector<Candidate> candidates; // by increasing distance from `initial`
  double min_cost = initial.cost;
  std::vector<double> directions{1, -1};
  for (unsigned decade = decade_stride; decade <= max_decades; decade += decade_stride)
  {
    const double distance = transforms[index].is_linear() ? std::pow(10, decade) : decade * std::log(10);
    const auto is_uphill = [&](const double direction)
    {
      const double cost = candidates.emplace_back(evaluate_candidate(initial.variable + direction * distance)).cost;
      min_cost = std::min(min_cost, cost);
      return cost > (1 + min_relative_decrease) * min_cost;
    };
    directions.erase(std::remove_if(directions.begin(), directions.end(), is_uphill), directions.end());
    if (std::isinf(initial.cost) && std::isfinite(min_cost))
      break;
  }

  free[index] = initial.variable;
  if (min_cost < (1 - min_relative_decrease) * initial.cost)
  {
    const double accepted_cost = min_cost + 0.1 * std::min(initial.cost - min_cost, min_cost);
    free[index] = std::find_if(candidates.begin(), candidates.end(),
                               [&](const Candidate &candidate) { return candidate.cost <= accepted_cost; })
                      ->variable;
  }
  return free;
}
} // namespace dealpinn
