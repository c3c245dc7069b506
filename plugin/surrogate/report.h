#pragma once

#include "plugin/report/page.h"
#include "plugin/surrogate/outcome.h"

namespace dealpinn
{
/// The figures of a complete run.
void plot_surrogate(Page &page, const SurrogateOutcome &outcome, const PlateFamily &family);
} // namespace dealpinn
