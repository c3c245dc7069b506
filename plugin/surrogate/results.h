#pragma once

#include "plugin/output/text_table.h"
#include "plugin/surrogate/outcome.h"

namespace dealpinn
{
std::string name_of(Supervision supervision);

/// The key `surrogate` of results.json.
Json describe_surrogate_results(const SurrogateOutcome &outcome);

TextTable summarise_kernel(const SurrogateOutcome &outcome);

/// The tables of a run that succeeded.
std::vector<TextTable> summarise_surrogates(const SurrogateOutcome &outcome);

/// As CSV: the loss and the errors of each model over its training.
void write_surrogate_history(std::ostream &out, const SurrogateOutcome &outcome);
} // namespace dealpinn
