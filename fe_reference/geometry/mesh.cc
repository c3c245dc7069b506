#include "fe_reference/geometry/cell_mesh.h"
#include "fe_reference/geometry/ranks_of.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/distributed/shared_tria.h>
#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_simplex_p.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_fe.h>
#include <deal.II/fe/mapping_q.h>
#include <deal.II/grid/manifold.h>

#include <unordered_map>

namespace dealpinn
{
namespace
{
constexpr double interior_face = -1;

/// Takes all support points from the manifold of the cell. MappingFE asserts that the faces have the cell's manifold
/// id, which cannot hold where two curved cells with their own manifolds share a face.
template <int dim>
class SimplexMapping : public dealii::MappingFE<dim>
{
public:
  explicit SimplexMapping(const dealii::FiniteElement<dim> &element)
      : dealii::MappingFE<dim>(element), vertex_weights(element.n_dofs_per_cell(), dim + 1)
  {
    for (unsigned node = 0; node < element.n_dofs_per_cell(); ++node)
      for (unsigned vertex = 0; vertex <= dim; ++vertex)
        vertex_weights(node, vertex) =
            element.reference_cell().d_linear_shape_function(element.unit_support_point(node), vertex);
  }

  std::unique_ptr<dealii::Mapping<dim>> clone() const override { return std::make_unique<SimplexMapping>(*this->fe); }

private:
  std::vector<dealii::Point<dim>>
  compute_mapping_support_points(const typename dealii::Triangulation<dim>::cell_iterator &cell) const override
  {
    std::vector<dealii::Point<dim>> vertices(dim + 1);
    for (unsigned vertex = 0; vertex <= dim; ++vertex)
      vertices[vertex] = cell->vertex(vertex);
    std::vector<dealii::Point<dim>> support_points(vertex_weights.n_rows());
    cell->get_manifold().get_new_points(vertices, vertex_weights, support_points);
    return support_points;
  }

