#pragma once

#include "fe_reference/geometry/geometry.h"

#include <array>

namespace dealpinn
{
/// The gap between two rolls, from an inlet before the nip to an outlet after it. Lengths are in m.
class Calender : public Geometry
{
public:
  static constexpr unsigned outlet_boundary = 1;

  RollGap gap{0.25, 0.5e-3};
  double inlet = -0.07;
  std::optional<double> outlet;           ///< none where the flow is to decide it
  std::array<unsigned, 2> cells{240, 40}; ///< along and across the gap

  /// The outlet, or a first guess of it: lubrication theory gives a sheet of 1.2 to 1.3 gaps.
  double end() const { return outlet.value_or(gap.position_of(1.25 * gap.width)); }

  void declare(const Section &section) override;
  void prepare() override;
  std::vector<std::string> boundary_names() const override { return {"inlet", "outlet", "bottom roll", "top roll"}; }
  unsigned dimension() const override { return 2; }
  double n_cells() const override { return static_cast<double>(cells[0]) * cells[1]; }
  unsigned n_refinements() const override;
  void build_2d(dealii::Triangulation<2, 2> &triangulation) const override;
  std::optional<RollGap> roll_gap() const override { return gap; }
};
} // namespace dealpinn
