// The formulation of a GenericProblem.
#include "fe_reference/base/statistics.h"
#include "pinn/generic/generic_formulation.h"
#include "pinn/generic/magnitudes.h"
#include "pinn/generic/symbolic_residuals.h"
#include "pinn/network/angle_input.h"

namespace dealpinn
{
namespace
{
/// An estimate from residuals depends on the initial guesses, so it may exceed the range of readings only by this
/// factor.
constexpr double max_excess_over_readings = 3;

/// Two boundaries whose values differ at a common node by this fraction of all stated values' range have a jump there.
constexpr double min_relative_jump = 0.01;

/// Each input adds a row of weights.
constexpr std::size_t max_input_count = 10;

Expression get_output(const std::size_t index)
{
  return Variable{Variable::Kind::field, static_cast<unsigned>(index)};
}

/// The strong form has no condition for the continuity of the normal flux across a jump.
bool needs_mixed_form(const GenericProblem &problem)
{
  return std::any_of(problem.laws.begin(), problem.laws.end(),
                     [](const BalanceLaw &law) {
                       return std::any_of(law.flux.begin(), law.flux.end(), std::mem_fn(&Expression::has_spatial_jump));
                     });
}

/// Derives the residuals and the magnitudes of the fields. The arguments must outlive it.
class SystemBuilder
{
public:
  SystemBuilder(const InverseProblem &inverse, const NodalMesh &mesh_, const TrainingData &training_data_)
      : problem(dynamic_cast<const GenericProblem &>(*inverse.initial_problem)), mesh(mesh_),
        training_data(training_data_), is_mixed(needs_mixed_form(problem)),
        laws(problem.laws), compiler{problem.constants, inverse.targets, mesh.dim,
                                     laws.size() * (is_mixed ? 1 + mesh.dim : 1)},
        boundaries(mesh.boundaries.size())
  {
    const std::shared_ptr<const NodalMesh> borrowed(std::shared_ptr<void>(), &mesh);
    for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
      cells.elements.push_back({borrowed, cell});
    for (const auto &[cell, face, boundary] : mesh.faces)
      boundaries[boundary].elements.push_back({borrowed, cell, face});
    for (std::size_t f = 0; f < laws.size() && is_mixed; ++f)
      for (unsigned axis = 0; axis < mesh.dim; ++axis)
        laws[f].flux[axis] = get_output(laws.size() + f * mesh.dim + axis);
  }

  ResidualSystem build_system(const Distribution distribution) const
  {
    ResidualSystem system;
    system.dim = mesh.dim;
    system.fields = problem.get_fields(mesh.dim);
    for (const Field &field : problem.get_floating_fields())
      if (training_data.values.count(field) == 0)
        system.floating_fields.push_back(field);
    system.domain = {mesh.points, mesh.cells};
    for (const Point &point : mesh.points)
      system.evaluation_points.push_back({point});
    Point periods{};
    if (training_data.boundary != BoundaryKnowledge::none)
      for (const PeriodicPair &pair : problem.find_periodic_pairs(mesh))
        periods.at(pair.axis) = pair.period;
    system.set_inputs(mesh.points, periods);

    if (mesh.dim == 2 && training_data.boundary != BoundaryKnowledge::none && periods == Point{})
      add_value_jumps(system);
    if (mesh.dim == 2)
      add_mixed_corners(system);
    add_equations(system);
    SampleRegion &region = system.equations.front().region;
    if (distribution == Distribution::mesh)
      region = {{}, system.evaluation_points};
    for (std::size_t cell = 0; cell < mesh.cells.size() && distribution == Distribution::uniform; ++cell)
      region.probabilities.push_back(cell_frame(mesh, cell, mesh.shape().centre).determinant);
    for (std::size_t boundary = 0; boundary < boundaries.size(); ++boundary)
      if (!boundaries[boundary].elements.empty())
        add_boundary(boundary, system);
    return system;
  }

