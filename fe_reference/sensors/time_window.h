#pragma once

#include "fe_reference/base/table_log.h"

namespace dealpinn
{
/// Whether `window` is a start and an end time, in one of the orders that `date_order` allows.
bool is_valid_window(const std::vector<std::string> &window, DateOrder date_order);

/// The rows of a logger's table whose time lies in `window`; all of them if it is empty. `channels` are the columns
/// that can't be the time. Throws InputError, also if the selection depends on the order of day and month.
RowSelection select_window_rows(TableLog &log,
                                const std::vector<std::string> &window,
                                DateOrder date_order,
                                const std::vector<std::size_t> &channels);
} // namespace dealpinn
