#pragma once

#include "fe_reference/geometry/geometry.h"
#include "fe_reference/problem/equation.h"
#include "plugin/parameters/type_store.h"

namespace dealpinn
{
/// An entry that a study varies.
struct Variation
{
  std::string path;
  std::vector<std::string> values;
  std::filesystem::path directory{}; ///< of the file that gave them
};

struct StudySettings
{
  std::vector<Variation> variations;
  std::vector<unsigned> seeds;

  bool is_enabled() const { return !variations.empty() || !seeds.empty(); }
};

/// The points at which each solution is written: a list, or a CSV file.
struct ProbeSettings
{
  std::vector<Point> points; ///< m
  std::filesystem::path file;

  bool is_enabled() const { return !points.empty() || !file.empty(); }
};

/// A validated parameter file.
struct RunPlan
{
  /// The options of one type, such as PinnSettings, to which a stage binds its entries. Copies of a plan share them.
  template <typename Options>
  Options &get_options()
  {
    return options.get_value<Options>();
  }

  template <typename Options>
  const Options &get_options() const
  {
    return options.get_value<Options>();
  }

  /// The parameter files and the data files.
  std::vector<std::filesystem::path> list_input_files() const;

  std::vector<std::string> steps{"reference", "sensors", "pinn"}; ///< the entry Steps
  std::vector<std::string> stages; ///< those and the implied stages, in the order of execution
  unsigned seed = 1;
  double checkpoint_interval = 20; ///< s
  bool resumes = false;            ///< from a checkpoint, if there is one
  bool is_quiet = false;           ///< the log goes only to its file
  std::shared_ptr<const Geometry> geometry;
  std::shared_ptr<Equation> equation;
  std::shared_ptr<const Problem> problem;
  std::map<Field, Quantity> exact_solution; ///< all fields or none
  ProbeSettings probes;
  StudySettings study;
  TypeStore options;

  Input input;
  std::vector<std::filesystem::path> data_files; ///< that the entries name
  std::vector<std::string> input_log;            ///< how the tables that the entries name were read
  std::string as_text;                           ///< every value or, of a study, those that are set
  std::string problem_text;                      ///< those that the mesh and the reference depend on
};

/// Validates all that can be validated without a mesh. Throws InputError.
RunPlan read_run_plan(const Input &given);

/// The same for a parameter file, and then `changes` as "Section/Entry=value".
RunPlan read_run_plan(const std::filesystem::path &file, const std::vector<std::string> &changes);

/// Every entry with its default and its meaning, as a parameter file or as Markdown.
std::string describe_parameters(bool as_markdown);
} // namespace dealpinn
