#pragma once

#include <filesystem>
#include <optional>

namespace dealpinn
{
/// Evaluates a saved model at the points of a CSV file, and writes them with the fields to `output` or else to the
/// standard output. A point outside the domain, but within its bounding box, gets empty cells. Throws InputError,
/// also for a model that its verdict refuses, unless `allows_refused`.
void predict_file(const std::filesystem::path &model_file,
                  const std::filesystem::path &input,
                  const std::optional<std::filesystem::path> &output,
                  bool allows_refused = false);
} // namespace dealpinn
