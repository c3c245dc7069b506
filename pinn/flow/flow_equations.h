#pragma once

#include "pinn/flow/scales.h"
#include "pinn/loss/training_data.h"
#include "pinn/sampling/mesh_sampler.h"

namespace dealpinn
{
/// The limit on a point's jets and the unknowns together, by which a residual is differentiated.
inline constexpr unsigned max_variables = 120;

/// Throws std::bad_cast for another kind of problem.
inline const ThermalFlow &get_thermal_flow(const Problem &problem)
{
  return dynamic_cast<const ThermalFlow &>(problem);
}

/// A ThermalFlow, with flow or without, as a network sees it: which output is which quantity, their scales, and the
/// scalar unknowns.
class FlowEquations
{
public:
  FlowEquations(InverseProblem inverse_problem,
                const EquationSettings &settings,
                const MeshSampler &sampler,
                const TrainingData &training_data);

  bool is_local() const { return scaling == Scaling::local; }
  const Readout &operator[](const Field &field) const { return fields.at(field.index); }

  /// The parameters come first. Then the pressure on each boundary with a given flow rate, and the stream function on
  /// each piece of impermeable boundary.
  std::size_t n_unknowns() const { return level_unknown(n_pieces); }
  std::size_t pressure_unknown(std::size_t boundary) const;
  std::size_t level_unknown(const std::size_t piece) const
  {
    return pressure_unknown(problem.boundaries.size()) + piece;
  }

  /// The typical stress at a point, in Pa, before the temperature factor.
  double stress_scale(const CollocationPoint &collocation) const;

  const unsigned dim;
  const Scaling scaling;
  const bool energy_only;
  const bool has_noisy_data;
  const InverseProblem inverse_problem;
  const ThermalFlow &problem;                              ///< with the initial guesses
  std::vector<std::optional<std::size_t>> unknown_indices; ///< by ParameterId
  Scales scales;

  std::array<Readout, built_in_fields.size()> fields;
  std::optional<Readout> stream_function;
  std::map<unsigned, std::size_t> piece_of_node; ///< with a stream function, for the nodes of impermeable boundaries
  std::size_t n_pieces = 0;

  /// An orthonormal basis of the deviatoric stress: (xx - yy) / 2 and xy, and in 3D also zz √3 / 2, xz and yz.
  std::vector<Readout> stresses;

  unsigned n_outputs = 0; ///< the temperature is the last

private:
  bool find_pieces(const NodalMesh &mesh);
  void assign_flow(bool with_stresses, bool with_stream_function);
  void assign(const Field &field, double scale, double offset = 0);
};

using Equations = std::shared_ptr<const FlowEquations>;

/// The weights in the equations that depend on the step.
struct ResidualWeights
{
  double energy = 1; ///< a factor on its residual
  double plugs = 1;  ///< on the slope of the flow curve's residual, and so on that residual where the fluid is rigid
};

/// The differential equations. Each row is the root of a mean over the points.
ResidualBlockPointer
make_interior_block(const Equations &equations, CollocationPoints points, const ResidualWeights &factors);

/// The stated conditions for the flow and the heat on one boundary.
ResidualBlockPointer make_condition_block(const Equations &equations, std::size_t boundary, CollocationPoints points);

/// By how much, in Pa, the normal stress exceeds the one that a boundary states. It serves to find the pressure's
/// level.
ResidualBlockPointer
make_normal_stress_block(const Equations &equations, std::size_t boundary, CollocationPoints points);

/// That the stream function is constant along each piece of impermeable boundary.
ResidualBlockPointer make_streamline_block(const Equations &equations, CollocationPoints points);

/// An outward flow rate: a value, or the one that a boundary's condition gives.
struct FlowRate
{
  double value = 0; ///< m²/s
  double weight = 1;
  std::optional<std::size_t> boundary{};
};

/// That the stream function is greater by the flow rate on the piece `to` than on `from`.
ResidualBlockPointer make_flow_rate_block(const Equations &equations,
                                          std::size_t from,
                                          std::size_t to,
                                          const FlowRate &rate,
                                          const CollocationPoint &anywhere);

/// The misfit from the current velocity, shifted uniformly along the normal to meet the boundary's flow rate. Its
/// gradient is that of the flow rate's misfit, which is no sum of squares at points. `outflows` are the current outward
/// velocities at the boundary's nodes.
ResidualBlockPointer make_throughput_block(const Equations &equations,
                                           const NodalMesh &mesh,
                                           std::size_t boundary,
                                           std::vector<double> outflows);
} // namespace dealpinn
