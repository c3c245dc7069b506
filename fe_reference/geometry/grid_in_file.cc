#include "fe_reference/geometry/dealii_errors.h"
#include "fe_reference/geometry/mesh_readers.h"

#include <deal.II/grid/grid_in.h>
#include <deal.II/grid/tria.h>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
template <typename Iterator>
void add_element(const Iterator &object, const unsigned dim, const std::int64_t id, ElementList &list)
{
  std::vector<std::int64_t> vertices;
  for (const unsigned v : object->vertex_indices())
    vertices.push_back(object->vertex_index(v));
  if (object->reference_cell().is_hyper_cube()) // from lexicographic order to VTK's
    for (std::size_t v = 2; v < vertices.size(); v += 4)
      std::swap(vertices[v], vertices[v + 1]);
  list.add_to_group(id, list.add_element(object->index() + 1, dim, vertices));
}

template <int dim>
ElementList read_triangulation(const std::filesystem::path &file, const std::string &format)
{
  dealii::Triangulation<dim> triangulation;
  try
  {
    dealii::GridIn<dim>(triangulation).read(file.string(), dealii::GridIn<dim>::parse_format(format));
  }
  catch (const std::exception &error)
  {
    throw MeshError(fmt::format("this can't be read as a {}D mesh of the format '{}'. Check Dimension and Format. "
                                "GridIn says: {:.200}",
                                dim, format, cause_of(error)));
  }
  ElementList list;
  if (triangulation.n_levels() == 0)
    return list;
  for (const dealii::Point<dim> &vertex : triangulation.get_vertices())
    list.add_node(static_cast<std::int64_t>(list.points.size()),
                  {vertex[0], vertex[1], dim == 3 ? vertex[dim - 1] : 0});
  for (const auto &cell : triangulation.active_cell_iterators())
    add_element(cell, dim, cell->material_id(), list);
  for (const auto &face : triangulation.active_face_iterators())
    if (face->at_boundary())
      add_element(face, dim - 1, face->boundary_id(), list);
  return list;
}
} // namespace

ElementList read_with_grid_in(const std::filesystem::path &file, const std::string &format, const unsigned dim)
{
  return read_in_subprocess(
      file, [&] { return dim == 2 ? read_triangulation<2>(file, format) : read_triangulation<3>(file, format); });
}
} // namespace dealpinn
