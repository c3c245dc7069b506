#pragma once

#include "fe_reference/base/registry.h"
#include "fe_reference/solvers/newton_options.h"
#include "fe_reference/solvers/path_integral.h"
#include "fe_reference/solvers/reported_numbers.h"

namespace dealpinn
{
struct MeshSolution
{
  std::shared_ptr<const Mesh> mesh;
  Reference reference;
  PathIntegrals history{}; ///< empty unless it is requested
};

/// A point or an edge at which the exact solution has no finite stress or flux.
struct Singularity
{
  std::string cause;
  double order; ///< of the convergence of a number that it affects; 0 or less if that number diverges
};

/// What the error estimate knows of a pair of solutions, beyond the differences of their reported numbers.
struct ErrorModel
{
  /// The change of a number that the pointwise differences of its field suggest. They can't cancel, as its own can.
  std::function<double(const ReportedNumber &)> get_gross_change;
  std::function<std::optional<Singularity>(const ReportedNumber &)> find_singularity;
};

/// The finite element method for one Problem, which must outlive it. All ranks call its functions together.
class FeSolver
{
public:
  virtual ~FeSolver() = default;

  /// Whether a solve gains from a start that is near the solution.
  virtual bool needs_start() const = 0;

  /// Gives nothing if Newton's method does not converge. Adds its steps to `step_count`.
  virtual std::optional<Reference>
  try_solve(const Mesh &mesh, const NewtonOptions &options, unsigned &step_count) const = 0;

  /// The same, with all means of globalisation. Throws SolveError.
  virtual Reference solve_on(const Mesh &mesh, const NewtonOptions &options, unsigned &step_count) const = 0;

  /// With their scales, and without errors.
  virtual std::vector<ReportedNumber> list_numbers(const MeshSolution &solution) const = 0;

  /// For the error of `solution`, which is one of the other two. All must outlive the result.
  virtual ErrorModel
  make_error_model(const MeshSolution &solution, const MeshSolution &finer, const MeshSolution &coarser) const = 0;

  /// Throws SolveError.
  virtual PathIntegrals integrate_paths(const MeshSolution & /*solution*/, const ScorchLaw & /*law*/) const
  {
    return {};
  }
};

/// By Problem::get_kind.
Registry<std::function<std::unique_ptr<const FeSolver>(const Problem &)>> &fe_solvers();

std::unique_ptr<const FeSolver> make_fe_solver(const Problem &problem);

/// `Solver` derives from FeSolver, and is constructed from a `ProblemType`.
#define DEALPINN_REGISTER_FE_SOLVER(Solver, ProblemType)                                                               \
  [[maybe_unused]] static const bool registered_##Solver =                                                             \
      dealpinn::fe_solvers()                                                                                           \
          .insert_or_assign(ProblemType::kind, [](const dealpinn::Problem &problem)                                    \
                            { return std::make_unique<const Solver>(dynamic_cast<const ProblemType &>(problem)); })    \
          .second;
} // namespace dealpinn
