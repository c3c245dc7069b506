#pragma once

#include "plugin/comparison.h"

#include <nlohmann/json.hpp>

namespace dealpinn
{
using Json = nlohmann::ordered_json;

/// What every results.json starts with. `failure` is empty after a success.
Json describe_status(const std::string &failure);

/// The key `errors` or `misfit` of a stage.
Json describe_errors(const std::map<Field, FieldError> &errors);
} // namespace dealpinn
