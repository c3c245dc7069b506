#pragma once

#include "fe_reference/base/table.h"
#include "fe_reference/base/table_cells.h"

namespace dealpinn
{
/// A header and the rows below it.
struct TableBlock
{
  std::size_t header_line;
  std::map<std::size_t, std::vector<std::string>> units{}; ///< for each of its columns, all text that may be the unit
  std::vector<std::string> default_units{};                ///< from lines such as "Length unit: mm"
};

/// What a file holds, before any cell is converted.
struct TableLayout
{
  std::vector<std::string> names;
  std::vector<std::string> headings;
  std::vector<TableBlock> blocks;
  std::vector<Table::Row> rows;
  std::map<std::string, std::vector<std::size_t>> skipped_lines; ///< by the reason
  std::vector<std::size_t> short_lines;                          ///< of rows with fewer cells than their header
  char separator = ',';
  bool is_from_davis = false;
  DecimalMarkEvidence decimal_marks;
};

/// Finds the blocks of a file, with their units and rows. Throws InputError.
TableLayout read_table_layout(const std::filesystem::path &file,
                              const std::vector<std::string> &required,
                              const Table::Aliases &aliases,
                              const TableOptions &options);

[[noreturn]] void throw_line_error(const std::filesystem::path &file, std::size_t line, const std::string &cause);
} // namespace dealpinn
