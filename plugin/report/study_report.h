#pragma once

#include "plugin/output/study_table.h"

namespace dealpinn
{
/// The table of a study, and the training curves of each case's best run over each other.
void write_study_report(std::ostream &out, const RunPlan &plan, const StudyResults &study);
} // namespace dealpinn
