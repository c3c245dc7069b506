#include "fe_reference/base/table_flags.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/unicode.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace dealpinn
{
namespace
{
/// What the numbers in a column of flags mean.
enum class FlagKind
{
  valid,       ///< a positive value marks a valid row
  invalid,     ///< any value but 0 marks an invalid row
  mask,        ///< the same by convention, but some programs mean the opposite
  vector_type, ///< PIVlab: 0 is masked, 1 measured, and 2 interpolated
  status       ///< unknown
};

std::string remove_punctuation(std::string name)
{
  name.erase(std::remove_if(name.begin(), name.end(), boost::is_any_of(" _-.:")), name.end());
  return name;
}

std::optional<FlagKind> find_flag_kind(const std::string &column_name, const std::string &prefix)
{
  static const std::map<FlagKind, std::vector<std::string>> names{
      {FlagKind::valid, {"valid", "isvalid", "validity", "ok", "good", "vtkvalidpointmask", "chc", "gültig"}},
      {FlagKind::invalid, {"invalid", "isinvalid", "masked", "outlier", "bad", "rejected", "exclude", "excluded"}},
      {FlagKind::mask, {"flag", "flags", "mask", "errorflag"}},
      {FlagKind::vector_type, {"vectortype", "typevector"}},
      {FlagKind::status, {"status", "quality", "qualityflag", "qc", "qcflag"}}};
  const std::string name = remove_punctuation(column_name);
  for (const auto &[kind, suffixes] : names)
    if (boost::starts_with(name, prefix) && contains(suffixes, name.substr(prefix.size())))
      return kind;
  return std::nullopt;
}

/// Nothing for a cell whose meaning is unknown.
std::optional<bool> interpret_flag(const std::string &cell, const FlagKind kind)
{
  static const std::vector<std::string> valid_words{"ok", "good", "valid", "pass", "passed", "normal"};
  static const std::vector<std::string> invalid_words{"bad",    "invalid",  "error",   "err",    "fail",    "failed",
                                                      "fault",  "rejected", "outlier", "masked", "open",    "overrange",
                                                      "not ok", "nok",      "suspect", "broken", "overload"};
  const std::string word = fold_name(cell);
  if (word.empty() || contains(valid_words, word))
    return true;
  if (contains(invalid_words, word))
    return false;
  const NumberReadings readings = interpret_number(cell);
  std::optional<double> value = readings.with_point ? readings.with_point : readings.with_comma;
  if (contains<std::string>({"true", "yes", "y", "wahr", "ja"}, word))
    value = 1;
  if (contains<std::string>({"false", "no", "n", "falsch", "nein"}, word))
    value = 0;
  if (!value || kind == FlagKind::status)
    return std::nullopt;
  if (kind == FlagKind::valid)
    return *value > 0;
  return *value == (kind == FlagKind::vector_type ? 1 : 0);
}

class FlagColumn
{
public:
  FlagColumn(TableLog &log_, const std::size_t column_, const FlagKind kind_, std::string prefix_)
      : log(log_), column(column_), kind(kind_), prefix(std::move(prefix_)), heading(log.table.get_heading(column))
  {
  }

  RowSelection select_rows(const RowSelection &rows, const bool has_known_convention) const
  {
    RowSelection valid_rows;
    std::set<std::string> unknown_flags;
    for (const Table::Row *row : rows)
    {
      const std::string &cell = row->cells[column];
      const std::optional<bool> is_valid = interpret_flag(cell, kind);
      if (!is_valid && kind != FlagKind::status)
        throw_ambiguous(*row, fmt::format("it holds '{}'", cell));
      if (!is_valid && unknown_flags.insert(cell).second && unknown_flags.size() > 1 &&
          interpret_flag(cell, FlagKind::valid) && interpret_flag(*unknown_flags.begin(), FlagKind::valid))
        throw_ambiguous(*row, fmt::format("it holds the codes {}", fmt::join(unknown_flags, " and ")));
      if (is_valid.value_or(true))
        valid_rows.push_back(row);
      else
        log.skip_row(*row, fmt::format("flagged by '{}'", heading));
    }
    if (kind == FlagKind::mask && !has_known_convention && 2 * valid_rows.size() <= rows.size())
      throw_ambiguous(*rows.front(),
                      fmt::format("it is set in {} of {} rows", rows.size() - valid_rows.size(), rows.size()));
    if (valid_rows.empty())
      log.table.fail(*rows.front(), fmt::format("the column '{}' marks all rows as invalid.", heading));
    std::vector<std::string> examples(unknown_flags.begin(), unknown_flags.end());
    examples.resize(std::min<std::size_t>(examples.size(), 10));
    log.add_column(column, examples.empty() ? "validity flags"
                                            : fmt::format("validity flags, of which these exclude no row: {}",
                                                          fmt::join(examples, ", ")));
    return valid_rows;
  }

private:
  [[noreturn]] void throw_ambiguous(const Table::Row &row, const std::string &cause) const
  {
    log.table.fail(row, fmt::format("the meaning of the column '{0}' is ambiguous: {1}. In Renamed columns, set "
                                    "'{0} = {2}valid' if 1 marks a valid row, '{0} = {2}invalid' if 0 does, or "
                                    "'{0} = ignore'.",
                                    heading, cause, prefix.empty() ? "" : prefix + " "));
  }

  TableLog &log;
  std::size_t column;
  FlagKind kind;
  std::string prefix;
  std::string heading;
};
} // namespace

RowSelection select_valid_rows(TableLog &log, RowSelection rows, const std::string &prefix)
{
  const std::vector<std::string> &names = log.table.columns();
  const bool is_from_openpiv = contains<std::string>(names, "flags") && contains<std::string>(names, "mask");
  const std::string plain_prefix = remove_punctuation(fold_name(prefix));
  for (std::size_t column = 0; column < names.size() && !rows.empty(); ++column)
    if (const std::optional<FlagKind> kind = find_flag_kind(names[column], plain_prefix))
      rows = FlagColumn(log, column, *kind, prefix).select_rows(rows, is_from_openpiv);
  return rows;
}

Table::Aliases get_renaming_aliases(const RenamedColumns &renamed_columns)
{
  Table::Aliases aliases;
  for (const auto &[name, new_name] : renamed_columns)
    aliases[fold_name(name)] = fold_name(new_name) == "ignore" ? fmt::format("ignored {}", aliases.size()) : new_name;
  return aliases;
}
} // namespace dealpinn
