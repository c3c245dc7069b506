#include "plugin/api/pde_adapter.h"

#include "fe_reference/geometry/cell_mesh.h"
#include "plugin/api/sample_origin.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// Of each equation. The verdict measures the fields at these points.
constexpr std::size_t evaluation_point_count = 3000;

/// One equation often holds on the whole boundary, which a parameter file would divide into about this many parts.
constexpr std::size_t boundaries_per_equation = 4;

/// Calls a user's residual.
template <int dim>
struct ResidualCaller
{
  /// `jets` has the channels of the equation's order. The derivatives are by them, and then by the unknowns.
  std::vector<Number> compute_rows(const CollocationPoint &point, const double *jets, const double *unknowns) const
  {
    const JetShape shape{dim, pde.equations[index].order};
    const std::size_t n_jets = shape.n_channels() * pde.fields.size();
    const auto n_variables = static_cast<int>(n_jets + pde.unknowns.size());
    State<dim> state{{to_dealii<dim>(point.point), to_dealii<dim>(point.normal)},
                     std::vector<typename State<dim>::Jet>(pde.fields.size()),
                     {}};
    for (std::size_t f = 0; f < pde.fields.size(); ++f)
    {
      const auto make_variable = [&](const unsigned channel)
      {
        const std::size_t jet = channel * pde.fields.size() + f;
        return jet < n_jets ? Number(n_variables, static_cast<int>(jet), jets[jet]) : Number(std::nan(""));
      };
      typename State<dim>::Jet &field = state.fields[f];
      field.value = make_variable(0);
      field.laplacian = 0.0;
      for (unsigned i = 0; i < dim; ++i)
      {
        field.gradient[i] = make_variable(JetShape::channel(i));
        for (unsigned j = 0; j < dim; ++j)
          field.hessian[i][j] = make_variable(shape.channel(i, j));
        field.laplacian += field.hessian[i][i];
      }
    }
    for (std::size_t k = 0; k < pde.unknowns.size(); ++k)
      state.unknowns.emplace_back(n_variables, static_cast<int>(n_jets + k), unknowns[k]);
    std::vector<Number> rows;
    pde.equations[index].residual(state, rows);
    return rows;
  }

  void operator()(const CollocationPoints &points, const Batch &batch) const
  {
    const std::size_t n_jets = JetShape{dim, pde.equations[index].order}.n_channels() * pde.fields.size();
    const std::size_t n_variables = n_jets + pde.unknowns.size();
    for (std::size_t i = 0; i < batch.count; ++i)
    {
      const CollocationPoint &point = points[batch.first + i];
      const std::vector<Number> rows = point.importance_weight > 0
                                           ? compute_rows(point, batch.jets + i * n_jets, batch.unknowns)
                                           : std::vector<Number>(n_rows, Number(0.0));
      if (rows.size() != n_rows)
        throw std::invalid_argument(fmt::format(
            "Equation {} appended {} residuals for one state and {} for another. The count must be constant.", index,
            n_rows, rows.size()));
      for (std::size_t row = 0; row < n_rows; ++row)
      {
        batch.residuals[i * n_rows + row] = rows[row].val();
        for (std::size_t k = 0; k < n_variables && batch.derivatives != nullptr; ++k)
          batch.derivatives[(i * n_rows + row) * n_variables + k] = rows[row].dx(static_cast<int>(k));
      }
    }
  }

  const Pde<dim> &pde;
  std::size_t index; ///< of the equation
  std::size_t n_rows = 0;
};

template <int dim>
SampleRegion make_region(const Samples<dim> &samples)
{
  CollocationPoints points(samples.size());
  std::map<const SampleOrigin *, std::set<Point>> unchanged; // the Gauss points that are present
  for (std::size_t i = 0; i < samples.size(); ++i)
  {
    points[i].point = to_point<dim>(samples[i].point);
    points[i].normal = to_point<dim>(samples[i].normal);
    for (const CollocationPoint &original : samples[i].origin ? samples[i].origin->gauss_points : CollocationPoints())
      if (original.point == points[i].point && original.normal == points[i].normal)
        unchanged[samples[i].origin.get()].insert(original.point);
  }
  SampleRegion region;
  for (std::size_t i = 0; i < samples.size(); ++i)
  {
    const SampleOrigin *origin = samples[i].origin.get();
    if (unchanged[origin].count(points[i].point) == 0 || unchanged[origin].size() < origin->gauss_points.size())
      region.fixed_points.push_back(points[i]);
    else if (points[i].point == origin->gauss_points.front().point)
    {
      region.elements.push_back(origin->element);
      region.probabilities.push_back(static_cast<double>(origin->gauss_points.size()));
    }
  }
  return region;
}

