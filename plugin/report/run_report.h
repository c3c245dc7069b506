#pragma once

#include "plugin/report/page.h"
#include "plugin/report/views.h"
#include "plugin/workflow/solution_set.h"

namespace dealpinn
{
/// The page of one run, with the plots that need its mesh.
class Report : public Page
{
public:
  /// `solutions` is null for a run without a mesh, which can call only the functions of Page and `plot_solutions`.
  Report(std::ostream &out, const RunPlan &plan, const SolutionSet *solutions);

  /// The truth and each solution that has a plot label: over the domain, and along cuts.
  void plot_solutions();

  /// Values at the nodes of the output mesh, on a scale from 0 to `greatest`.
  void
  plot_values(const std::string &title, const std::vector<double> &values, double greatest, const std::string &caption);

  /// Labelled sets of points, inside the outline of the mesh.
  void plot_points(const std::map<std::string, std::vector<Point>> &sets, const std::string &caption);

  /// A histogram of the points' x.
  void plot_density(const std::vector<Point> &points, const std::string &caption);

private:
  using Solutions = std::vector<const PublishedSolution *>;

  void plot_fields(const Solutions &plotted);
  void plot_cuts(const Solutions &plotted);
  unsigned get_map_height() const;

  const SolutionSet *solutions;
  LengthUnit unit;
  std::vector<View> views;
};
} // namespace dealpinn
