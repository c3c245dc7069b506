#pragma once

#include "pinn/surrogate/surrogate.h"
#include "plugin/output/file_writing.h"

namespace dealpinn
{
/// Reads a CSV file of edges, and returns what writes their fields as CSV. Throws InputError.
Writer predict_plates(const Surrogate &surrogate, const std::filesystem::path &input);
} // namespace dealpinn
