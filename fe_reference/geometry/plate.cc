#include "fe_reference/base/entries.h"
#include "fe_reference/geometry/geometry.h"

#include <deal.II/grid/grid_generator.h>

namespace dealpinn
{
namespace
{
/// The rectangle with the lower left corner `origin`, in m.
class Rectangle : public Geometry
{
public:
  void declare(const Section &section) override
  {
    section.add("Width", width, number(positive), "Along x, in m. The boundaries are left, right, bottom and top.");
    section.add("Height", height, number(positive), "Along y, in m.");
    section.add("Cells", cells, pair_of(whole_number(1, 100000)), "Along x and y.");
    section.add("Origin", origin, pair_of(number(any_value)), "The lower left corner, in m.");
  }

  std::vector<std::string> boundary_names() const override { return {"left", "right", "bottom", "top"}; }
  unsigned dimension() const override { return 2; }
  double n_cells() const override { return static_cast<double>(cells[0]) * cells[1]; }
  unsigned n_refinements() const override { return count_halvings(cells, {8, 8}); }

  void build_2d(dealii::Triangulation<2> &triangulation) const override
  {
    dealii::GridGenerator::subdivided_hyper_rectangle(
        triangulation, {cells[0] >> n_refinements(), cells[1] >> n_refinements()},
        dealii::Point<2>(origin[0], origin[1]), dealii::Point<2>(origin[0] + width, origin[1] + height), true);
  }

private:
  std::array<double, 2> origin{};
  double width = 1;
  double height = 1;
  std::array<unsigned, 2> cells{64, 64};
};
} // namespace

DEALPINN_REGISTER_GEOMETRY(Rectangle, "plate")
} // namespace dealpinn