  dealii::Table<2, double> vertex_weights;
};

template <int dim, typename Cell>
CellKey key_of(const Cell &cell)
{
  return cell->id().template to_binary<dim>();
}

/// From the records of `gather_cells`.
void make_nodes(const Geometry &geometry, const std::vector<const std::vector<double> *> &records, NodalMesh &mesh)
{
  mesh.dim = geometry.dimension();
  for (const std::string &name : geometry.boundary_names())
    mesh.boundaries.push_back({name, {}});

  const std::size_t n_faces = CellShape::of(mesh.dim, geometry.has_simplices()).faces.size();
  std::unordered_map<double, unsigned> node_of_dof;
  for (const std::vector<double> *record : records)
  {
    const std::size_t first_face = record->size() - n_faces;
    for (unsigned face = 0; face < n_faces; ++face)
      if (const double id = (*record)[first_face + face]; id >= static_cast<double>(mesh.boundaries.size()))
        throw InputError("The geometry has the boundary id " + std::to_string(std::lround(id)) +
                         ", but no name for it.");
      else if (id != interior_face)
        mesh.faces.push_back({mesh.cells.size(), face, static_cast<unsigned>(id)});
    std::vector<unsigned> &nodes = mesh.cells.emplace_back();
    for (const double *entry = record->data(); entry != record->data() + first_face; entry += 4)
    {
      const auto [found, is_new] = node_of_dof.emplace(entry[0], mesh.points.size());
      if (is_new)
        mesh.points.push_back({entry[1], entry[2], entry[3]});
      nodes.push_back(found->second);
    }
  }
  measure(mesh);
}
} // namespace

Ranks get_world_ranks()
{
  return ranks_of(MPI_COMM_WORLD);
}

template <int dim>
CellMesh<dim>::CellMesh(const Geometry &geometry,
                        const Refinement &refinement,
                        MPI_Comm mesh_communicator,
                        NodalMesh &nodes,
                        std::vector<CellKey> &keys)
    : shape(CellShape::of(dim, geometry.has_simplices()))
{
  using Shared = dealii::parallel::shared::Triangulation<dim>;
  if (is_shared())
    triangulation = std::make_unique<Shared>(mesh_communicator, Shared::none, false, Shared::partition_zorder);
  else if constexpr (dim > 1)
    triangulation = std::make_unique<dealii::parallel::distributed::Triangulation<dim>>(mesh_communicator);

  if (!shape.is_simplex)
  {
    linear_element = std::make_unique<dealii::FE_Q<dim>>(1);
    quadratic_element = std::make_unique<dealii::FE_Q<dim>>(2);
    mapping = std::make_unique<dealii::MappingQ<dim>>(2);
    quadrature = dealii::QGauss<dim>(3);
    face_quadrature = dealii::QGauss<dim - 1>(3);
  }
  else if constexpr (dim > 1)
  {
    linear_element = std::make_unique<dealii::FE_SimplexP<dim>>(1);
    quadratic_element = std::make_unique<dealii::FE_SimplexP<dim>>(2);
    mapping = std::make_unique<SimplexMapping<dim>>(*quadratic_element);
    quadrature = dealii::QWitherdenVincentSimplex<dim>(3);
    face_quadrature = dealii::QGaussSimplex<dim - 1>(3);
  }
  std::vector<dealii::Point<dim>> units(shape.nodes.size());
  std::transform(shape.nodes.begin(), shape.nodes.end(), units.begin(), to_dealii<dim>);
  cell_nodes = dealii::Quadrature<dim>(units, shape.volumes);

  if constexpr (dim == 1)
    geometry.build_1d(*triangulation);
  else if constexpr (dim == 2)
    geometry.build_2d(*triangulation);
  else
    geometry.build_3d(*triangulation);
  triangulation->refine_global(refinement.n_global);
  for (const std::set<CellKey> &chosen : refinement.local)
    refine(chosen);

  // deal.II's order of ids is that of a walk through the refinement trees, which keeps neighbours together.
  const std::map<CellKey, std::vector<double>> records = gather_cells();
  std::map<dealii::CellId, std::size_t> indices;
  for (const auto &[key, record] : records)
    indices.emplace(dealii::CellId(key), 0);
  std::vector<const std::vector<double> *> in_order;
  for (auto &[id, index] : indices)
  {
    index = keys.size();
    in_order.push_back(&records.at(keys.emplace_back(id.template to_binary<dim>())));
  }
  make_nodes(geometry, in_order, nodes);
  for (const auto &cell : triangulation->active_cell_iterators())
    nodal_cells.push_back(cell->is_artificial() ? 0 : indices.at(cell->id()));
}

template <int dim>
void CellMesh<dim>::refine(const std::set<CellKey> &chosen)
{
  for (const auto &cell : triangulation->active_cell_iterators())
    if ((is_shared() || cell->is_locally_owned()) && chosen.count(key_of<dim>(cell)) != 0)
      cell->set_refine_flag();
  triangulation->execute_coarsening_and_refinement();
}

/// For each cell of all ranks: the index and the position of each node, then the boundary id of each face.
template <int dim>
std::map<CellKey, std::vector<double>> CellMesh<dim>::gather_cells() const
{
  dealii::DoFHandler<dim> dofs(*triangulation);
  dofs.distribute_dofs(*quadratic_element);
  dealii::FEValues<dim> values(*mapping, *quadratic_element, cell_nodes, dealii::update_quadrature_points);
  const std::vector<unsigned> node_of_dof = nodes_of(*quadratic_element);
  std::vector<dealii::types::global_dof_index> indices(node_of_dof.size());

  std::vector<double> own;
  for (const auto &cell : dofs.active_cell_iterators())
    if (cell->is_locally_owned())
    {
      values.reinit(cell);
      cell->get_dof_indices(indices);
      const CellKey key = key_of<dim>(cell);
      own.insert(own.end(), key.begin(), key.end());
      for (const unsigned k : values.quadrature_point_indices())
      {
        const Point point = to_point<dim>(values.quadrature_point(k));
        const auto dof = std::find(node_of_dof.begin(), node_of_dof.end(), k) - node_of_dof.begin();
        own.insert(own.end(), {static_cast<double>(indices[dof]), point[0], point[1], point[2]});
      }
      for (const auto &face : cell->face_iterators())
        own.push_back(face->at_boundary() ? face->boundary_id() : interior_face);
    }

  const auto size = static_cast<std::ptrdiff_t>(4 * shape.nodes.size() + shape.faces.size());
  std::map<CellKey, std::vector<double>> records;
  for (const std::vector<double> &part : dealii::Utilities::MPI::all_gather(communicator(), own))
    for (auto next = part.begin(); next != part.end(); next += size)
    {
      CellKey key{};
      for (unsigned &word : key)
        word = static_cast<unsigned>(*next++);
      records.emplace(key, std::vector<double>(next, next + size));
    }
  return records;
}

template <int dim>
std::vector<unsigned> CellMesh<dim>::nodes_of(const dealii::FiniteElement<dim> &element) const
{
  std::vector<unsigned> nodes;
  for (const dealii::Point<dim> &support : element.get_unit_support_points())
  {
    const auto is_there = [&](const Point &node) { return distance(node, to_point<dim>(support)) < 1e-9; };
    nodes.push_back(std::find_if(shape.nodes.begin(), shape.nodes.end(), is_there) - shape.nodes.begin());
  }
  return nodes;
}

template class CellMesh<1>;
template class CellMesh<2>;
template class CellMesh<3>;

Mesh::Cells Mesh::make_cells()
{
  MPI_Comm communicator = get_communicator(ranks);
  if (geometry->dimension() == 1)
    return std::make_shared<const CellMesh<1>>(*geometry, refinement, communicator, nodes, keys);
  if (geometry->dimension() == 2)
    return std::make_shared<const CellMesh<2>>(*geometry, refinement, communicator, nodes, keys);
  return std::make_shared<const CellMesh<3>>(*geometry, refinement, communicator, nodes, keys);
}

Mesh::Mesh(std::shared_ptr<const Geometry> geometry_, Refinement refinement_, Ranks ranks_)
    : geometry(std::move(geometry_)), refinement(std::move(refinement_)), ranks(std::move(ranks_)), cells(make_cells()),
      locator(nodes)
{
}

std::shared_ptr<const Mesh> Mesh::refined(const std::vector<std::size_t> &chosen) const
{
  Refinement further = refinement;
  std::set<CellKey> &round = further.local.emplace_back();
  for (const std::size_t cell : chosen)
    round.insert(keys[cell]);
  return std::make_shared<const Mesh>(geometry, further, ranks);
}
} // namespace dealpinn
