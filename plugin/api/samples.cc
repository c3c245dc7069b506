#include "dealpinn/pinn.h"

#include "fe_reference/geometry/cell_mesh.h"
#include "plugin/api/sample_origin.h"

#include <deal.II/fe/fe_nothing.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/numerics/vector_tools_common.h>

namespace dealpinn
{
namespace
{
constexpr unsigned n_gauss_points = 3; // along each axis

/// Collects quadrature points over the ranks, with the geometry of their cells.
template <int dim>
class Sampler
{
public:
  Sampler(const dealii::Triangulation<dim> &triangulation_, const dealii::Mapping<dim> *mapping_)
      : triangulation(triangulation_), shape(get_only_shape(triangulation)),
        cell_shape(CellShape::of(dim, shape.is_simplex())),
        mapping(mapping_ != nullptr ? *mapping_ : dealii::get_default_linear_mapping(triangulation)), element(shape)
  {
  }

  Samples<dim> sample_cells()
  {
    dealii::FEValues<dim> values(mapping, element, shape.template get_gauss_type_quadrature<dim>(n_gauss_points),
                                 dealii::update_quadrature_points);
    for (const auto &cell : triangulation.active_cell_iterators())
      if (cell->is_locally_owned())
      {
        values.reinit(cell);
        append_element(cell, no_face);
        for (const dealii::Point<dim> &point : values.get_quadrature_points())
          append_sample(point, {});
      }
    return gather_samples(values.n_quadrature_points);
  }

  Samples<dim> sample_faces(const std::optional<dealii::types::boundary_id> id)
  {
    dealii::FEFaceValues<dim> values(
        mapping, element, shape.face_reference_cell(0).template get_gauss_type_quadrature<dim - 1>(n_gauss_points),
        dealii::update_quadrature_points | dealii::update_normal_vectors);
    for (const auto &cell : triangulation.active_cell_iterators())
      for (const unsigned face : cell->face_indices())
        if (cell->is_locally_owned() && cell->at_boundary(face) && (!id || id == cell->face(face)->boundary_id()))
        {
          values.reinit(cell, face);
          append_element(cell, face);
          for (const unsigned q : values.quadrature_point_indices())
            append_sample(values.quadrature_point(q), values.normal_vector(q));
        }
    return gather_samples(values.n_quadrature_points);
  }

private:
  static constexpr double no_face = -1;

  static dealii::ReferenceCell get_only_shape(const dealii::Triangulation<dim> &triangulation)
  {
    if (triangulation.get_reference_cells().size() != 1)
      throw std::invalid_argument("dealpinn samples a triangulation that has cells, all of one shape.");
    return triangulation.get_reference_cells().front();
  }

  void append_vector(const dealii::Tensor<1, dim> &vector)
  {
    for (unsigned axis = 0; axis < dim; ++axis)
      local_numbers.push_back(vector[axis]);
  }

  void append_element(const typename dealii::Triangulation<dim>::cell_iterator &cell, const double face)
  {
    local_numbers.push_back(face);
    for (const Point &unit : cell_shape.nodes)
      append_vector(mapping.transform_unit_to_real_cell(cell, to_dealii<dim>(unit)));
  }

  void append_sample(const dealii::Point<dim> &point, const dealii::Tensor<1, dim> &normal)
  {
    append_vector(point);
    append_vector(normal);
  }

  Samples<dim> gather_samples(const unsigned samples_per_element) const
  {
    const auto mesh = std::make_shared<NodalMesh>(NodalMesh{dim, {}, {}});
    Samples<dim> samples;
    for (const std::vector<double> &part :
         dealii::Utilities::MPI::all_gather(triangulation.get_communicator(), local_numbers))
      for (auto next = part.begin(); next != part.end();)
      {
        const auto read_vector = [&]
        {
          Point vector{};
          std::generate_n(vector.begin(), dim, [&] { return *next++; });
          return vector;
        };
        const auto origin = std::make_shared<SampleOrigin>(SampleOrigin{{mesh, mesh->cells.size()}, {}});
        if (const double face = *next++; face != no_face)
          origin->element.face = static_cast<unsigned>(face);
        for (unsigned &node : mesh->cells.emplace_back(cell_shape.nodes.size()))
        {
          node = static_cast<unsigned>(mesh->points.size());
          mesh->points.push_back(read_vector());
        }
        while (origin->gauss_points.size() < samples_per_element)
        {
          CollocationPoint &added = origin->gauss_points.emplace_back(CollocationPoint{read_vector()});
          added.normal = read_vector();
          samples.push_back({to_dealii<dim>(added.point), to_dealii<dim>(added.normal), origin});
        }
      }
    return samples;
  }

  const dealii::Triangulation<dim> &triangulation;
  const dealii::ReferenceCell shape;
  const CellShape &cell_shape;
  const dealii::Mapping<dim> &mapping;
  const dealii::FE_Nothing<dim> element;
  std::vector<double> local_numbers; ///< for each element: its face, its cell's nodes, its samples
};
} // namespace

template <int dim>
Samples<dim> sample_cells(const dealii::Triangulation<dim> &triangulation, const dealii::Mapping<dim> *mapping)
{
  return Sampler<dim>(triangulation, mapping).sample_cells();
}

template <int dim>
Samples<dim> sample_boundary(const dealii::Triangulation<dim> &triangulation,
                             const std::optional<dealii::types::boundary_id> id,
                             const dealii::Mapping<dim> *mapping)
{
  return Sampler<dim>(triangulation, mapping).sample_faces(id);
}

template <int dim>
Readings<dim> read_sensors(const dealii::Function<dim> &function,
                           const std::vector<dealii::Point<dim>> &points,
                           const unsigned component,
                           MPI_Comm communicator)
{
  if (component >= function.n_components)
    throw std::invalid_argument("The function has no component " + std::to_string(component) + ".");
  Readings<dim> readings{points, std::vector<double>(points.size()), component};
  std::vector<double> counts(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    try
    {
      readings.values[i] = function.value(points[i], component);
      counts[i] = 1;
    }
    catch (const dealii::ExceptionBase &) // another rank may hold it
    {
      counts[i] = 0;
    }
  dealii::Utilities::MPI::sum(readings.values, communicator, readings.values);
  dealii::Utilities::MPI::sum(counts, communicator, counts);
  for (std::size_t i = 0; i < points.size(); ++i)
  {
    if (counts[i] == 0)
      throw std::invalid_argument("Sensor " + std::to_string(i) + " is outside the mesh.");
    readings.values[i] /= counts[i];
  }
  return readings;
}

template Samples<2> sample_cells(const dealii::Triangulation<2> &, const dealii::Mapping<2> *);
template Samples<3> sample_cells(const dealii::Triangulation<3> &, const dealii::Mapping<3> *);
template Samples<2> sample_boundary(const dealii::Triangulation<2> &,
                                    std::optional<dealii::types::boundary_id>,
                                    const dealii::Mapping<2> *);
template Samples<3> sample_boundary(const dealii::Triangulation<3> &,
                                    std::optional<dealii::types::boundary_id>,
                                    const dealii::Mapping<3> *);
template Readings<2>
read_sensors(const dealii::Function<2> &, const std::vector<dealii::Point<2>> &, unsigned, MPI_Comm);
template Readings<3>
read_sensors(const dealii::Function<3> &, const std::vector<dealii::Point<3>> &, unsigned, MPI_Comm);
} // namespace dealpinn
