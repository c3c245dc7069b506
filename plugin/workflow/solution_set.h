#pragma once

#include "plugin/comparison.h"
#include "plugin/output/run_files.h"
#include "plugin/workflow/field_solution.h"

#include <list>

namespace dealpinn
{
/// A solution that a stage hands to the workflow.
struct Publication
{
  /// What NAME.vtu holds beside the solution.
  enum class Detail
  {
    none,
    errors,
    errors_and_truth
  };

  std::string name; ///< of the files NAME.vtu and NAME_probes.csv
  std::shared_ptr<const FieldSolution> solution;
  Detail detail = Detail::none;
  std::string plot_label{}; ///< empty if the report does not plot it

  /// If set, the solution is the truth unless there is an exact one, and this is the output mesh from then on.
  std::shared_ptr<const Mesh> reference_mesh{};
};

/// A solution with its values at the nodes of the output mesh.
struct PublishedSolution : Publication
{
  NodalFields fields{};
  NodalFields uncertainty{};
  NodalArrays arrays{};
  Comparison comparison{}; ///< with the truth; empty without one, and for the truth itself
};

/// Compares, probes and writes the solutions of a run. Only this holds both the truth and a network.
class SolutionSet
{
public:
  /// Throws InputError for a probe outside `mesh`, and for an exact solution that is not finite on it.
  SolutionSet(const RunPlan &plan, std::shared_ptr<const Mesh> mesh);

  /// All ranks call this together.
  const PublishedSolution &publish_solution(const Publication &publication, RunFiles &files);

  /// Throws std::out_of_range if none has this name.
  const PublishedSolution &get_solution(const std::string &name) const;

  std::shared_ptr<const Mesh> output_mesh; ///< the given one, after the user's adaptive refinements
  std::optional<PublishedSolution> truth;  ///< the exact solution if there is one, else the reference
  std::list<PublishedSolution> published;

private:
  void set_output_mesh(std::shared_ptr<const Mesh> mesh);
  void write_files(const PublishedSolution &entry, RunFiles &files) const;

  const RunPlan &plan;
  std::vector<Point> probe_points;
};

/// Appends each of `fields` under its name with `suffix`.
void append_fields(NamedFields &named, const NodalFields &fields, const std::string &suffix = "");
} // namespace dealpinn
