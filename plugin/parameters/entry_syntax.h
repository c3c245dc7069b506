#pragma once

#include "fe_reference/base/entries.h"
#include "fe_reference/base/point.h"
#include "fe_reference/base/table_options.h"
#include "pinn/training/optimiser.h"

// Entries and syntaxes that several sections use.
namespace dealpinn
{
inline constexpr unsigned max_step_count = 100000000;
inline constexpr unsigned max_count = 1000000;

/// Points with `dim` coordinates, separated by semicolons. In 2D a point may also have its z.
Syntax<std::vector<Point>> make_point_list_syntax(unsigned dim);

/// The two sides of "left = right". Throws BadValue, which names `form`.
std::pair<std::string, std::string> split_assignment(const std::string &given, const std::string &form);

/// The entries Renamed columns and Decimal mark, for the table that `section` names.
void declare_table_options(const Section &section, RenamedColumns &renamed_columns, DecimalMark &decimal_mark);

/// A schedule of learning rates, as the two lists of the parameter file.
class ScheduleEntries
{
public:
  /// The entries `length_entry` and Learning rates, with the values of `defaults`.
  void
  declare_entries(const Section &section, const std::string &length_entry, const std::vector<RatePeriod> &defaults);

  /// Throws InputError if the lists differ in length.
  std::vector<RatePeriod> make_schedule(const Input &input) const;

private:
  std::string lengths_path;
  std::string rates_path;
  std::vector<unsigned> lengths;
  std::vector<double> rates;
};
} // namespace dealpinn
