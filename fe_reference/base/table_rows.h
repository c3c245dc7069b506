#pragma once

#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/table_header.h"

// The lines below the header of a table: which are rows, and how their cells align with the columns.
namespace dealpinn
{
struct BlockRow
{
  std::size_t line_index;
  SplitLine split;
};

SplitLine split_row(const std::string &line, const Header &header);

std::size_t count_numbers(const std::vector<std::string> &cells);

/// Whether a required column holds a number or a word for a gap.
bool has_required_value(const std::vector<std::string> &cells, const Header &header);

/// Whether the first cell is neither empty nor a number, a time or a gap.
bool starts_with_text(const std::vector<std::string> &cells);

/// Whether the first cell labels a total or a statistic.
bool is_summary(const std::vector<std::string> &cells);

/// Aligns the cells of `rows` with the columns of `header`. Returns the line numbers of the rows that lack their last
/// cells. Throws InputError for a row whose alignment is ambiguous.
std::vector<std::size_t>
align_rows(std::vector<BlockRow> &rows, const Header &header, const std::filesystem::path &file);
} // namespace dealpinn
