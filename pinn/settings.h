#pragma once

#include "pinn/diagnostics/verdict.h"
#include "pinn/flow/flow_settings.h"
#include "pinn/sampling/collocation_point.h"
#include "pinn/training/trainer.h"

namespace dealpinn
{
enum class Task
{
  forward,     ///< from the boundary conditions alone
  reconstruct, ///< from sensors and what is known on the boundary
  identify     ///< the same, with unknown parameters
};

/// The boundary information in the loss.
enum class BoundaryKnowledge
{
  automatic,  ///< data if the task is to reconstruct, or the conditions if there are none or it is not
  data,       ///< measurements of the kind `boundary`, and that nothing flows through a wall
  conditions, ///< the boundary conditions of the problem
  none
};

struct PinnSettings
{
  /// The defaults for a task.
  explicit PinnSettings(const Task task_ = Task::reconstruct)
      : task(task_), separate_temperature(task != Task::reconstruct)
  {
    // The parameters converge later than the fields.
    if (task == Task::identify)
    {
      training.min_relative_decrease = strict_relative_decrease;
      training.max_steps = 750;
    }
  }

  /// Applies the defaults that depend on the coefficients of `problem`.
  void apply_material_defaults(const Problem &problem);

  static constexpr double strict_relative_decrease = 0.04;

  Task task;
  BoundaryKnowledge boundary_knowledge = BoundaryKnowledge::automatic;
  EquationSettings equations;

  unsigned depth = 4; ///< hidden layers
  unsigned width = 20;
  bool separate_temperature;     ///< it has a smaller perceptron of its own
  bool resolves_corners = false; ///< with inputs of their own
  unsigned patch_width = 0;      ///< of the perceptrons that then take those inputs; 0 for none
  Activation activation;

  unsigned n_points = 1200;
  Distribution distribution = Distribution::adaptive;

  bool starts_from_finite_elements = false; ///< their solution for the initial guesses guides the first steps
  TrainingSettings training;
  double tolerance = default_tolerance; ///< the RMS error over range that the verdict accepts
  unsigned n_retries = 1;               ///< with other initial weights, after a bad verdict
};
} // namespace dealpinn
