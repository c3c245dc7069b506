#include "fe_reference/solvers/checked_reference.h"

#include "fe_reference/base/stopwatch.h"
#include "fe_reference/geometry/mesh_levels.h"
#include "fe_reference/solvers/error_estimate.h"
#include "fe_reference/solvers/error_indicator.h"
#include "fe_reference/solvers/mesh_sequence.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// On the last Newton update of a solve that serves the estimate or the refinement.
constexpr double newton_tolerance = 1e-3;

/// A coarser mesh with fewer cells says little about the error.
constexpr std::size_t min_compared_cells = 32;

/// Of the cells that one round splits.
constexpr double max_marked_fraction = 0.2;
constexpr double min_marked_fraction = 0.03;

class ErrorController
{
public:
  ErrorController(const Problem &problem_, const ErrorControl &control_) : problem(problem_), control(control_) {}

  CheckedReference run(const Mesh &mesh, const Adaptivity &adaptivity, const std::optional<ScorchLaw> &scorch_law)
  {
    const Stopwatch stopwatch;
    solve_compared_level(solve_first_mesh(mesh, adaptivity));
    estimate();
    while (control.tolerance && result.limit.empty() &&
           get_relative_error(get_least_accurate(result.numbers)) > *control.tolerance)
      refine();
    if (scorch_law)
      integrate_paths(*scorch_law);
    if (!result.limit.empty())
      result.limit = describe_limit();
    result.mesh = solution.mesh;
    result.history = std::move(solution.history);
    result.reference = std::move(solution.reference);
    result.reference.n_newton_steps = sequence.n_newton_steps;
    result.reference.seconds = stopwatch.seconds();
    return std::move(result);
  }

private:
  /// The user's mesh or, where an unresolved layer leaves that without a solution, a uniform refinement of it. Returns
  /// the coarser solutions that led there.
  std::vector<MeshSolution> solve_first_mesh(const Mesh &mesh, const Adaptivity &adaptivity)
  {
    try
    {
      std::vector<MeshSolution> levels = sequence.solve_levels(mesh, adaptivity);
      solution = std::move(levels.back());
      levels.pop_back();
      result.user_mesh = solution.mesh;
      return levels;
    }
    catch (const UnresolvedLayer &)
    {
      if (!control.tolerance || adaptivity.n_rounds > 0 || get_refined_node_count(mesh) > control.max_node_count)
        throw;
    }
    result.user_mesh = borrow_mesh(mesh);
    solution = sequence.solve_on(refine_uniformly(mesh), nullptr, {});
    ++result.n_refinements;
    return {};
  }

  void estimate()
  {
    const Stopwatch stopwatch;
    result.numbers = compared ? estimate_errors(*sequence.solver, solution, *compared, level)
                              : sequence.solver->list_numbers(solution);
    result.estimate_seconds += stopwatch.seconds();
  }

  std::string describe_limit() const
  {
    const ReportedNumber &number = get_least_accurate(result.numbers);
    const std::string error =
        compared ? fmt::format("{:.2g}% of its scale", 100 * get_relative_error(number)) : "unknown";
    return fmt::format("Reference/Tolerance is not met: the error of {} is {}. {}", number.get_name(), error,
                       result.limit);
  }

  MeshSolution solve_on(std::shared_ptr<const Mesh> mesh, const MeshSolution &start, const unsigned degree = 2)
  {
    NewtonOptions options;
    options.tolerance = newton_tolerance;
    options.degree = degree;
    return sequence.solve_on(std::move(mesh), &start, options);
  }

  /// The node count after a uniform refinement, from above.
  static double get_refined_node_count(const Mesh &mesh)
  {
    return std::exp2(mesh.nodes.dim) * static_cast<double>(mesh.nodes.points.size());
  }

  /// Takes the cheapest level that exists and converges. `levels` are the solutions that led to the present one.
  void solve_compared_level(const std::vector<MeshSolution> &levels)
  {
    const Stopwatch stopwatch;
    const Mesh &mesh = *solution.mesh;
    const auto try_level = [&](const ComparedLevel candidate, const auto &solve_level)
    {
      try
      {
        compared = solve_level();
        level = candidate;
      }
      catch (const ThermalRunaway &)
      {
        if (candidate == ComparedLevel::finer) // then the present solution is an artefact of its mesh
          throw;
      }
      catch (const SolveError &error)
      {
        compared_failure = error.what();
      }
    };
    if (result.n_refinements == 0 && mesh.refinement.n_global > 0 &&
        mesh.nodes.cells.size() >> mesh.nodes.dim >= min_compared_cells)
      try_level(ComparedLevel::coarser,
                [&]
                {
                  const bool is_solved = mesh.refinement.local.empty() && !levels.empty() &&
                                         levels.back().mesh->refinement.n_global + 1 == mesh.refinement.n_global;
                  return is_solved ? levels.back() : solve_on(coarsen_uniformly(mesh), solution);
                });
    if (!compared && get_refined_node_count(mesh) <= control.max_node_count)
      try_level(ComparedLevel::finer, [&] { return solve_on(refine_uniformly(mesh), solution); });
    if (!compared)
      try_level(ComparedLevel::linear, [&] { return solve_on(solution.mesh, solution, 1); });
    result.estimate_seconds = stopwatch.seconds();
  }

