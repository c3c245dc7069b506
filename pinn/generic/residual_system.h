#pragma once

#include "pinn/formulations/formulation.h"
#include "pinn/generic/sample_region.h"

namespace dealpinn
{
/// Pointwise residuals in the user's units, on one region.
struct ResidualSet
{
  /// Evaluates a batch of `points`. Its jets and unknowns are physical values. Threads call it concurrently.
  std::function<void(const CollocationPoints &points, const Batch &batch)> evaluate;

  std::vector<std::string> row_names;
  unsigned order = 2; ///< of the jets
  SampleRegion region{};
  double weight = 1;              ///< on the residuals, after they are scaled to order one
  bool has_local_weights = false; ///< each point is scaled on its own, which suits coefficients of high contrast
};

/// The outputs of a network and the unknown parameters, to their order of magnitude.
struct TypicalState
{
  std::vector<FieldMagnitude> outputs;
  std::vector<double> parameters;
};

/// Residuals and their derivatives in the layout of a Batch. Each derivative by a jet is multiplied by the typical
/// magnitude of that jet.
struct ResidualProbe
{
  std::vector<double> residuals;
  std::vector<double> changes;
};

/// How one residual responds to its inputs. Each entry is an RMS over some states.
struct RowSensitivity
{
  /// The factor that scales the residual to order one, or zero if the residual does not depend on the outputs.
  double get_weight(bool is_on_boundary) const;

  std::array<double, 3> changes{};      ///< for typical jets of each derivative order
  std::vector<double> parameter_slopes; ///< by each unknown parameter
};

/// A boundary value problem as residuals. The network's outputs are the fields, followed by the auxiliary outputs.
struct ResidualSystem
{
  /// Sets the network's inputs and the length scales. An axis with a nonzero entry of `periods` is periodic.
  void set_inputs(const std::vector<Point> &nodes, const Point &periods = {});

  /// The square of the distance between two points, in units of `lengths`.
  double get_squared_distance(const Point &first, const Point &second) const;

  /// Evaluates `set` for jets that are `draw_amplitude()` times their typical magnitude.
  ResidualProbe probe_residuals(const ResidualSet &set,
                                const CollocationPoints &points,
                                const TypicalState &state,
                                const std::function<double()> &draw_amplitude) const;

  /// Of each row of `probe`, over `point_count` points from `first_point`. Non-finite values are skipped.
  std::vector<RowSensitivity> summarise_probe(const ResidualSet &set,
                                              const TypicalState &state,
                                              const ResidualProbe &probe,
                                              std::size_t first_point,
                                              std::size_t point_count) const;

  /// Of each row of `set`, at random points and for random states.
  std::vector<RowSensitivity> estimate_sensitivities(const ResidualSet &set, const TypicalState &state) const;

  /// Has auxiliary outputs, whose magnitudes follow from those of the fields.
  TypicalState make_state(const Starts &starts) const;

  unsigned dim = 2;
  std::vector<Field> fields;
  std::vector<Field> floating_fields; ///< see Formulation
  InputMap inputs;
  Point lengths{}; ///< along each axis, over which a field changes by its size
  ModelSupport domain;
  CollocationPoints evaluation_points; ///< see Formulation

  std::vector<Point> singular_points; ///< near which the residuals count less, since no network can fit them

  std::vector<ResidualSet> equations;
  std::vector<ResidualSet> conditions;
  std::size_t condition_point_factor = 1; ///< the number of boundaries that one set of `conditions` may span

  /// One row for each auxiliary output: its value as a function of the fields.
  std::optional<ResidualSet> auxiliary_outputs;

  /// One row for each field: the density of its loss from the domain. A set of `weight` 0 is part of the gross flux
  /// only.
  std::vector<ResidualSet> balances;
};
} // namespace dealpinn
