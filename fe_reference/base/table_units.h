#pragma once

#include "fe_reference/base/table_rows.h"

// The units that a table states outside its headings.
namespace dealpinn
{
/// The text of a cell without enclosing brackets.
std::string strip_brackets(const std::string &cell);

/// Whether a row holds units or other labels, and no data.
bool is_label_row(const std::vector<std::string> &cells, const Header &header);

/// Adds a line below the header to the units of its headings. Returns false for units that do not match the columns.
bool add_units_below(const std::string &line, const HeaderParser &parser, Header &header);

/// Adds a line above the header to the units of its headings or, if it states one unit for all, to `default_units`.
void add_units_above(const std::string &line, Header &header, std::vector<std::string> &default_units);

/// Adds the units in a title or a comment such as "Positions in mm" or "Temperatures [°C]" to `default_units`.
void add_prose_units(const std::string &line, std::vector<std::string> &default_units);

/// A line above the header that describes a channel, as "1,TC1,°C" does, gives its unit to a heading without one.
void add_channel_units(const std::string &line, Header &header);

/// Adds the cells of columns such as "Unit" to `default_units`. Other text there may be the previous column's unit.
void add_unit_columns(const std::vector<BlockRow> &rows, Header &header, std::vector<std::string> &default_units);

/// A unit that a line states for a required column, or in prose, and that `header` does not have.
std::optional<std::string> find_new_unit(const std::string &line, const HeaderParser &parser, const Header &header);
} // namespace dealpinn
