#pragma once

#include "pinn/pinn.h"

namespace dealpinn
{
/// The history of a training as CSV: the step, the time, the loss, its parts, and the unknown parameters.
void write_history(std::ostream &out, const Pinn &pinn, const std::vector<UnknownParameter> &unknowns);

/// A text as one cell of a CSV file, such that a spreadsheet does not take it for a formula.
std::string csv_cell(const std::string &text);
} // namespace dealpinn
