#include "fe_reference/base/entries.h"
#include "fe_reference/geometry/dealii_errors.h"
#include "fe_reference/geometry/geometry.h"

#include <deal.II/grid/grid_generator.h>

namespace dealpinn
{
namespace
{
/// A function of deal.II's GridGenerator.
class Generator : public Geometry
{
public:
  void declare(const Section &section) override
  {
    section.add("Name", name, text("a name"), "Of a function of deal.II's GridGenerator.");
    section.add(
        "Arguments", arguments, text("values"),
        "All those after the triangulation, separated by colons, as in `0, 0 : 2, 1 : true`. Lengths are in m.");
    section.add("Dimension", dim, whole_number(2, 3), "Of the mesh.");
    section.add("Refinements", refinements, whole_number(0, 20), "Each one halves all cells along each axis.");
    section.add("Boundary names", names, list_of(text("a name"), 0),
                "In the order of their ids. Ids with one name form one boundary. If empty, the ids are the names.");
  }

  void prepare() override
  {
    if (dim == 2)
      inspect<2>();
    else
      inspect<3>();
    if (!names.empty() && names.size() != ids.size())
      throw EntryError({"Boundary names"}, fmt::format("there are {} names, but the mesh has the boundary ids {}.",
                                                       names.size(), fmt::join(ids, ", ")));
    boundaries.clear();
    for (std::size_t k = 0; k < ids.size(); ++k)
    {
      const std::string own = names.empty() ? std::to_string(ids[k]) : names[k];
      if (!can_name_subsection(own))
        throw EntryError({"Boundary names"}, fmt::format("the name '{}' is empty or has one of / # = \\.", own));
      const auto is_own = [&](const std::string &other) { return canonical(other) == canonical(own); };
      position_of[ids[k]] = std::find_if(boundaries.begin(), boundaries.end(), is_own) - boundaries.begin();
      if (position_of[ids[k]] == boundaries.size())
        boundaries.push_back(own);
    }
  }

  std::vector<std::string> boundary_names() const override { return boundaries; }

  unsigned boundary_id(const unsigned position) const override
  {
    return *std::find_if(ids.begin(), ids.end(), [&](const unsigned id) { return position_of.at(id) == position; });
  }

  unsigned dimension() const override { return dim; }
  bool has_simplices() const override { return is_simplex; }
  double n_cells() const override { return n_coarse_cells * std::pow(2.0, dim * refinements); }
  unsigned n_refinements() const override { return refinements; }
  void build_2d(dealii::Triangulation<2> &cells) const override { build(cells); }
  void build_3d(dealii::Triangulation<3> &cells) const override { build(cells); }

private:
  template <int dim_>
  void inspect()
  {
    dealii::Triangulation<dim_> cells;
    try
    {
      dealii::GridGenerator::generate_from_name_and_arguments(cells, name, arguments);
    }
    catch (const std::exception &error)
    {
      throw EntryError({"Arguments", "Name"}, fmt::format("GridGenerator can't make '{}' from '{}' in {}D: {}", name,
                                                          arguments, dim, cause_of(error)));
    }
    is_simplex = cells.n_active_cells() > 0 && cells.begin_active()->reference_cell().is_simplex();
    if (cells.get_reference_cells().size() != 1 || !(is_simplex || cells.all_reference_cells_are_hyper_cube()))
      throw EntryError({"Name", "Arguments"},
                       "the cells must be all triangles, quadrilaterals, tetrahedra or hexahedra.");
    for (const auto &cell : cells.active_cell_iterators())
      if (!(cell->measure() > 0))
        throw EntryError({"Arguments"}, "these arguments give cells that are flat or inside out.");
    ids = cells.get_boundary_ids();
    n_coarse_cells = cells.n_active_cells();
  }

  /// In place, since some manifolds are tied to their triangulation.
  template <int dim_>
  void build(dealii::Triangulation<dim_> &cells) const
  {
    dealii::GridGenerator::generate_from_name_and_arguments(cells, name, arguments);
    for (const auto &cell : cells.cell_iterators())
      for (const auto &face : cell->face_iterators())
        if (face->at_boundary())
          face->set_boundary_id(position_of.at(face->boundary_id()));
  }

  std::string name = "hyper_cube";
  std::string arguments = "0 : 1 : true";
  unsigned dim = 2;
  unsigned refinements = 4;
  std::vector<std::string> names;
  std::vector<dealii::types::boundary_id> ids;
  std::vector<std::string> boundaries;                        ///< each name once
  std::map<dealii::types::boundary_id, unsigned> position_of; ///< each id, among those
  double n_coarse_cells = 0;
  bool is_simplex = false; ///< from deal.II 9.5, with the functions named *_with_simplices
};
} // namespace

DEALPINN_REGISTER_GEOMETRY(Generator, "generator")
} // namespace dealpinn
