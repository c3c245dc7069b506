#pragma once

#include "pinn/settings.h"
#include "plugin/parameters/entry_syntax.h"

namespace dealpinn
{
/// The entries of the section PINN that are no member of PinnSettings.
struct PinnEntries
{
  bool uses_paper_method = false;
  std::vector<std::string> paper_settings;
  ScheduleEntries adam_schedule;
};

void declare_pinn(const Section &section, PinnSettings &pinn, PinnEntries &entries);

/// What `Method = paper` sets within PINN, before the user's entries.
std::vector<std::string> list_paper_defaults(Task task);
} // namespace dealpinn
