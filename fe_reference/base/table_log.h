#pragma once

#include "fe_reference/base/table.h"

namespace dealpinn
{
using RowSelection = std::vector<const Table::Row *>;

RowSelection select_all_rows(const Table &table);

/// Whether a number is a code for a missing value in any column, as -9999 and 9.9e37 are.
bool is_missing_value_code(double value);

/// Reads the values of a table, and records how each column was read and what was not used.
class TableLog
{
public:
  explicit TableLog(const Table &table_) : table(table_) {}

  /// The values of a column in SI units, with nothing for a gap: an empty cell, a word such as NaN, or a logger's code
  /// such as -9999. `role` names the quantity in the log. Throws InputError for any other text.
  std::vector<std::optional<double>>
  read_values(const Table::Column &column, const std::string &role, const RowSelection &rows);

  /// The same for a column in which a gap is an error.
  std::vector<double>
  read_required_values(const Table::Column &column, const std::string &role, const RowSelection &rows);

  /// Records a column that the caller reads itself.
  void add_column(std::size_t column, const std::string &description);
  bool has_column(const std::size_t column) const { return column_descriptions.count(column) != 0; }

  void skip_row(const Table::Row &row, const std::string &reason) { skipped_lines[reason].push_back(row.line); }
  void add_note(const std::string &note) { notes.push_back(note); }

  /// Does nothing if `input_log` is null.
  void append_to(std::vector<std::string> *input_log) const;

  const Table &table;

private:
  std::map<std::size_t, std::vector<std::string>> column_descriptions;
  std::map<std::string, std::vector<std::size_t>> skipped_lines; ///< by the reason
  std::vector<std::string> notes;
};
} // namespace dealpinn
