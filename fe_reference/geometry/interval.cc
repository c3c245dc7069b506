#include "fe_reference/base/entries.h"
#include "fe_reference/geometry/geometry.h"

#include <deal.II/grid/grid_generator.h>

namespace dealpinn
{
namespace
{
/// The 1D domain from `start` to `end`, in m.
class Interval : public Geometry
{
public:
  void declare(const Section &section) override
  {
    section.add("Start", start, number(any_value), "The x of the boundary left, in m.");
    section.add("End", end, number(any_value), "The x of the boundary right, in m.");
    section.add("Cells", cell_count, whole_number(1, 10000000), "Of equal length.");
  }

  void prepare() override
  {
    if (end <= start)
      throw EntryError({"End", "Start"},
                       fmt::format("End is {}, but must be greater than Start, which is {}.", end, start));
  }

  std::vector<std::string> boundary_names() const override { return {"left", "right"}; }
  unsigned dimension() const override { return 1; }
  double n_cells() const override { return cell_count; }
  unsigned n_refinements() const override { return count_halvings({cell_count, cell_count}, {8, 8}); }

  void build_1d(dealii::Triangulation<1> &triangulation) const override
  {
    dealii::GridGenerator::subdivided_hyper_cube(triangulation, cell_count >> n_refinements(), start, end, true);
  }

private:
  double start = 0;
  double end = 1;
  unsigned cell_count = 256;
};

DEALPINN_REGISTER_GEOMETRY(Interval, "interval")
} // namespace
} // namespace dealpinn
