#include "pinn/diagnostics/verdict.h"

#include "fe_reference/base/statistics.h"
#include "pinn/diagnostics/verdict_options.h"
#include "pinn/training/trainer.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
std::string format_position(const Point &point, const unsigned dim)
{
  return fmt::format("({:.3g}) m", fmt::join(point.begin(), point.begin() + dim, ", "));
}
} // namespace

Verdict
make_verdict(const Diagnosis &diagnosis, const double tolerance, const bool has_reached_max_steps, const unsigned dim)
{
  Verdict verdict;
  std::vector<std::string> findings;
  for (const auto &[field, uncertainty] : diagnosis.uncertainties)
    if (!(verdict_options.safety_factor * uncertainty.size <= tolerance))
    {
      verdict.undetermined_fields.push_back(field);
      findings.push_back(fmt::format("{} is uncertain by {:.2g}% of its range, most of all near {}.", field.name,
                                     100 * uncertainty.size, format_position(uncertainty.worst, dim)));
    }
  const std::size_t n_uncertain = findings.size();
  for (const auto &[name, imbalance] : diagnosis.imbalances)
    if (!(imbalance <= tolerance))
      findings.push_back(fmt::format("The balance of {} is off by {:.2g}%.", name, 100 * imbalance));
  for (const auto &[field, misfit] : diagnosis.leave_one_out_errors)
    if (!(misfit <= tolerance))
      findings.push_back(fmt::format("Sensors that are held back are missed by {:.2g}% of the range of {}.",
                                     100 * misfit, field.name));

  // The equations' own errors can outweigh a few sensors, as by a conductivity so high that it smooths them away.
  if (!(diagnosis.noisy_misfit <= std::max(1.0, tolerance / default_tolerance)))
    findings.push_back(
        fmt::format("The sensors are missed by {:.2g} times what their noise allows.", diagnosis.noisy_misfit));

  if (findings.empty())
  {
    verdict.kind = diagnosis.uncertainties.empty() ? Verdict::Kind::unchecked : Verdict::Kind::good;
    verdict.explanation =
        diagnosis.uncertainties.empty()
            ? "The balances close, but only Gauss-Newton with the local scaling tells whether the data determine the "
              "fields."
            : fmt::format("Nothing points to an error above {:.2g}% of a field's range.", 100 * tolerance);
    return verdict;
  }
  // If the network satisfies its equations and data, a large uncertainty is due to the data.
  verdict.kind = n_uncertain == findings.size() && diagnosis.validation_loss < max_converged_loss
                     ? Verdict::Kind::undetermined
                     : Verdict::Kind::bad;
  if (verdict.kind == Verdict::Kind::undetermined)
    findings.emplace_back(
        "Other fields would fit as well. Add sensors there, measure these fields, or state more on the boundary.");
  else
  {
    findings.push_back(fmt::format("Most of the loss is in '{}', and the equations hold least near {}.",
                                   diagnosis.greatest_part, format_position(diagnosis.residual.worst, dim)));
    findings.emplace_back(
        has_reached_max_steps
            ? "Raise PINN/Maximum steps."
            : "Check the material, the conditions and the sensors' positions, or take a larger network.");
  }
  verdict.explanation = fmt::format("{}", fmt::join(findings, " "));
  return verdict;
}

ErrorSummary summarise_error(const std::vector<double> &values, const std::vector<Point> &points)
{
  Point lower = points.front();
  Point upper = lower;
  for (const Point &point : points)
    for (unsigned axis = 0; axis < 3; ++axis)
    {
      lower[axis] = std::min(lower[axis], point[axis]);
      upper[axis] = std::max(upper[axis], point[axis]);
    }
  // The worst region of a grid has the greatest sum of squares. The margin keeps `upper` in the last region.
  const double max_coordinate = verdict_options.n_regions - 1e-6;
  std::map<Point, std::pair<double, Point>> regions;
  for (std::size_t i = 0; i < points.size(); ++i)
  {
    Point key{};
    for (unsigned axis = 0; axis < 3; ++axis)
      key[axis] = upper[axis] > lower[axis]
                      ? std::floor(max_coordinate * (points[i][axis] - lower[axis]) / (upper[axis] - lower[axis]))
                      : 0;
    auto &[sum, moment] = regions[key];
    sum += values[i] * values[i];
    moment = add_scaled(moment, values[i] * values[i], points[i]);
  }
  const auto &[sum, moment] =
      std::max_element(regions.begin(), regions.end(),
                       [](const auto &a, const auto &b) { return a.second.first < b.second.first; })
          ->second;
  return {root_mean_square(values), sum > 0 ? add_scaled({}, 1 / sum, moment) : lower};
}
} // namespace dealpinn