  /// Adapts the coarser mesh of the pair and refines that uniformly, or sets `result.limit`.
  void refine()
  {
    if (!compared)
      result.limit = "The solves for the error estimate failed. " + compared_failure;
    else if (level == ComparedLevel::finer)
    {
      std::swap(solution, *compared);
      level = ComparedLevel::coarser;
      ++result.n_refinements;
      result.estimate_seconds = 0;
      estimate();
    }
    else if (const std::shared_ptr<const Mesh> coarse = level == ComparedLevel::coarser ? adapt_coarse_mesh() : nullptr)
      solve_pair(coarse);
    else
      result.limit = fmt::format("A finer mesh would exceed Reference/Maximum nodes = {}.", control.max_node_count);
  }

  /// Null if its uniform refinement would exceed the size limit.
  std::shared_ptr<const Mesh> adapt_coarse_mesh() const
  {
    const NodalMesh &nodes = compared->mesh->nodes;
    const double headroom = control.max_node_count / static_cast<double>(solution.mesh->nodes.points.size());
    // deal.II refines tetrahedra only uniformly.
    if ((nodes.dim == 3 && nodes.shape().is_simplex) || !problem.allows_local_refinement())
      return headroom >= std::exp2(nodes.dim) ? solution.mesh : nullptr;
    const double node_ratio =
        static_cast<double>(solution.mesh->nodes.points.size()) / static_cast<double>(nodes.points.size());
    for (double fraction = std::min(max_marked_fraction, 0.8 * (headroom - 1) / (std::exp2(nodes.dim) - 1));
         fraction >= min_marked_fraction; fraction *= 0.7)
    {
      const std::vector<std::size_t> marked = mark_cells(nodes, compared->reference.fields, fraction);
      if (marked.empty()) // the indicator is uniform
        return headroom >= std::exp2(nodes.dim) ? solution.mesh : nullptr;
      if (std::shared_ptr<const Mesh> adapted = compared->mesh->refined(marked);
          node_ratio * static_cast<double>(adapted->nodes.points.size()) <= control.max_node_count)
        return adapted;
    }
    return nullptr;
  }

  void solve_pair(const std::shared_ptr<const Mesh> &coarse)
  {
    try
    {
      MeshSolution fine = solve_on(refine_uniformly(*coarse), solution);
      const Stopwatch stopwatch;
      compared = coarse == solution.mesh ? std::move(solution) : solve_on(coarse, fine);
      result.estimate_seconds = stopwatch.seconds();
      solution = std::move(fine);
      ++result.n_refinements;
      estimate();
    }
    catch (const ThermalRunaway &)
    {
      throw;
    }
    catch (const SolveError &error)
    {
      result.limit = std::string("The solve on the next mesh failed. ") + error.what();
    }
  }

  void integrate_paths(const ScorchLaw &law)
  {
    try
    {
      solution.history = sequence.solver->integrate_paths(solution, law);
      const Stopwatch stopwatch;
      if (compared)
        compared->history = sequence.solver->integrate_paths(*compared, law);
      result.estimate_seconds += stopwatch.seconds();
    }
    catch (const SolveError &error) // the fields are still worth their file
    {
      result.history_failure = solution.history.empty() ? error.what() : "";
    }
    estimate();
  }

  const Problem &problem;
  const ErrorControl &control;
  MeshSequence sequence{problem};
  MeshSolution solution;
  std::optional<MeshSolution> compared;
  ComparedLevel level = ComparedLevel::coarser;
  std::string compared_failure;
  CheckedReference result;
};
} // namespace

CheckedReference solve_to_tolerance(const Problem &problem,
                                    const Mesh &mesh,
                                    const Adaptivity &adaptivity,
                                    const ErrorControl &control,
                                    const std::optional<ScorchLaw> &scorch_law)
{
  return ErrorController(problem, control).run(mesh, adaptivity, scorch_law);
}
} // namespace dealpinn
