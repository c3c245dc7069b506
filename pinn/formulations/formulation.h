#pragma once

#include "pinn/loss/training_data.h"

// The interface between the training, which knows no physics, and a kind of problem.
namespace dealpinn
{
/// The weighting of one reading. The weight on its misfit is weight × point_factor × sqrt(its fraction of the data
/// set).
struct ReadingWeight
{
  double weight;           ///< in the inverse of the field's unit
  double point_factor = 1; ///< below 1 where no network can fit the field
  double density = 1;      ///< its relative fraction within its group
  std::size_t group = 0;   ///< all groups of a data set have the same total fraction
};

/// The weight on the misfit of an exact reading, over the scale of its field. The equations have weights of order one.
inline constexpr double exact_data_weight = 30;

/// The residuals of one problem at fixed scales, each of order one. A derived constructor sets the data members. A
/// formulation outlives its blocks, and all ranks call its functions together.
///
/// The loss of a step has, in this order: the integral blocks, one block for each equation set, the condition blocks,
/// and the data blocks, which the LossBuilder makes from `readouts`. The count of blocks must not depend on the step.
class Formulation
{
public:
  Formulation() = default;
  Formulation(const Formulation &) = delete;
  Formulation &operator=(const Formulation &) = delete;
  virtual ~Formulation() = default;

  /// An untrained model. The names of its fields are among those of `readouts`.
  virtual Model make_model(std::uint32_t seed) const = 0;

  /// At most `count` points for an equation set. For Distribution::adaptive the LossBuilder selects among them.
  virtual CollocationPoints
  draw_points(std::size_t set, std::size_t count, const Model &model, Random &random) const = 0;

  /// The residuals of an equation set. Each has the factor sqrt(importance_weight / points.size()).
  virtual ResidualBlockPointer make_equation_block(std::size_t set, CollocationPoints points, unsigned step) const = 0;

  /// The same with the weights that steer the adaptive sampling and that the diagnosis reports.
  virtual ResidualBlockPointer make_indicator_block(std::size_t set, CollocationPoints points, unsigned step) const;

  /// The boundary conditions that TrainingData::boundary admits, each on about `point_count` points.
  virtual ResidualBlocks make_condition_blocks(std::size_t point_count, Random &random) const = 0;

  /// Constraints on integrals, which may be linearised at `model`.
  virtual ResidualBlocks make_integral_blocks(const Model & /*model*/) const { return {}; }

  /// For the readings `values` of one field and one kind at `positions`. By default each weight is `exact_data_weight`
  /// over the scale of the readout.
  virtual std::vector<ReadingWeight> get_reading_weights(const Field &field,
                                                         MeasurementKind kind,
                                                         const std::vector<Point> &positions,
                                                         const std::vector<double> &values) const;

  /// Is called after a training, to fix the constants of `floating_fields` by the offsets of `model`.
  virtual void fix_floating_fields(const std::vector<double> & /*unknowns*/, Model & /*model*/) const {}

  /// For each conserved quantity, its net gain in the domain relative to its gross flux.
  virtual std::map<std::string, double>
  compute_imbalances(const Model &model, const std::vector<double> &unknowns, const Ranks &ranks) const;

  /// The positive range against which the verdict measures each of `fields`, which are given at `evaluation_points`.
  /// `parameters` are the estimates, and `noise` has the least standard deviation of each field's sensors. By default a
  /// field that is constant to within that noise or the network's error gets the scale of its readout.
  virtual std::map<Field, double> get_verdict_ranges(const NodalFields &fields,
                                                     const std::vector<double> &parameters,
                                                     const std::map<Field, double> &noise) const;

  unsigned dim = 2;
  unsigned n_outputs = 0;             ///< of the network
  std::map<Field, Readout> readouts;  ///< of each field that may be measured
  std::vector<Field> floating_fields; ///< that the loss determines only up to a constant

  ParameterTransforms transforms; ///< of the unknown parameters, whose free variables are the first unknowns
  std::size_t n_unknowns = 0;     ///< all scalars that are trained beside the weights; they start at zero

