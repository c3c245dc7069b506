#include "fe_reference/geometry/calender.h"

#include "fe_reference/base/entries.h"

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/grid/manifold.h>

#include <algorithm>

namespace dealpinn
{
namespace
{
/// An increasing, piecewise linear function on [0, 1], given by its values at equal steps.
class Grading
{
public:
  explicit Grading(std::vector<double> values_) : values(std::move(values_)) {}

  template <typename Function>
  Grading(const unsigned n_steps, const Function &function) : values(n_steps + 1)
  {
    for (unsigned i = 0; i <= n_steps; ++i)
      values[i] = function(static_cast<double>(i) / n_steps);
  }

  double operator()(const double fraction) const
  {
    const double steps = fraction * n_steps();
    const auto i = static_cast<std::size_t>(std::clamp(steps, 0.0, n_steps() - 1));
    return values[i] + (steps - static_cast<double>(i)) * (values[i + 1] - values[i]);
  }

  double inverse(const double value) const
  {
    const std::size_t i = std::upper_bound(values.begin() + 1, values.end() - 1, value) - values.begin() - 1;
    return (static_cast<double>(i) + (value - values[i]) / (values[i + 1] - values[i])) / n_steps();
  }

private:
  double n_steps() const { return static_cast<double>(values.size() - 1); }

  std::vector<double> values;
};

/// The x of the grid lines. Cells shrink with the root of the local gap, and to a quarter at the singular ends.
Grading grade_along(const Calender &calender)
{
  const unsigned n_samples = 20000;
  const double length = calender.end() - calender.inlet;
  std::vector<double> cells_before{0};
  for (unsigned i = 0; i < n_samples; ++i)
  {
    const double x = calender.inlet + length * (i + 0.5) / n_samples;
    const double height = calender.gap.half_height(x);
    const double to_end = std::min(x - calender.inlet, calender.end() - x) / height;
    cells_before.push_back(cells_before.back() + (1 + 3 * std::exp(-4 * to_end)) / std::sqrt(height));
  }
  const Grading count(cells_before);
  return {calender.cells[0], [&](const double t) { return calender.inlet + length * count.inverse(t * count(1)); }};
}

/// The y / h(x) of the grid lines, which crowd toward the shear layers on the rolls.
Grading grade_across(const Calender &calender)
{
  return {calender.cells[1], [](const double t) { return std::tanh(1.5 * (2 * t - 1)) / std::tanh(1.5); }};
}

/// Maps the unit square onto the gap, so that refinement follows the rolls and the grading.
class GapChart : public dealii::ChartManifold<2>
{
public:
  explicit GapChart(const Calender &calender)
      : gap(calender.gap), along(grade_along(calender)), across(grade_across(calender))
  {
  }

  dealii::Point<2> push_forward(const dealii::Point<2> &unit) const override
  {
    const double x = along(unit[0]);
    return {x, across(unit[1]) * gap.half_height(x)};
  }

  dealii::Point<2> pull_back(const dealii::Point<2> &point) const override
  {
    return {along.inverse(point[0]), across.inverse(point[1] / gap.half_height(point[0]))};
  }

  std::unique_ptr<dealii::Manifold<2>> clone() const override { return std::make_unique<GapChart>(*this); }

private:
  RollGap gap;
  Grading along;
  Grading across;
};
} // namespace

unsigned Calender::n_refinements() const
{
  // A coarser mesh than this does not resolve the flow well enough to start the next one.
  return count_halvings(cells, {40, 8});
}

void Calender::declare(const Section &section)
{
  section.add("Roll radius", gap.radius, number(positive),
              "In m. The boundaries are inlet, outlet, bottom roll and top roll.");
  section.add("Gap", gap.width, number(positive), "The whole gap at the nip, x = 0, in m.");
  section.add("Inlet position", inlet, number(any_value), "Its x, in m.");
  section.add("Outlet position", outlet, empty_or(number(any_value)),
              "Its x, in m. If empty, it is where the sheet leaves the rolls.");
  section.add(
      "Cells", cells, pair_of(whole_number(2, 100000)),
      "Along and across the gap. Counts that can be halved solve faster, since coarser meshes then give the start.");
}

void Calender::prepare()
{
  if (inlet >= outlet.value_or(0))
    throw EntryError({"Inlet position", "Outlet position"},
                     fmt::format("the inlet (x = {} m) must lie before the {} (x = {} m).", inlet,
                                 outlet ? "outlet" : "nip", outlet.value_or(0)));
  for (const auto &[name, x] : {std::pair("Inlet position", inlet), std::pair("Outlet position", end())})
    if (!(std::abs(x) < gap.radius))
      throw EntryError({name, "Roll radius"},
                       fmt::format("{} is {} m, which is not between rolls of radius {} m.", name, x, gap.radius));
}

void Calender::build_2d(dealii::Triangulation<2> &triangulation) const
{
  dealii::Triangulation<2> coarse;
  dealii::GridGenerator::subdivided_hyper_rectangle(coarse, {cells[0] >> n_refinements(), cells[1] >> n_refinements()},
                                                    dealii::Point<2>(0, 0), dealii::Point<2>(1, 1), true);
  const GapChart chart(*this);
  dealii::GridTools::transform([&](const dealii::Point<2> &unit) { return chart.push_forward(unit); }, coarse);
  coarse.set_all_manifold_ids(0);
  coarse.set_manifold(0, chart);
  triangulation.copy_triangulation(coarse);
}

DEALPINN_REGISTER_GEOMETRY(Calender, "calender")
} // namespace dealpinn