  std::vector<FieldMagnitude> estimate_magnitudes(const ResidualSystem &system, Starts starts) const
  {
    starts.fields.resize(laws.size(), {0, 0});
    TypicalState state = system.make_state(starts);
    std::vector<std::size_t> unstated;
    for (std::size_t f = 0; f < laws.size(); ++f)
      if (const std::vector<double> values = list_known_values(laws[f].field); !values.empty())
        state.outputs[f] = measure_magnitude(values);
      else
      {
        state.outputs[f].offset = mean(problem.evaluate_at(laws[f].initial_value.value_or(0), mesh.points));
        if (has_only_known_conditions(f))
          unstated.push_back(f);
      }
    for (const std::size_t f : unstated)
      state.outputs[f].offset = find_lumped_value(system, state, f);

    // Each pass carries the sizes one step along a chain of coupled fields.
    const std::vector<FieldMagnitude> known = state.outputs;
    for (std::size_t pass = 0; pass < laws.size(); ++pass)
      for (std::size_t f = 0; f < laws.size(); ++f)
        state.outputs[f].size = estimate_field_size(system, state, f, known[f].size);
    state.outputs.resize(laws.size());
    for (FieldMagnitude &field : state.outputs)
      if (field.size == 0)
        field.size = field.offset != 0 ? std::abs(field.offset) : 1;
    return state.outputs;
  }

private:
  /// `known_size` is that of the boundary values and readings of `field`, or 0 if it has none.
  double estimate_field_size(const ResidualSystem &system,
                             const TypicalState &state,
                             const std::size_t field,
                             const double known_size) const
  {
    double size = estimate_forced_size(system, state, field);
    if (!is_mixed && size > 0)
      size = std::max(size, find_conducting_size(system, state, field, size));
    if (!state.parameters.empty() && training_data.values.count(laws[field].field) != 0 && known_size > 0)
      size = std::min(size, max_excess_over_readings * known_size);
    size = std::max(size, known_size);
    return size > 0 ? size : estimate_coupling_size(system, state, field);
  }

  /// The kind as far as the network may know it.
  ConditionKind get_kind(const std::size_t field, const std::size_t boundary) const
  {
    const ConditionKind kind = laws[field].conditions[boundary].kind;
    const bool is_known = training_data.boundary == BoundaryKnowledge::conditions ||
                          (training_data.boundary == BoundaryKnowledge::data && kind == ConditionKind::periodic);
    return is_known ? kind : ConditionKind::unknown;
  }

  bool has_only_known_conditions(const std::size_t field) const
  {
    for (std::size_t boundary = 0; boundary < boundaries.size(); ++boundary)
      if (get_kind(field, boundary) == ConditionKind::unknown)
        return false;
    return true;
  }

  /// Around a jump in a boundary value, a field depends on the angle alone. With that as an input it is smooth.
  void add_value_jumps(ResidualSystem &system) const
  {
    std::map<unsigned, Point> inward_directions; // by node
    for (const BalanceLaw &law : laws)
    {
      const std::vector<double> stated = problem.get_stated_values(law.field, mesh);
      const double min_jump = stated.empty() ? 0 : min_relative_jump * (maximum(stated) - minimum(stated));
      std::map<unsigned, std::pair<double, Point>> first_sides; // the value and the normal, by node
      for (std::size_t boundary = 0; boundary < boundaries.size(); ++boundary)
        if (law.conditions[boundary].kind == ConditionKind::value)
        {
          const std::vector<double> values = problem.evaluate_on(law.conditions[boundary].data, mesh, boundary);
          for (std::size_t i = 0; i < values.size(); ++i)
          {
            const BoundaryNode &node = mesh.boundaries[boundary].nodes[i];
            const auto &[value, normal] = first_sides.try_emplace(node.node, values[i], node.normal).first->second;
            if (std::abs(values[i] - value) > min_jump)
              inward_directions[node.node] = add_scaled({}, -1, normalised(add_scaled(normal, 1, node.normal)));
          }
        }
    }
    for (const auto &[node, inward] : inward_directions)
    {
      system.singular_points.push_back(mesh.points[node]);
      if (system.inputs.size() < max_input_count)
        add_angle(mesh.points[node], inward, mesh.points, system.inputs);
    }
  }

  /// Where a stated value meets a nonzero flux, the two conditions seldom agree, and the gradient is singular.
  void add_mixed_corners(ResidualSystem &system) const
  {
    for (std::size_t f = 0; f < laws.size(); ++f)
    {
      std::map<ConditionKind, std::set<unsigned>> nodes;
      for (std::size_t boundary = 0; boundary < boundaries.size(); ++boundary)
        if (const ConditionKind kind = get_kind(f, boundary);
            kind == ConditionKind::value || laws[f].conditions[boundary].data.get_constant() != 0.0)
          for (const BoundaryNode &node : mesh.boundaries[boundary].nodes)
            nodes[kind].insert(node.node);
      for (const unsigned node : nodes[ConditionKind::value])
        if (nodes[ConditionKind::flux].count(node) != 0 && !contains(system.singular_points, mesh.points[node]))
          system.singular_points.push_back(mesh.points[node]);
    }
  }