template <int dim>
ResidualSet make_set(const Pde<dim> &pde, const std::size_t index, const TypicalState &state)
{
  const typename Pde<dim>::Equation &equation = pde.equations[index];
  ResidualSet set{{}, {}, equation.order, make_region(equation.samples), equation.weight};
  std::vector<double> jets(max_channels * pde.fields.size());
  for (std::size_t f = 0; f < pde.fields.size(); ++f)
    jets[f] = pde.fields[f].offset + pde.fields[f].size / 4; // within the range of the other probing states
  Random random(0, Stream::probes);
  ResidualCaller<dim> caller{pde, index};
  caller.n_rows =
      caller.compute_rows(set.region.draw_points(1, random).front(), jets.data(), state.parameters.data()).size();
  set.row_names.assign(caller.n_rows, "equation " + std::to_string(index));
  set.evaluate = caller;
  return set;
}

/// The cells of the equations. If some equation has other samples, it is the bounding box of all.
ModelSupport make_domain(const ResidualSystem &system)
{
  ModelSupport domain;
  std::map<Point, unsigned> node_indices;
  bool has_only_cells = !system.equations.empty();
  for (const ResidualSet &set : system.equations)
  {
    has_only_cells &= set.region.fixed_points.empty();
    for (const MeshElement &element : set.region.elements)
    {
      for (unsigned &node : domain.cells.emplace_back(element.mesh->cells[element.cell]))
      {
        const auto [entry, is_new] = node_indices.emplace(element.mesh->points[node], domain.points.size());
        if (is_new)
          domain.points.push_back(entry->first);
        node = entry->second;
      }
      has_only_cells &= domain.cells.back().size() == domain.cells.front().size();
    }
  }
  if (has_only_cells)
    return domain;

  domain = {CellShape::of(system.dim, false).nodes, {{}}};
  for (Point &node : domain.points)
  {
    domain.cells.front().push_back(domain.cells.front().size());
    for (const Feature &input : system.inputs) // each spans -1 to 1
      node[input.axis] = (2 * node[input.axis] - 1 - input.offset) / input.scale;
  }
  return domain;
}
} // namespace

template <int dim>
Starts make_starts(const Pde<dim> &pde)
{
  Starts starts;
  for (const double guess : pde.unknowns)
    starts.parameters.push_back({"unknown " + std::to_string(starts.parameters.size()), guess});
  for (const FieldScale &field : pde.fields)
    starts.fields.push_back({field.offset, field.size});
  return starts;
}

template <int dim>
ResidualSystem make_residual_system(const Pde<dim> &pde)
{
  ResidualSystem system;
  system.dim = dim;
  system.condition_point_factor = boundaries_per_equation;
  for (unsigned f = 0; f < pde.fields.size(); ++f)
    system.fields.push_back(Field::make_generic(f, "u" + std::to_string(f)));
  const TypicalState state = system.make_state(make_starts(pde));
  std::vector<ResidualSet> sets;
  std::vector<Point> nodes;
  for (std::size_t index = 0; index < pde.equations.size(); ++index)
    sets.emplace_back(make_set(pde, index, state)).region.append_nodes(nodes);
  system.set_inputs(nodes);
  for (unsigned axis = 0; axis < dim; ++axis)
    if (!std::isnormal(system.lengths[axis]))
      throw std::invalid_argument(fmt::format("The samples have no finite extent along {}.", axis_names.at(axis)));

  for (std::size_t index = 0; index < sets.size(); ++index)
  {
    const std::vector<RowSensitivity> rows = system.estimate_sensitivities(sets[index], state);
    if (rows.empty() ||
        std::any_of(rows.begin(), rows.end(), [](const auto &row) { return row.get_weight(false) == 0; }))
      throw std::invalid_argument(fmt::format("Equation {} has no residual, or one that does not depend on the fields, "
                                              "is never finite, or reads derivatives above its order {}.",
                                              index, sets[index].order));
    (pde.equations[index].samples.front().normal.norm() > 0 ? system.conditions : system.equations)
        .push_back(std::move(sets[index]));
  }
  system.domain = make_domain(system);

  // The diagnosis evaluates the first equation at these points. It skips those of zero weight, where it may not hold.
  Random random(0, Stream::probes);
  const std::vector<ResidualSet> &covering = system.equations.empty() ? system.conditions : system.equations;
  for (const ResidualSet &set : covering)
    for (const CollocationPoint &point : set.region.draw_points(evaluation_point_count, random))
      system.evaluation_points.emplace_back(point).importance_weight = &set == &covering.front() ? 1 : 0;
  return system;
}

template Starts make_starts(const Pde<2> &);
template Starts make_starts(const Pde<3> &);
template ResidualSystem make_residual_system(const Pde<2> &);
template ResidualSystem make_residual_system(const Pde<3> &);
} // namespace dealpinn
