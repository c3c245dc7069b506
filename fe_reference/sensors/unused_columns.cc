#include "fe_reference/sensors/unused_columns.h"

#include "fe_reference/base/table_cells.h"
#include "fe_reference/sensors/measurement_columns.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
using Words = std::vector<std::string>;

Words split_words(const std::string &name)
{
  Words words;
  boost::split(words, name, boost::is_any_of(" _-.:/0123456789"));
  return words;
}

bool has_word(const std::string &name, const Words &candidates)
{
  const Words words = split_words(name);
  return std::find_first_of(words.begin(), words.end(), candidates.begin(), candidates.end()) != words.end();
}

bool has_part(const std::string &name, const Words &parts)
{
  return std::any_of(parts.begin(), parts.end(), [&](const std::string &part) { return boost::contains(name, part); });
}

/// A magnitude, such as COMSOL's spf.U, is no component, and a derivative is no field.
bool is_derived_quantity(const std::string &name)
{
  return name == "spf.u" || name == "|u|" || name == "|v|" || has_word(name, {"mag", "speed", "length"}) ||
         has_part(name, {"magnitude", "grad"});
}

bool resembles_field(const std::string &name, const std::string &unit, const Field &field)
{
  if (is_derived_quantity(name) || !field.is_built_in())
    return false;
  if (const std::optional<Measure> measure = find_measure(unit))
    return measure == get_measure(field) && !has_part(name, {"stress", "shear"});
  if (field == Field::T)
    return has_word(name, {"t", "tc", "tk", "tm", "theta"}) || has_part(name, {"temp", "tmp", "tmelt"});
  if (field == Field::p)
    return has_word(name, {"p", "dp", "pabs", "prgh"}) || has_part(name, {"pres", "druck"});
  const std::string axis(axis_names.at(field.index));
  return has_word(name, {"u" + axis, "v" + axis, std::string(1, "uvw"[field.index])}) || has_part(name, {"vel"});
}

/// What an unused column may be. Empty if it is nothing that matters.
std::string guess_meaning(const Table &table, const std::size_t column, const std::vector<Field> &absent_fields)
{
  const std::string &name = table.columns()[column];
  if (boost::starts_with(name, "ignored ") || boost::starts_with(name, "vtk") || name == "uz" || name == "sig2noise")
    return "";
  if (has_word(name, {"sd", "std", "sig", "err", "error", "dev", "unc", "dt", "noise"}) ||
      has_part(name, {"sigma", "simga", "stdev", "stddev", "deviation", "uncert", "accuracy", "tolerance", "±", "σ"}))
    return "a standard deviation ('sigma' with one field, else such as 'T_sigma')";
  if (has_part(name, {"valid", "flag", "mask", "outlier"}))
    return "a validity flag ('valid' or 'invalid')";
  for (const Field &field : absent_fields)
    if (resembles_field(name, table.get_unit(column), field))
      return fmt::format("the field '{}'", field.name);
  return "";
}
} // namespace

void check_unused_columns(const TableLog &log, const std::vector<Field> &absent_fields)
{
  const Table &table = log.table;
  for (std::size_t column = 0; column < table.columns().size(); ++column)
  {
    const auto has_number = [&](const Table::Row &row) { return starts_with_number(row.cells[column]); };
    const std::string meaning = log.has_column(column) ? "" : guess_meaning(table, column, absent_fields);
    if (!meaning.empty() && std::any_of(table.rows().begin(), table.rows().end(), has_number))
      table.fail_in_header(fmt::format("column {}, '{}', has an unknown name, but may be {}. Sensors/Renamed columns "
                                       "can rename it, or skip it with '{} = ignore'.",
                                       column + 1, table.get_heading(column), meaning, table.get_heading(column)));
  }
}
} // namespace dealpinn
