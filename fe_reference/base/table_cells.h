#pragma once

#include <optional>
#include <string>
#include <vector>

// The cells of a line of a table, and what a cell holds.
namespace dealpinn
{
struct SplitLine
{
  std::vector<std::string> cells; ///< trimmed, without the empty ones at the end
  std::size_t full_count = 0;     ///< including the empty ones at the end
};

/// The separator ' ' stands for any run of blanks and tabs.
SplitLine split_line(const std::string &line, char separator);

/// Appends the continuation lines of a quoted cell to its first line, and leaves them empty.
void join_quoted_lines(std::vector<std::string> &lines);

bool is_comment(const std::string &line);

/// Of a comment line.
std::string strip_comment_marker(const std::string &line);

/// The values of a cell under each decimal mark. The other mark, a blank or an apostrophe may group thousands.
struct NumberReadings
{
  std::optional<double> with_point;
  std::optional<double> with_comma;
};

NumberReadings interpret_number(const std::string &cell);

/// What the numbers of a file that have only one reading show about its decimal mark.
struct DecimalMarkEvidence
{
  void add_cell(const std::string &cell, char separator);

  /// Numbers in exponent notation count only if there are no others, since they may come from another program.
  bool shows_point() const { return has_point || (has_exponent_point && !has_comma); }

  bool has_point = false;
  bool has_exponent_point = false;
  bool has_comma = false;
  bool has_thousands_separator = false;
  bool has_plain_integer = false;
};

bool is_number(const std::string &cell);

/// Also true for "20 mm", "13:05" and "0 | 50".
bool starts_with_number(const std::string &cell);

/// Whether the cell is a word for a missing value, such as NaN, #N/A or OVER.
bool is_gap_marker(const std::string &cell);

/// The value of the last digit of a number, such as 0.01 for "25.00".
double compute_resolution(const std::string &cell, double value);
} // namespace dealpinn
