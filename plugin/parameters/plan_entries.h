#pragma once

#include "plugin/parameters/run_plan.h"

namespace dealpinn
{
/// The entries that decide which other entries exist.
struct ModelChoices
{
  /// The entries refer to this object.
  std::vector<Entry> declare_entries();

  std::vector<std::filesystem::path> libraries;
  std::string equation_name = "flow and heat";
  std::string constants_text;
  std::string geometry_name = "calender";
  std::map<std::string, std::shared_ptr<Geometry>> geometries;
};

/// The entries of a plan that has its geometry and its equation. They refer to the plan and to this object.
struct PlanEntries
{
  explicit PlanEntries(RunPlan &plan);
  PlanEntries(const PlanEntries &) = delete;
  PlanEntries &operator=(const PlanEntries &) = delete;

  ModelChoices choices;
  std::map<Field, std::string> exact_formulas;
  std::vector<Entry> problem_entries; ///< those that the mesh and the reference depend on
  std::vector<Entry> entries;         ///< all
};
} // namespace dealpinn
