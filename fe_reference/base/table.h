#pragma once

#include "fe_reference/base/table_options.h"
#include "fe_reference/base/units.h"

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

namespace dealpinn
{
struct TableLayout;

/// How a Table reads its file.
struct TableOptions
{
  DecimalMark decimal_mark = DecimalMark::automatic;
  std::string decimal_mark_entry{}; ///< the entry that sets `decimal_mark`, for error messages; empty if there is none
  bool skips_text_rows = false;     ///< footers, totals and other tables; the caller must log them with a TableLog
  bool applies_unit_columns = true; ///< whether a column such as "unit" states the units of this table
};

/// A table as instruments and spreadsheets write it: see doc/measurements.md. The blocks of a file are joined by
/// column name, and each keeps its own units.
class Table
{
public:
  struct Row
  {
    std::size_t line;
    std::vector<std::string> cells; ///< one for each column
    std::size_t block = 0;
  };

  /// A column of a physical quantity.
  struct Column
  {
    std::size_t index;
    Measure measure;
    std::vector<Unit> units;   ///< one for each block
    std::string unit_spelling; ///< as in the file; empty if it states no unit
  };

  /// The name of a column for each alternative name.
  using Aliases = std::map<std::string, std::string>;

  /// Each line that names all `required` columns starts a block. "a|b" requires a or b. Throws InputError.
  Table(std::filesystem::path file,
        const std::vector<std::string> &required,
        const Aliases &aliases = {},
        TableOptions options = {});

  /// The canonical names of the columns, without their units.
  const std::vector<std::string> &columns() const;
  const std::vector<Row> &rows() const;
  const TableLayout &get_layout() const { return *layout; }
  const std::filesystem::path &get_file() const { return file; }

  /// As the file spells it.
  const std::string &get_heading(std::size_t column) const;

  /// As the file spells it. Empty if the column has none.
  std::string get_unit(std::size_t column) const;

  /// Whether the block of the row has this column.
  bool has_cell(const Row &row, std::size_t column) const;

  std::vector<std::size_t> find_columns(const std::string &name) const;

  /// Throws InputError if two columns have this name.
  std::optional<std::size_t> find_column(const std::string &name) const;

  /// `default_unit` applies to a column without one. Throws InputError for an unknown unit or conflicting ones.
  Column get_quantity(std::size_t column, Measure measure, const std::string &default_unit = "") const;
  std::optional<Column>
  find_quantity(const std::string &name, Measure measure, const std::string &default_unit = "") const;

  /// Nothing for an empty cell. Throws InputError for text that is not a finite number, or is an ambiguous one.
  std::optional<double> number(const Row &row, std::size_t column) const;
  double required_number(const Row &row, std::size_t column) const;

  /// Parses `text`, which is a cell or a part of one, in the file's unit. `measure` and `unit` are evidence of the
  /// decimal mark.
  double parse_cell(const std::string &text,
                    const Row &row,
                    std::size_t column,
                    std::optional<Measure> measure = std::nullopt,
                    const Unit &unit = {}) const;

  /// In SI units.
  double required_number(const Row &row, const Column &column) const;

  [[noreturn]] void fail(const Row &row, const std::string &cause) const;
  [[noreturn]] void fail_in_header(const std::string &cause) const;

private:
  std::filesystem::path file;
  TableOptions options;
  std::shared_ptr<const TableLayout> layout;
};
} // namespace dealpinn
