#include "fe_reference/base/entries.h"
#include "fe_reference/geometry/boundary_requests.h"
#include "fe_reference/geometry/cell_mesh.h"
#include "fe_reference/geometry/dealii_errors.h"
#include "fe_reference/geometry/mesh_groups.h"
#include "fe_reference/geometry/mesh_readers.h"

#include <deal.II/grid/grid_tools.h>
#include <deal.II/grid/manifold.h>

namespace dealpinn
{
namespace
{
/// Lets refinement and the mapping follow one curved cell. Two cells agree on the face between them.
template <int dim>
class CurvedCell : public dealii::ChartManifold<dim>
{
public:
  CurvedCell(std::shared_ptr<const DrawnMesh> mesh_, const std::size_t cell_) : mesh(std::move(mesh_)), cell(cell_) {}

  dealii::Point<dim> push_forward(const dealii::Point<dim> &unit) const override
  {
    return to_dealii<dim>(cell_frame(mesh->shapes, cell, to_point<dim>(unit)).position);
  }

  dealii::Point<dim> pull_back(const dealii::Point<dim> &point) const override
  {
    const std::optional<Point> unit = unit_coordinates(mesh->shapes, cell, to_point<dim>(point));
    if (!unit)
      throw InputError(fmt::format("Element {} of the mesh is curved too strongly. Refine the mesh there.",
                                   mesh->cell_numbers[cell]));
    return to_dealii<dim>(*unit);
  }

  std::unique_ptr<dealii::Manifold<dim>> clone() const override { return std::make_unique<CurvedCell>(*this); }

private:
  std::shared_ptr<const DrawnMesh> mesh;
  std::size_t cell;
};

bool is_curved(const NodalMesh &shapes, const std::size_t cell)
{
  const CellShape &shape = shapes.shape();
  const auto node = [&](const std::size_t k) { return shapes.points[shapes.cells[cell][k]]; };
  for (std::size_t k = 0; k < shape.nodes.size(); ++k)
  {
    const std::vector<double> weights = shape.linear_weights(shape.nodes[k]);
    Point straight{};
    for (std::size_t v = 0; v < weights.size(); ++v)
      straight = add_scaled(straight, weights[v], node(shape.vertices[v]));
    if (distance(straight, node(k)) > 1e-8 * distance(node(0), node(shape.vertices.back())))
      return true;
  }
  return false;
}

/// A mesh from a file. Its boundaries are the groups that have boundary faces, and one for the remaining faces.
class MeshFile : public Geometry, public BoundaryRequests
{
public:
  void declare(const Section &section) override
  {
    section.add_file("File name", file, "A Gmsh, UNV, VTK, Abaqus or UCD file, or one that deal.II's GridIn reads.");
    section.add("Length unit", metres_per_unit,
                choice<double>({{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}, {"in", 0.0254}}),
                "Of the file's coordinates. All other entries stay in m.");
    section.add("Refinements", refinements, whole_number(0, 20), "Each one halves all cells along each axis.");
    section.add("Format", format, text("a name"),
                "msh, unv, vtk, vtu, abaqus, ucd, xda, dbmesh or tecplot. If empty, by the suffix.");
    section.add("Dimension", dim, whole_number(2, 3),
                "For xda, dbmesh and tecplot. In other formats the cells determine it.");
    section.add("Id array", id_array, text("a name"),
                "The cell array of a VTK file with the ids of boundaries and regions, or `none`. If empty, it is "
                "detected.");
    section.add("Merge regions", merges_regions, yes_or_no(),
                "States that all groups of cells are one material. Otherwise a mesh with several is refused.");
  }

