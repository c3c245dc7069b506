#include "pinn/generic/magnitudes.h"

#include <boost/math/tools/roots.hpp>

namespace dealpinn
{
namespace
{
/// It is enough to hit a source that covers a thousandth of the domain.
constexpr std::size_t point_count = 3000;

/// The searches span this many decades above and below 1.
constexpr int max_decades = 30;

/// In decades. A size needs no more accuracy.
constexpr double size_tolerance = 0.1;

/// The integral of one field's rows in `system.balances`.
struct GlobalBalance
{
  GlobalBalance(const ResidualSystem &system_, const std::size_t field_) : system(system_), field(field_)
  {
    for (const ResidualSet &set : system.balances)
      quadratures.push_back(set.region.make_quadrature(point_count));
  }

  /// For outputs that are constant at their offsets.
  double compute_net_loss(const TypicalState &state) const
  {
    double sum = 0;
    for (std::size_t index = 0; index < quadratures.size(); ++index)
    {
      const ResidualSet &set = system.balances[index];
      const std::vector<double> rows =
          system.probe_residuals(set, quadratures[index], state, [] { return 0.0; }).residuals;
      for (std::size_t i = 0; i < quadratures[index].size(); ++i)
        sum += set.weight * quadratures[index][i].importance_weight * rows[i * system.fields.size() + field];
    }
    return sum;
  }

  /// The change of the loss for typical outputs, if all its terms change in one direction.
  double compute_typical_change(const TypicalState &state) const
  {
    double sum = 0;
    for (std::size_t index = 0; index < quadratures.size(); ++index)
    {
      const ResidualSet &set = system.balances[index];
      const double change = norm(system.estimate_sensitivities(set, state)[field].changes);
      for (const CollocationPoint &point : quadratures[index])
        sum += set.weight * point.importance_weight * change;
    }
    return sum;
  }

  const ResidualSystem &system;
  std::size_t field;
  std::vector<CollocationPoints> quadratures;
};
} // namespace

double
find_conducting_size(const ResidualSystem &system, TypicalState state, const std::size_t field, const double trial_size)
{
  for (FieldMagnitude &output : state.outputs)
    output.size = 0;
  state.outputs[field].size = trial_size;
  const GlobalBalance balance(system, field);
  const double size = trial_size * std::abs(balance.compute_net_loss(state)) / balance.compute_typical_change(state);
  return std::isfinite(size) ? size : 0;
}

double find_lumped_value(const ResidualSystem &system, TypicalState state, const std::size_t field)
{
  const GlobalBalance balance(system, field);
  const double start = state.outputs[field].offset;
  const auto compute_net_loss = [&](const double value)
  {
    state.outputs[field].offset = value;
    return balance.compute_net_loss(state);
  };
  const double start_loss = compute_net_loss(start);
  for (int decade = -max_decades; decade <= max_decades; ++decade)
    for (const double end : {start + std::pow(10, decade), start - std::pow(10, decade)})
      if (start_loss * compute_net_loss(end) < 0)
        return boost::math::tools::bisect(compute_net_loss, std::min(start, end), std::max(start, end),
                                          boost::math::tools::eps_tolerance<double>(std::numeric_limits<float>::digits))
            .first;
  return start;
}

double
find_balancing_size(const ResidualSystem &system, const ResidualSet &set, TypicalState state, const std::size_t field)
{
  Random point_random(0, Stream::collocation);
  const CollocationPoints points = set.region.draw_points(point_count, point_random);
  const auto evaluate_rows = [&](const double size)
  {
    state.outputs[field].size = size;
    Random random(0, Stream::probes);
    return system.probe_residuals(set, points, state, [&] { return random.uniform(); }).residuals;
  };
  const std::vector<double> constant_rows = evaluate_rows(0);
  const auto is_large_enough = [&](const double decade)
  {
    const std::vector<double> rows = evaluate_rows(std::pow(10, decade));
    double excess = 0;
    for (std::size_t i = 0; i < rows.size(); ++i)
      if (std::isfinite(constant_rows[i]))
        excess += std::pow(rows[i] - constant_rows[i], 2) - std::pow(constant_rows[i], 2);
    return !(excess < 0); // a size at which the row is undefined is too large
  };
  double lower = -max_decades;
  double upper = max_decades;
  if (is_large_enough(lower) || !is_large_enough(upper))
    return 0;
  while (upper - lower > size_tolerance)
  {
    const double middle = (lower + upper) / 2;
    (is_large_enough(middle) ? upper : lower) = middle;
  }
  return std::pow(10, upper);
}
} // namespace dealpinn
