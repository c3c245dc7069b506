#pragma once

#include "plugin/output/results.h"

namespace dealpinn
{
/// A table for people. The log and the report show the same ones.
struct TextTable
{
  std::string title;
  std::vector<std::vector<std::string>> rows; ///< the first is the header
  std::string note{};

  /// With aligned columns.
  std::string as_text() const;
};

/// Both are a dash for what is not a number.
std::string figure(const Json &value, int n_digits = 6);
std::string percent(const Json &fraction);

TextTable summarise_errors(const std::string &title, const std::map<Field, FieldError> &errors);
} // namespace dealpinn
