#include "fe_reference/base/entries.h"
#include "fe_reference/geometry/geometry.h"

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/manifold_lib.h>

namespace dealpinn
{
namespace
{
/// The quarter x, y ≥ 0 of a round pipe that runs from z = 0 to z = length. Lengths are in m.
class Pipe : public Geometry
{
public:
  void declare(const Section &section) override
  {
    section.add("Radius", radius, number(positive),
                "Of the quarter pipe x, y ≥ 0, in m. The boundaries are inlet, outlet, wall and symmetry planes.");
    section.add("Length", length, number(positive), "From the inlet at z = 0 to the outlet, in m.");
    section.add("Refinements", refinements, whole_number(1, 10),
                "Each one makes eight cells of one, starting from three.");
  }

  std::vector<std::string> boundary_names() const override { return {"inlet", "outlet", "wall", "symmetry planes"}; }
  unsigned dimension() const override { return 3; }
  double n_cells() const override { return 3 * std::pow(8.0, refinements); }
  unsigned n_refinements() const override { return refinements; }
  void build_3d(dealii::Triangulation<3> &cells) const override;

private:
  double radius = 0.01;
  double length = 0.04;
  unsigned refinements = 3;
};

void Pipe::build_3d(dealii::Triangulation<3> &cells) const
{
  enum : dealii::types::boundary_id
  {
    inlet,
    outlet,
    wall,
    symmetry_planes
  };
  const dealii::types::manifold_id cylinder = 0;
  const dealii::types::manifold_id blend = 1;

  dealii::Triangulation<2> section;
  dealii::GridGenerator::quarter_hyper_ball(section, dealii::Point<2>(), radius);
  dealii::Triangulation<3> coarse;
  dealii::GridGenerator::extrude_triangulation(section, 2, length, coarse);

  cells.copy_triangulation(coarse);

  cells.set_all_manifold_ids(blend);
  for (const auto &face : cells.active_face_iterators())
    if (face->at_boundary())
    {
      const dealii::Point<3> centre = face->center();
      if (centre[2] < length / 4 || centre[2] > 3 * length / 4)
        face->set_boundary_id(centre[2] < length / 4 ? inlet : outlet);
      else
        face->set_boundary_id(std::min(centre[0], centre[1]) < 1e-6 * radius ? symmetry_planes : wall);
      if (face->boundary_id() == wall)
        face->set_all_manifold_ids(cylinder);
    }
  cells.set_manifold(cylinder, dealii::CylindricalManifold<3>(2));
  cells.set_manifold(blend, dealii::FlatManifold<3>());
  dealii::TransfiniteInterpolationManifold<3> interior;
  interior.initialize(cells);
  cells.set_manifold(blend, interior);
}
} // namespace

DEALPINN_REGISTER_GEOMETRY(Pipe, "pipe")
} // namespace dealpinn
