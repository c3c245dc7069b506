// Measures the reference on seeded random settings of the calender and the die. doc/reference.md has the results.
//
//   reference_benchmark convergence FIRST_SEED COUNT   convergence, heat balance and maximum principle
//   reference_benchmark errors FIRST_SEED COUNT        true over stated discretisation errors
#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/free_outlet.h"
#include "fe_reference/flow/path_integrals.h"
#include "fe_reference/geometry/mesh_levels.h"
#include "fe_reference/solvers/checked_reference.h"
#include "fe_reference/solvers/mesh_sequence.h"
#include "plugin/runtime.h"
#include "tests/random_process.h"

#include <iostream>

namespace dealpinn
{
namespace
{
/// The true values come from uniform refinements of the final mesh: at least one, and up to this many nodes or more.
constexpr std::size_t min_true_nodes = 25000;

/// A number with a smaller error over its scale is fixed by a condition or a balance, and is not counted.
constexpr double exact_error = 1e-8;

void measure_convergence(const unsigned first_seed, const unsigned count)
{
  std::vector<double> imbalances;
  std::vector<double> violations;
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed)
    try
    {
      const RunPlan plan = RandomProcess(seed).get_plan();
      const Mesh mesh(settle_outlet(*plan.problem, plan.geometry, get_world_ranks()));
      const Reference reference = solve(get_flow(plan), mesh);
      imbalances.push_back(get_heat_imbalance(get_flow(plan), reference));
      violations.push_back(get_bound_violation(get_flow(plan), mesh.nodes, reference.fields.at(Field::T)));
      std::cout << fmt::format("seed {}: {} Newton steps, imbalance {:.1e}, bound violation {:.3f} K", seed,
                               reference.n_newton_steps, imbalances.back(), violations.back())
                << std::endl;
    }
    catch (const SolveError &error)
    {
      std::cout << fmt::format("seed {} failed: {}", seed, error.what()) << std::endl;
    }
  if (!imbalances.empty())
    fmt::print("{} of {} converged. Largest imbalance {:.1e}, largest bound violation {:.3f} K.\n", imbalances.size(),
               count, maximum(imbalances), maximum(violations));
}

/// Extrapolated at second order from the two finest meshes.
std::map<std::string, double> find_true_values(const RunPlan &plan, const CheckedReference &checked)
{
  MeshSequence sequence(get_flow(plan));
  MeshSolution solution{checked.mesh, checked.reference, checked.history};
  std::map<std::string, double> values;
  do // NOLINT(cppcoreguidelines-avoid-do-while)
  {
    values.clear();
    for (const ReportedNumber &number : sequence.solver->list_numbers(solution))
      values[number.get_name()] = number.value;
    solution = sequence.solve_on(refine_uniformly(*solution.mesh), &solution, {{}, 1e-3});
    solution.history = compute_path_integrals(get_flow(plan), *solution.mesh, solution.reference.fields,
                                              plan.get_options<ScorchLaw>());
  } while (solution.mesh->nodes.points.size() < min_true_nodes);
  std::map<std::string, double> extrapolated;
  for (const ReportedNumber &number : sequence.solver->list_numbers(solution))
    if (const auto coarser = values.find(number.get_name()); coarser != values.end())
      extrapolated[coarser->first] = number.value + (number.value - coarser->second) / 3;
  return extrapolated;
}

void add_ratios(const CheckedReference &checked,
                const std::map<std::string, double> &true_values,
                std::vector<double> &ratios)
{
  for (const ReportedNumber &number : checked.numbers)
    if (const auto found = true_values.find(number.get_name()); found != true_values.end() && !std::isnan(number.error))
      if (const double error = std::abs(number.value - found->second);
          std::max(error, number.error) > exact_error * number.scale)
        ratios.push_back(error / number.error);
}

std::string describe_ratios(const std::vector<double> &ratios)
{
  const auto covered = std::count_if(ratios.begin(), ratios.end(), [](const double ratio) { return ratio <= 2; });
  return fmt::format("{} of {} at most 2, median {:.2f}", covered, ratios.size(), ratios.empty() ? 0 : median(ratios));
}

void measure_errors(const unsigned first_seed, const unsigned count)
{
  std::vector<double> kept_ratios;
  std::vector<double> refined_ratios;
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed)
    try
    {
      const RunPlan plan = RandomProcess(seed).get_plan();
      const Mesh mesh(settle_outlet(*plan.problem, plan.geometry, get_world_ranks()));
      const CheckedReference kept =
          solve_to_tolerance(get_flow(plan), mesh, {}, {std::nullopt}, plan.get_options<ScorchLaw>());
      const CheckedReference refined = solve_to_tolerance(get_flow(plan), mesh, {}, {}, plan.get_options<ScorchLaw>());
      const std::map<std::string, double> true_values = find_true_values(plan, refined);
      add_ratios(kept, true_values, kept_ratios);
      add_ratios(refined, true_values, refined_ratios);
      std::cout << fmt::format("seed {}: {} nodes, imbalance {:.1e}. So far, mesh kept: {}; refined: {}. {}", seed,
                               refined.mesh->nodes.points.size(), get_heat_imbalance(get_flow(plan), refined.reference),
                               describe_ratios(kept_ratios), describe_ratios(refined_ratios), refined.limit)
                << std::endl;
    }
    catch (const SolveError &error)
    {
      std::cout << fmt::format("seed {} failed: {}", seed, error.what()) << std::endl;
    }
}
} // namespace
} // namespace dealpinn

int main(const int n_arguments, char **arguments)
{
  const std::vector<std::string> words(arguments, arguments + n_arguments);
  if (words.size() != 4 || (words[1] != "convergence" && words[1] != "errors"))
  {
    std::cerr << "Usage: reference_benchmark convergence|errors FIRST_SEED COUNT\n";
    return 2;
  }
  const dealpinn::Runtime runtime(1);
  (words[1] == "errors" ? dealpinn::measure_errors : dealpinn::measure_convergence)(std::stoul(words[2]),
                                                                                    std::stoul(words[3]));
}
