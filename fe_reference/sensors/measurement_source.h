#pragma once

#include "fe_reference/base/table_options.h"
#include "fe_reference/problem/problem.h"
#include "fe_reference/sensors/measurements.h"

namespace dealpinn
{
/// Where measurements come from: a table with a row for each point, or a logger's table with a column for each sensor.
struct MeasurementSource
{
  std::filesystem::path file;
  std::filesystem::path positions{}; ///< of a logger's sensors; else empty
  std::vector<std::string> window{}; ///< the first and the last time to average over; none for all
  RenamedColumns renamed_columns{};
  DecimalMark decimal_mark = DecimalMark::automatic; ///< of `file`
  DateOrder date_order = DateOrder::automatic;       ///< of `file` and `window`
};

/// With a mesh, each point must lie on it. Appends to `input_log` how each column was read. Throws InputError.
Measurements read_measurements(const MeasurementSource &source,
                               const Problem &problem,
                               unsigned dim,
                               const Mesh *mesh,
                               std::vector<std::string> *input_log = nullptr);
} // namespace dealpinn
