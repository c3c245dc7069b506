#pragma once

#include <deal.II/base/function.h>
#include <deal.II/base/mpi.h>
#include <deal.II/base/symmetric_tensor.h>
#include <deal.II/base/tensor.h>
#include <deal.II/fe/mapping.h>
#include <deal.II/numerics/fe_field_function.h>

#include <Sacado_Fad_SLFad.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

// Networks for a deal.II program's own steady equations. doc/library.md is the manual.
namespace dealpinn
{
struct Model;
struct SampleOrigin;

/// A point at which residuals are taken.
template <int dim>
struct Sample
{
  dealii::Point<dim> point;
  dealii::Tensor<1, dim> normal; ///< outward on a boundary, and else zero

  /// Its cell or face. If an equation has all Gauss points of that, unchanged, each step draws new points inside it.
  /// Other samples stay fixed.
  std::shared_ptr<const SampleOrigin> origin{};
};

template <int dim>
using Samples = std::vector<Sample<dim>>;

/// The Gauss points of all cells, so they are dense where the mesh is fine. Every rank gets all of them. Without a
/// mapping the cells are straight.
template <int dim>
Samples<dim> sample_cells(const dealii::Triangulation<dim> &triangulation,
                          const dealii::Mapping<dim> *mapping = nullptr);

/// The same on the faces with one boundary id, or on the whole boundary.
template <int dim>
Samples<dim> sample_boundary(const dealii::Triangulation<dim> &triangulation,
                             std::optional<dealii::types::boundary_id> id = std::nullopt,
                             const dealii::Mapping<dim> *mapping = nullptr);

/// Measured values of one field.
template <int dim>
struct Readings
{
  std::vector<dealii::Point<dim>> points;
  std::vector<double> values;
  unsigned field = 0;
  std::vector<double> deviations{}; ///< of the noise: one for each value, one for all, or none if they are exact
};

/// One component of a function at the points. A rank may throw for points that it does not hold. Throws
/// std::invalid_argument for a point that none holds.
template <int dim>
Readings<dim> read_sensors(const dealii::Function<dim> &function,
                           const std::vector<dealii::Point<dim>> &points,
                           unsigned component = 0,
                           MPI_Comm communicator = MPI_COMM_SELF);

/// The same for a finite element solution. A distributed one needs its ghost values.
template <int dim, typename Vector>
Readings<dim> read_sensors(const dealii::DoFHandler<dim> &dofs,
                           const Vector &solution,
                           const std::vector<dealii::Point<dim>> &points,
                           const unsigned component = 0,
                           const dealii::Mapping<dim> *mapping = nullptr)
{
  const dealii::Functions::FEFieldFunction<dim, Vector> field(
      dofs, solution, mapping != nullptr ? *mapping : dealii::get_default_linear_mapping(dofs.get_triangulation()));
  return read_sensors<dim>(field, points, component, dofs.get_communicator());
}

/// A number that carries its derivatives. It has the usual arithmetic, and exp, sqrt, sin and the like.
using Number = Sacado::Fad::SLFad<double, 64>;

/// The fields at one sample, as a residual sees them.
template <int dim>
struct State : Sample<dim>
{
  struct Jet
  {
    Number value;
    std::array<Number, dim> gradient;
    std::array<std::array<Number, dim>, dim> hessian;
    Number laplacian;
  };

  std::vector<Jet> fields;
  std::vector<Number> unknowns;
};

/// Appends the same number of residuals for every state. Threads call it concurrently. `train` rethrows its exceptions.
template <int dim>
using Residual = std::function<void(const State<dim> &state, std::vector<Number> &residuals)>;

/// A field that is about `offset` ± `size`.
struct FieldScale
{
  double size = 1;
  double offset = 0;
};

/// Equations and conditions, each as residuals on samples, and measurements.
template <int dim>
struct Pde
{
  struct Equation
  {
    Samples<dim> samples;
    Residual<dim> residual;
    double weight = 1;  ///< on the residuals, after they are brought to order one
    unsigned order = 2; ///< of the highest derivative that `residual` reads; higher ones are NaN
  };

  std::vector<FieldScale> fields{FieldScale{}};
  std::vector<Equation> equations{};
  std::vector<Readings<dim>> readings{};
  std::vector<double> unknowns{}; ///< the first guesses of scalars that are trained too
};

struct TrainingOptions
{
  unsigned depth = 4;
  unsigned width = 20;
  unsigned n_points = 1200; ///< of each equation in a step
  unsigned max_steps = 1000;
  unsigned seed = 1;
  std::optional<MPI_Comm> communicator{}; ///< whose ranks share the work, and all call `train`
  double tolerance = 0.03;                ///< the RMS error over a field's range that the verdict accepts

  /// Holds the state until `train` returns. If it exists, the training resumes from it.
  std::filesystem::path checkpoint_file{};
  double checkpoint_interval = 60; ///< s
};

/// A trained network. Its components are its fields.
template <int dim>
class NetworkFunction : public dealii::Function<dim>
{
public:
  explicit NetworkFunction(std::shared_ptr<const Model> model);

  /// From the model.pt of a run, or from a file of `Solution::save`. Throws InputError.
  explicit NetworkFunction(const std::filesystem::path &file);

  std::vector<std::string> component_names() const;
  const Model &get_model() const { return *model; }

  double value(const dealii::Point<dim> &point, unsigned component = 0) const override;
  dealii::Tensor<1, dim> gradient(const dealii::Point<dim> &point, unsigned component = 0) const override;
  dealii::SymmetricTensor<2, dim> hessian(const dealii::Point<dim> &point, unsigned component = 0) const override;
  double laplacian(const dealii::Point<dim> &point, unsigned component = 0) const override;
  void vector_laplacian(const dealii::Point<dim> &point, dealii::Vector<double> &laplacians) const override;
  void vector_value_list(const std::vector<dealii::Point<dim>> &points,
                         std::vector<dealii::Vector<double>> &values) const override;
  void vector_gradient_list(const std::vector<dealii::Point<dim>> &points,
                            std::vector<std::vector<dealii::Tensor<1, dim>>> &gradients) const override;

private:
  std::shared_ptr<const Model> model;
};

/// Whether a solution can be trusted. doc/trust.md describes the checks.
struct SolutionVerdict
{
  std::string result;      ///< "good", "undetermined" or "bad"
  std::string explanation; ///< which field, where, and what would help
  bool is_accepted = false;
};

template <int dim>
struct Solution
{
  /// Writes a model file with the verdict, atomically. Call it on one rank. Throws std::system_error.
  void save(const std::filesystem::path &file) const;

  NetworkFunction<dim> function;
  std::vector<double> unknowns;
  double loss;        ///< the sum of the mean squares of the scaled residuals, on newly drawn points
  bool has_converged; ///< the training neither stalled nor stopped at `max_steps`, and the verdict accepts its result
  SolutionVerdict verdict{};
  std::vector<double> standard_errors{}; ///< of `unknowns`
};

/// Throws std::invalid_argument if `pde` is incomplete, if the residual count of an equation varies, or if the
/// checkpoint file is of another problem. Throws SolveError if the loss is not finite.
template <int dim>
Solution<dim> train(const Pde<dim> &pde, const TrainingOptions &options = {});
} // namespace dealpinn
