#pragma once

#include "fe_reference/solvers/checked_reference.h"
#include "plugin/output/text_table.h"

namespace dealpinn
{
/// The key `reference` of results.json, without the comparisons.
Json describe_reference(const CheckedReference &checked);

/// The tables for that key.
std::vector<TextTable> summarise_reference(const Json &reference, unsigned dim);
} // namespace dealpinn
