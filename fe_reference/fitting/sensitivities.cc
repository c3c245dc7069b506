#include "fe_reference/fitting/sensitivities.h"

#include "fe_reference/solvers/fe_solver.h"

namespace dealpinn
{
NodalFields Sensitivities::after(const std::vector<double> &step) const
{
  NodalFields moved = fields;
  for (auto &[field, values] : moved)
    for (std::size_t k = 0; k < step.size(); ++k)
      for (std::size_t node = 0; node < values.size(); ++node)
        values[node] += step[k] * slopes[k].at(field)[node];
  return moved;
}

std::optional<Sensitivities>
find_sensitivities(const InverseProblem &family, const std::vector<double> &free, const Mesh &mesh, NodalFields start)
{
  // The first variation is none. It takes one more step toward the solution, which the others then have in common.
  NewtonOptions options{std::move(start), 3e-3};
  options.variations.push_back(family.make_problem_at(free));
  for (std::size_t k = 0; k < free.size(); ++k)
  {
    std::vector<double> perturbed = free;
    perturbed[k] += finite_difference_step;
    options.variations.push_back(family.make_problem_at(perturbed));
  }
  unsigned n_steps = 0;
  std::optional<Reference> solved = make_fe_solver(*options.variations.front())->try_solve(mesh, options, n_steps);
  if (!solved)
    return std::nullopt;

  Sensitivities result{solved->variations.front(), {solved->variations.begin() + 1, solved->variations.end()}};
  for (NodalFields &slope : result.slopes)
    for (auto &[field, values] : slope)
      for (std::size_t node = 0; node < values.size(); ++node)
        values[node] = (values[node] - result.fields.at(field)[node]) / finite_difference_step;
  return result;
}
} // namespace dealpinn
