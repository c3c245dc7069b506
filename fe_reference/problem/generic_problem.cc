#include "fe_reference/problem/generic_problem.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/problem/compiled_expressions.h"

namespace dealpinn
{
namespace
{
/// Over the diagonal of the mesh: nodes that are closer are the same.
constexpr double position_tolerance = 1e-7;

/// The distinct nodes of a boundary, ordered by a projection that no two nodes of a regular mesh share.
std::vector<unsigned> sort_boundary_nodes(const NodalMesh &mesh, const unsigned boundary)
{
  const Point direction{1, M_PI, M_E * M_SQRT2};
  std::map<double, unsigned> by_projection;
  for (const BoundaryNode &node : mesh.boundaries[boundary].nodes)
    by_projection.emplace(dot(direction, mesh.points[node.node]), node.node);
  std::vector<unsigned> nodes;
  nodes.reserve(by_projection.size());
  for (const auto &[projection, node] : by_projection)
    nodes.push_back(node);
  return nodes;
}

/// Nothing unless `upper` is `lower`, translated in the positive direction of an axis.
std::optional<PeriodicPair> match_boundaries(const NodalMesh &mesh, const unsigned lower, const unsigned upper)
{
  const std::vector<unsigned> lower_nodes = sort_boundary_nodes(mesh, lower);
  const std::vector<unsigned> upper_nodes = sort_boundary_nodes(mesh, upper);
  if (lower == upper || lower_nodes.empty() || lower_nodes.size() != upper_nodes.size())
    return std::nullopt;
  const Point offset = add_scaled(mesh.points[upper_nodes[0]], -1, mesh.points[lower_nodes[0]]);
  const unsigned axis = std::max_element(offset.begin(), offset.end()) - offset.begin();
  PeriodicPair pair{lower, upper, axis, offset.at(axis), {}};
  for (std::size_t k = 0; k < lower_nodes.size(); ++k)
  {
    Point image = mesh.points[lower_nodes[k]];
    image.at(axis) += pair.period;
    if (distance(image, mesh.points[upper_nodes[k]]) > position_tolerance * distance(mesh.lower, mesh.upper))
      return std::nullopt;
    pair.nodes.emplace_back(lower_nodes[k], upper_nodes[k]);
  }
  return pair;
}

bool is_periodic(const Condition &condition)
{
  return condition.kind == ConditionKind::periodic;
}
} // namespace

Expression BalanceLaw::get_normal_flux() const
{
  Expression sum = 0;
  for (unsigned axis = 0; axis < flux.size(); ++axis)
    sum = sum + flux[axis] * Variable{Variable::Kind::normal, axis};
  return sum;
}

Expression BalanceLaw::get_residual() const
{
  Expression residual = -source;
  for (unsigned axis = 0; axis < flux.size(); ++axis)
    residual = residual + flux[axis].differentiate_along(axis);
  return residual;
}

std::vector<Field> GenericProblem::get_fields(const unsigned /*dim*/) const
{
  std::vector<Field> fields(laws.size());
  std::transform(laws.begin(), laws.end(), fields.begin(), std::mem_fn(&BalanceLaw::field));
  return fields;
}

ParameterSet GenericProblem::get_parameters() const
{
  ParameterSet parameters;
  for (const double value : constants.get_values())
    parameters.push_back({constants.names[parameters.size()], value});
  return parameters;
}

std::shared_ptr<const Problem> GenericProblem::replace_parameters(const ParameterValues &values) const
{
  const auto copy = std::make_shared<GenericProblem>(*this);
  for (const auto &[id, value] : values)
    copy->constants.definitions.at(id) = value;
  return copy;
}

std::vector<Field> GenericProblem::get_floating_fields() const
{
  // A field floats if no residual of the strong form holds its value.
  std::set<Variable> variables;
  for (unsigned f = 0; f < laws.size(); ++f)
  {
    const BalanceLaw &law = laws[f];
    variables.merge(law.get_residual().get_variables());
    for (const auto &[condition_kind, data] : law.conditions)
      if (condition_kind == ConditionKind::value)
        variables.insert({Variable::Kind::field, f});
      else if (condition_kind == ConditionKind::flux)
        variables.merge((law.get_normal_flux() - data).get_variables());
  }
  std::vector<Field> floating_fields;
  for (unsigned f = 0; f < laws.size(); ++f)
    if (variables.count({Variable::Kind::field, f}) == 0)
      floating_fields.push_back(laws[f].field);
  return floating_fields;
}

bool GenericProblem::has_boundary_data(const Field &field, const std::size_t boundary) const
{
  return laws.at(field.index - Field::built_in_count).conditions[boundary].kind != ConditionKind::unknown;
}

std::vector<double> GenericProblem::get_stated_values(const Field &field, const NodalMesh &mesh) const
{
  std::vector<double> values;
  const std::vector<Condition> &conditions = laws.at(field.index - Field::built_in_count).conditions;
  for (std::size_t b = 0; b < conditions.size(); ++b)
    if (conditions[b].kind == ConditionKind::value)
      for (const double value : evaluate_on(conditions[b].data, mesh, b))
        values.push_back(value);
  return values;
}

double GenericProblem::estimate_cell_bytes(const unsigned dim) const
{
  // The matrix grows with the square of the field count, and in 2D its factors dominate.
  return std::array{1e3, 8e3, 3e4}.at(dim - 1) * std::pow(static_cast<double>(laws.size()), 2);
}

bool GenericProblem::allows_local_refinement() const
{
  return std::none_of(laws.front().conditions.begin(), laws.front().conditions.end(), is_periodic);
}

std::vector<double> GenericProblem::evaluate_at(const Expression &expression,
                                                const std::vector<Point> &points,
                                                const std::vector<Point> &normals) const
{
  constexpr std::size_t batch_size = 256;
  const CompiledExpressions compiled({constants.expand(expression)});
  std::vector<double> values(points.size());
  std::vector<double> batch;
  for (std::size_t first = 0; first < points.size(); first += batch_size)
  {
    const std::size_t count = std::min(batch_size, points.size() - first);
    compiled.evaluate(
        count,
        [&](const Variable &variable, const std::size_t i)
        { return (variable.kind == Variable::Kind::normal ? normals : points).at(first + i).at(variable.index); },
        batch);
    std::copy_n(batch.data(), count, &values[first]);
  }
  return values;
}

std::vector<double>
GenericProblem::evaluate_on(const Expression &expression, const NodalMesh &mesh, const std::size_t boundary) const
{
  std::vector<Point> points;
  std::vector<Point> normals;
  for (const BoundaryNode &node : mesh.boundaries[boundary].nodes)
  {
    points.push_back(mesh.points[node.node]);
    normals.push_back(node.normal);
  }
  return evaluate_at(expression, points, normals);
}

std::vector<PeriodicPair> GenericProblem::find_periodic_pairs(const NodalMesh &mesh) const
{
  const std::vector<Condition> &conditions = laws.front().conditions;
  std::vector<PeriodicPair> pairs;
  std::vector<bool> is_unpaired(conditions.size());
  std::transform(conditions.begin(), conditions.end(), is_unpaired.begin(), is_periodic);
  for (unsigned lower = 0; lower < conditions.size(); ++lower)
    for (unsigned upper = 0; upper < conditions.size(); ++upper)
      if (const auto pair =
              is_unpaired[lower] && is_unpaired[upper] ? match_boundaries(mesh, lower, upper) : std::nullopt)
      {
        pairs.push_back(*pair);
        is_unpaired[lower] = is_unpaired[upper] = false;
      }
  for (unsigned b = 0; b < conditions.size(); ++b)
    if (const std::string &name = mesh.boundaries[b].name; is_unpaired[b])
      throw EntryError({fmt::format("Boundary conditions/{}/{}/Type", name, laws.front().field.name)},
                       fmt::format("'{}' is periodic, but no other periodic boundary has the same nodes, translated "
                                   "along x, y or z.",
                                   name));
  return pairs;
}
} // namespace dealpinn