  std::size_t n_equation_sets = 1;     ///< groups of interior residuals, each on its own points; may be zero
  CollocationPoints evaluation_points; ///< of Pinn::residual, which is that of set 0, and of Pinn::uncertainty
  unsigned n_opening_steps = 0;        ///< in which the weights of the equations change

  /// Whether noisy readings are weighted by their standard deviations. The posterior needs that.
  bool has_statistical_weights = true;

protected:
  /// Whether a field with this `range` is constant, to within the network's error or the sensors' `noise`.
  bool is_constant_field(const Field &field, double range, const std::map<Field, double> &noise) const;
};

/// A field that is about `offset` ± `size`.
struct FieldMagnitude
{
  double offset = 0;
  double size = 1;
};

/// The values from which a formulation derives its scales. A checkpoint stores them.
struct Starts
{
  std::vector<UnknownParameter> parameters;
  std::vector<FieldMagnitude> fields{}; ///< empty unless the TrainingProblem sets them
};

/// A training that has ended without divergence.
struct TrainingOutcome
{
  const Starts &starts;
  const Formulation &formulation; ///< that `make_formulation(starts)` returned
  const Model &model;
  std::vector<double> parameters; ///< the trained values

  /// The parameters that fit `model` best, searched over orders of magnitude. They differ from the trained values if
  /// the optimiser has stalled where the loss is insensitive to a parameter.
  std::function<std::vector<double>()> search_parameters;
};

/// A problem with its data, for any scales. All ranks call its functions together.
class TrainingProblem
{
public:
  virtual ~TrainingProblem() = default;

  virtual Starts select_initial_starts() const = 0;
  virtual std::unique_ptr<const Formulation> make_formulation(const Starts &starts) const = 0;

  /// The starts for another training, if the scales of this one were inadequate. The training limits the restart count.
  virtual std::optional<Starts> select_restart(const TrainingOutcome &outcome) const = 0;

  /// For each parameter at `values`, the change that changes a field by about its scale, or zero if that is not known.
  /// See ParameterTransform::is_determined.
  virtual std::vector<double> get_typical_changes(const Formulation &formulation,
                                                  const std::vector<double> &values) const = 0;
};

/// What the PINN needs for one kind of Problem.
class FormulationFactory
{
public:
  virtual ~FormulationFactory() = default;

  /// The arguments outlive the result.
  virtual std::unique_ptr<const TrainingProblem> make_training_problem(const Problem &problem,
                                                                       const Mesh &mesh,
                                                                       const TrainingData &training_data,
                                                                       const PinnSettings &settings) const = 0;

  /// Throws EntryError, with whole paths. By default it refuses the options that only a ThermalFlow has.
  virtual void
  validate_settings(const PinnSettings &settings, const Problem &problem, unsigned dim, bool reads_sensor_file) const;

  /// The approximate count of the network's weights. By default it is that of one perceptron.
  virtual std::size_t count_parameters(const PinnSettings &settings, const Problem &problem) const;

  virtual void apply_defaults(const Problem & /*problem*/, PinnSettings & /*settings*/) const {}
};

/// By Problem::get_kind().
Registry<std::shared_ptr<const FormulationFactory>> &formulation_factories();

/// Throws InputError if the kind of `problem` has none.
const FormulationFactory &get_formulation_factory(const Problem &problem);

/// The layer sizes of a perceptron with `depth` hidden layers of `width` neurons.
std::vector<unsigned>
make_layer_sizes(std::size_t input_count, unsigned depth, unsigned width, std::size_t output_count);
} // namespace dealpinn

/// `Factory` derives from FormulationFactory.
#define DEALPINN_REGISTER_FORMULATION(Factory, kind)                                                                   \
  [[maybe_unused]] static const bool registered_##Factory =                                                            \
      dealpinn::formulation_factories().insert_or_assign(kind, std::make_shared<const Factory>()).second;
