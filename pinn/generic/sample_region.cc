#include "pinn/generic/sample_region.h"

namespace dealpinn
{
namespace
{
Point map_to_face(const CellShape &shape, const unsigned face, Point uniform)
{
  if (!shape.is_simplex)
  {
    uniform.at(face / 2) = face % 2;
    return uniform;
  }
  // The first nodes of a simplex's face are its vertices.
  const auto get_vertex = [&](const unsigned index) { return shape.nodes[shape.faces[face].nodes[index].first]; };
  const Point weights = shape.dim == 3 ? CellShape::of(2, true).from_cube(uniform) : uniform;
  Point unit = get_vertex(0);
  for (unsigned index = 1; index < shape.dim; ++index)
    unit = add_scaled(unit, weights.at(index - 1), add_scaled(get_vertex(index), -1, get_vertex(0)));
  return unit;
}
} // namespace

std::pair<CollocationPoint, double> MeshElement::map_point(const Point &uniform) const
{
  const CellShape &shape = mesh->shape();
  const CellFrame frame = cell_frame(*mesh, cell, face ? map_to_face(shape, *face, uniform) : shape.from_cube(uniform));
  CollocationPoint mapped{frame.position};
  if (!face)
    return {mapped, std::abs(frame.determinant) / (shape.is_simplex ? shape.dim * (shape.dim - 1) : 1)};
  const Point vector_area = frame.gradient(shape.faces[*face].vector_area); // Nanson's formula
  mapped.normal = normalised(vector_area);
  return {mapped, std::abs(frame.determinant) * norm(vector_area)};
}

CollocationPoints SampleRegion::draw_points(const std::size_t count, Random &random) const
{
  if (elements.empty() && fixed_points.size() <= count)
    return fixed_points;
  std::vector<double> weights = probabilities;
  weights.resize(elements.size() + fixed_points.size(), 1);
  CollocationPoints points;
  for (const std::size_t index : random.stratified(weights, count))
    points.push_back(index < elements.size()
                         ? elements[index].map_point({random.uniform(), random.uniform(), random.uniform()}).first
                         : fixed_points[index - elements.size()]);
  return points;
}

CollocationPoints SampleRegion::make_quadrature(std::size_t count) const
{
  if (count > elements.size())
    count -= count % elements.size(); // equal counts in all elements reduce the variance
  Random random(0, Stream::probes);
  CollocationPoints points;
  for (const std::size_t index : random.stratified(std::vector<double>(elements.size(), 1), count))
  {
    const auto [point, measure] = elements[index].map_point({random.uniform(), random.uniform(), random.uniform()});
    points.emplace_back(point).importance_weight =
        measure * static_cast<double>(elements.size()) / static_cast<double>(count);
  }
  return points;
}

void SampleRegion::append_nodes(std::vector<Point> &nodes) const
{
  for (const CollocationPoint &fixed : fixed_points)
    nodes.push_back(fixed.point);
  for (const MeshElement &element : elements)
    for (const unsigned node : element.mesh->cells[element.cell])
      nodes.push_back(element.mesh->points[node]);
}
} // namespace dealpinn
