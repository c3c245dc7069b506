#pragma once

#include "fe_reference/base/table_options.h"
#include "fe_reference/fitting/flow_curve.h"

namespace dealpinn
{
struct FlowCurveSource
{
  std::filesystem::path file;
  RenamedColumns renamed_columns{};
  DecimalMark decimal_mark = DecimalMark::automatic;
};

/// Reads a table with the columns shear rate, viscosity (or shear stress) and, optionally, temperature. Appends to
/// `input_log` how each column was read. Throws InputError.
FlowCurve read_flow_curve(const FlowCurveSource &source, std::vector<std::string> *input_log = nullptr);
} // namespace dealpinn