  void add_equations(ResidualSystem &system) const
  {
    std::vector<Expression> rows;
    std::vector<Expression> sinks;
    std::vector<std::string> names;
    for (const BalanceLaw &law : laws)
    {
      rows.push_back(law.get_residual());
      sinks.push_back(-law.source);
      names.push_back("equation " + law.field.name);
    }
    system.balances.push_back(compiler.compile_set(sinks, names, cells));

    std::vector<Expression> fluxes;
    for (std::size_t f = 0; f < laws.size() && is_mixed; ++f)
      for (unsigned axis = 0; axis < mesh.dim; ++axis)
      {
        rows.push_back(laws[f].flux[axis] - fluxes.emplace_back(problem.laws[f].flux[axis]));
        names.push_back("flux " + laws[f].field.name);
      }
    if (is_mixed)
      system.auxiliary_outputs = compiler.compile_set(fluxes, std::vector<std::string>(fluxes.size()), cells);
    system.equations.push_back(compiler.compile_set(rows, names, cells));
    system.equations.back().has_local_weights = is_mixed;
  }

  void add_boundary(const std::size_t boundary, ResidualSystem &system) const
  {
    std::vector<Expression> rows;
    std::vector<Expression> outflows;
    std::vector<std::string> names;
    for (std::size_t f = 0; f < laws.size(); ++f)
    {
      const ConditionKind kind = get_kind(f, boundary);
      const Expression &data = laws[f].conditions[boundary].data;
      outflows.push_back(kind == ConditionKind::flux ? data : laws[f].get_normal_flux());
      if (kind != ConditionKind::value && kind != ConditionKind::flux)
        continue;
      rows.push_back((kind == ConditionKind::value ? get_output(f) : laws[f].get_normal_flux()) - data);
      names.push_back(mesh.boundaries[boundary].name + " " + laws[f].field.name);
    }
    SampleRegion region = boundaries[boundary];
    system.balances.push_back(compiler.compile_set(outflows, std::vector<std::string>(laws.size()), region));
    system.balances.back().weight = get_kind(0, boundary) == ConditionKind::periodic ? 0 : 1;
    if (mesh.dim == 1) // the face is one point
      region = {{}, {region.elements.front().map_point({}).first}};
    if (!rows.empty())
      system.conditions.push_back(compiler.compile_set(rows, names, region));
  }

  std::vector<double> list_known_values(const Field &field) const
  {
    std::vector<double> values;
    if (training_data.boundary == BoundaryKnowledge::conditions)
      values = problem.get_stated_values(field, mesh);
    if (const auto readings = training_data.values.find(field); readings != training_data.values.end())
      values.insert(values.end(), readings->second.begin(), readings->second.end());
    return values;
  }

  /// The size that the source and the flux conditions of a field require.
  double estimate_forced_size(const ResidualSystem &system, const TypicalState &state, const std::size_t field) const
  {
    const BalanceLaw &law = problem.laws[field];
    const auto find_size = [&](const Expression &row, const SampleRegion &region)
    { return find_balancing_size(system, compiler.compile_set({row}, {""}, region), state, field); };
    double size = find_size(law.get_residual(), cells);
    for (std::size_t boundary = 0; boundary < boundaries.size(); ++boundary)
      if (get_kind(field, boundary) == ConditionKind::flux && !boundaries[boundary].elements.empty())
        size = std::max(size, find_size(law.get_normal_flux() - law.conditions[boundary].data, boundaries[boundary]));
    return size;
  }

  /// The least size at which a field balances another field's equation, as a pressure does, or zero.
  double estimate_coupling_size(const ResidualSystem &system, const TypicalState &state, const std::size_t field) const
  {
    std::vector<double> sizes;
    for (const BalanceLaw &law : problem.laws)
      if (const double size =
              find_balancing_size(system, compiler.compile_set({law.get_residual()}, {""}, cells), state, field);
          size > 0)
        sizes.push_back(size);
    return sizes.empty() ? 0 : minimum(sizes);
  }

  const GenericProblem &problem;
  const NodalMesh &mesh;
  const TrainingData &training_data;
  const bool is_mixed;
  std::vector<BalanceLaw> laws; ///< in the mixed form, their fluxes are outputs of the network
  const ResidualCompiler compiler;
  SampleRegion cells;
  std::vector<SampleRegion> boundaries;
};

class GenericFactory : public FormulationFactory
{
public:
  std::unique_ptr<const TrainingProblem> make_training_problem(const Problem &problem,
                                                               const Mesh &mesh,
                                                               const TrainingData &training_data,
                                                               const PinnSettings &settings) const override
  {
    Starts starts{settings.equations.unknowns};
    const InverseProblem inverse = select_unknowns(starts.parameters, problem);
    const SystemBuilder builder(inverse, mesh.nodes, training_data);
    ResidualSystem system = builder.build_system(settings.distribution);
    starts.fields = builder.estimate_magnitudes(system, starts);
    return std::make_unique<GenericTrainingProblem>(std::move(system), std::move(starts), settings);
  }
};

DEALPINN_REGISTER_FORMULATION(GenericFactory, GenericProblem::kind)
} // namespace
} // namespace dealpinn
