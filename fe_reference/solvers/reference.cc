#include "fe_reference/solvers/reference.h"

#include "fe_reference/base/stopwatch.h"
#include "fe_reference/solvers/mesh_sequence.h"

namespace dealpinn
{
namespace
{
constexpr std::size_t min_coarse_cells = 16; // fewer may have too few velocities to determine the pressure
} // namespace

Registry<std::function<std::unique_ptr<const FeSolver>(const Problem &)>> &fe_solvers()
{
  static Registry<std::function<std::unique_ptr<const FeSolver>(const Problem &)>> registry;
  return registry;
}

std::unique_ptr<const FeSolver> make_fe_solver(const Problem &problem)
{
  return fe_solvers().at(problem.get_kind())(problem);
}

Reference solve(const Problem &problem, const Mesh &mesh)
{
  const Stopwatch stopwatch;
  MeshSequence sequence(problem);
  Reference reference = std::move(sequence.solve_levels(mesh, {}).back().reference);
  reference.n_newton_steps = sequence.n_newton_steps;
  reference.seconds = stopwatch.seconds();
  return reference;
}

std::vector<std::shared_ptr<const Mesh>> list_mesh_levels(const Mesh &mesh)
{
  std::vector<std::shared_ptr<const Mesh>> meshes;
  for (unsigned level = 0; level < mesh.refinement.n_global; ++level)
    if (mesh.nodes.cells.size() >> mesh.nodes.dim * (mesh.refinement.n_global - level) >= min_coarse_cells)
      meshes.push_back(std::make_shared<const Mesh>(mesh.geometry, Refinement{level}, mesh.ranks));
  meshes.push_back(borrow_mesh(mesh));
  return meshes;
}

void remove_means(const std::vector<Field> &floating_fields, const NodalMesh &mesh, NodalFields &fields)
{
  for (const Field &field : floating_fields)
  {
    const double level = get_volume_mean(mesh, fields.at(field));
    for (double &value : fields.at(field))
      value -= level;
  }
}

NodalFields interpolate_fields(const NodalFields &fields, const Mesh &mesh, const std::vector<Point> &points)
{
  NodalFields result;
  for (const Point &point : points)
  {
    const Location location = mesh.locator.nearest(point);
    for (const auto &[field, values] : fields)
      result[field].push_back(location.interpolate(values));
  }
  return result;
}

NodalFields transfer(const NodalFields &fields, const Mesh &from, const NodalMesh &to)
{
  const auto [first, end] = from.ranks.get_local_range(to.points.size());
  NodalFields result = interpolate_fields(fields, from, {to.points.data() + first, to.points.data() + end});
  for (const auto &[field, values] : fields)
    result[field] = from.ranks.join(std::move(result[field]), to.points.size());
  return result;
}
} // namespace dealpinn
