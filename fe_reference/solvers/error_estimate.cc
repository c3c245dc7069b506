#include "fe_reference/solvers/error_estimate.h"

namespace dealpinn
{
namespace
{
/// The order of convergence that Richardson's estimate assumes. Smooth solutions have 3 or 4, but thin layers and
/// corners leave little more than 1.
constexpr double regular_order = 1;

/// A number that changes by less than this fraction of its scale is not affected by a singularity near it.
constexpr double min_singular_change = 1e-3;

/// On a mesh that is adapted to them, layers and corners hardly slow the integrals of the flow and the mean values.
constexpr double adapted_order = 1.6;

/// A percentile lies in the slow fluid beside a wall, where the solution is least resolved.
constexpr double percentile_order = 0.6;

/// The rounding errors and Newton's remainder, over the scale.
constexpr double min_relative_error = 1e-9;

double get_regular_order(const ReportedNumber &number, const Mesh &mesh)
{
  using Kind = ReportedNumber::Kind;
  if (number.keys.back() == "percentile_99")
    return percentile_order;
  const bool is_local = number.kind == Kind::pressure || number.kind == Kind::heat_flow ||
                        number.kind == Kind::field_extreme || number.kind == Kind::field_flux ||
                        (number.kind == Kind::temperature && !number.boundary);
  return is_local || mesh.refinement.local.empty() ? regular_order : adapted_order;
}

/// The error of a solution over its difference from the compared one.
double get_error_factor(const ComparedLevel level, const double order)
{
  const double of_finer = 1 / (std::exp2(order) - 1);
  return level == ComparedLevel::finer ? 1 + of_finer : of_finer;
}
} // namespace

std::vector<ReportedNumber> estimate_errors(const FeSolver &solver,
                                            const MeshSolution &solution,
                                            const MeshSolution &compared,
                                            const ComparedLevel level)
{
  std::vector<ReportedNumber> numbers = solver.list_numbers(solution);
  std::map<std::string, double> compared_values;
  for (const ReportedNumber &number : solver.list_numbers(compared))
    compared_values[number.get_name()] = number.value;
  const bool is_finer = level == ComparedLevel::finer;
  const ErrorModel model =
      solver.make_error_model(solution, is_finer ? compared : solution, is_finer ? solution : compared);
  for (ReportedNumber &number : numbers)
  {
    const auto other = compared_values.find(number.get_name());
    if (other == compared_values.end())
      continue;
    const double min_error = number.value != 0 ? min_relative_error * number.scale : 0;
    double change = std::abs(number.value - other->second);
    if (change > min_error) // else a boundary condition or a balance fixes it
      change = std::max(change, model.get_gross_change(number));
    double order = get_regular_order(number, *solution.mesh);
    if (const std::optional<Singularity> singularity = model.find_singularity(number);
        singularity && change > min_singular_change * number.scale)
    {
      number.singularity = singularity->cause;
      order = singularity->order;
    }
    if (order > 0)
      number.error = std::max(get_error_factor(level, order) * change, min_error);
  }
  return numbers;
}

double get_relative_error(const ReportedNumber &number)
{
  if (std::isnan(number.error))
    return HUGE_VAL;
  return number.error > 0 ? number.error / number.scale : 0;
}

const ReportedNumber &get_least_accurate(const std::vector<ReportedNumber> &numbers)
{
  const auto get_rank = [](const ReportedNumber &number) { return number.is_main() ? get_relative_error(number) : -1; };
  return *std::max_element(numbers.begin(), numbers.end(),
                           [&](const ReportedNumber &a, const ReportedNumber &b) { return get_rank(a) < get_rank(b); });
}
} // namespace dealpinn