  void prepare() override
  {
    if (!std::filesystem::is_regular_file(file))
      throw EntryError({"File name"}, file.empty() ? "a mesh file needs a File name."
                                                   : fmt::format("there is no mesh file '{}'.", file.string()));
    if (std::filesystem::file_size(file) > max_mesh_bytes)
      throw EntryError({"File name"}, fmt::format("'{}' has more than {} bytes.", file.string(), max_mesh_bytes));
    try
    {
      const ElementList list = read_mesh_file(file, format, dim, id_array);
      drawn = std::make_shared<const DrawnMesh>(make_drawn_mesh(list, get_metres_per_unit(list)));
      if (dim > dimension())
        throw EntryError({"Dimension"}, fmt::format("Dimension is 3, but '{}' has no volume elements.", file.string()));
      boundaries = assign_boundaries(list, *drawn, requested_boundaries);
      if (!merges_regions)
        require_single_region(list, dimension());
      input_files = {file};
      input_files.insert(input_files.end(), list.included_files.begin(), list.included_files.end());
      if (dimension() == 2)
        assemble(*(plane = std::make_shared<dealii::Triangulation<2>>()));
      else
        assemble(*(solid = std::make_shared<dealii::Triangulation<3>>()));
    }
    catch (const MeshError &error)
    {
      throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
  }

  std::vector<std::string> boundary_names() const override { return boundaries.names; }
  unsigned boundary_id(const unsigned position) const override { return boundaries.ids[position]; }
  unsigned dimension() const override { return drawn->shapes.dim; }
  bool has_simplices() const override { return drawn->shapes.shape().is_simplex; }
  double n_cells() const override
  {
    return static_cast<double>(drawn->vertices.size()) * std::pow(2.0, dimension() * refinements);
  }
  unsigned n_refinements() const override { return refinements; }
  void build_2d(dealii::Triangulation<2> &cells) const override { cells.copy_triangulation(*plane); }
  void build_3d(dealii::Triangulation<3> &cells) const override { cells.copy_triangulation(*solid); }
  std::vector<std::filesystem::path> files() const override { return input_files; }

private:
  /// A file that states m may have any unit, since Salome always states m.
  double get_metres_per_unit(const ElementList &list) const
  {
    if (list.metres_per_unit == 1)
      return metres_per_unit;
    if (metres_per_unit != 1 && std::abs(metres_per_unit / list.metres_per_unit - 1) > 1e-6)
      throw EntryError({"Length unit"}, fmt::format("the length unit is {:g} m, but '{}' states {:g} m.",
                                                    metres_per_unit, file.string(), list.metres_per_unit));
    return list.metres_per_unit;
  }

  template <int dim_>
  void assemble(dealii::Triangulation<dim_> &triangulation)
  {
    const NodalMesh &shapes = drawn->shapes;
    std::map<std::size_t, unsigned> index_of_vertex;
    std::vector<std::size_t> numbers;
    std::vector<dealii::Point<dim_>> vertices;
    std::vector<dealii::CellData<dim_>> cells(shapes.cells.size(),
                                              dealii::CellData<dim_>(shapes.shape().vertices.size()));
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
      for (std::size_t v = 0; v < cells[cell].vertices.size(); ++v)
      {
        const auto [found, is_new] = index_of_vertex.emplace(drawn->vertices[cell][v], vertices.size());
        cells[cell].vertices[v] = found->second;
        if (is_new)
        {
          numbers.push_back(found->first);
          vertices.push_back(to_dealii<dim_>(shapes.points[shapes.cells[cell][shapes.shape().vertices[v]]]));
        }
      }
    try
    {
      if (!has_simplices())
        dealii::GridTools::consistently_order_cells(cells);
      triangulation.create_triangulation(vertices, cells, {});
    }
    catch (const std::exception &error)
    {
      throw MeshError("the cells do not fit together: " + cause_of(error));
    }

    for (const auto &cell : triangulation.active_cell_iterators())
      if (is_curved(shapes, cell->index()))
      {
        triangulation.set_manifold(cell->index(), CurvedCell<dim_>(drawn, cell->index()));
        cell->set_all_manifold_ids(cell->index());
      }
    number_boundaries(triangulation, numbers);
  }

  template <int dim_>
  void number_boundaries(dealii::Triangulation<dim_> &triangulation, const std::vector<std::size_t> &vertex_numbers)
  {
    for (const auto &face : triangulation.active_face_iterators())
      if (face->at_boundary())
      {
        std::vector<std::size_t> vertices;
        for (const unsigned v : face->vertex_indices())
          vertices.push_back(vertex_numbers[face->vertex_index(v)]);
        std::sort(vertices.begin(), vertices.end());
        face->set_boundary_id(boundaries.index_of_face.at(vertices));
      }
  }

  std::filesystem::path file;
  double metres_per_unit = 1;
  unsigned refinements = 0;
  std::string format;
  unsigned dim = 2;
  std::string id_array;
  bool merges_regions = false;

  std::shared_ptr<const DrawnMesh> drawn;
  std::shared_ptr<dealii::Triangulation<2>> plane;
  std::shared_ptr<dealii::Triangulation<3>> solid;
  MeshBoundaries boundaries;
  std::vector<std::filesystem::path> input_files;
};
} // namespace

DEALPINN_REGISTER_GEOMETRY(MeshFile, "file")
} // namespace dealpinn
