#pragma once

#include "pinn/network/model.h"

namespace dealpinn
{
/// The verdict on a training, as its model file stores it.
struct ModelVerdict
{
  std::string result; ///< as `pinn.verdict.result` in results.json
  std::string explanation;
  bool is_accepted = true;
};

struct StoredModel
{
  Model model;
  std::optional<ModelVerdict> verdict; ///< formats 1 to 3 have none

  bool is_refused() const { return verdict && !verdict->is_accepted; }

  /// A message that names `file`, the verdict and its explanation. The model must have a verdict.
  std::string describe_refusal(const std::filesystem::path &file) const;
};

void save_model(const StoredModel &stored, std::ostream &out);

/// Unlike `load_model`, this also opens a refused model. Throws InputError if the file is missing, damaged or of a
/// later format.
StoredModel load_stored_model(const std::filesystem::path &file);
} // namespace dealpinn
