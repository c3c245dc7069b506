#pragma once

#include "fe_reference/base/table.h"

namespace dealpinn
{
/// One cell of a header.
struct Heading
{
  std::string text;
  std::string name;               ///< canonical, after the aliases
  std::vector<std::string> units; ///< all text that may be its unit
};

/// One way to read a line as the header of a table.
struct Header
{
  std::size_t line_index = 0;
  char separator = ',';
  bool is_comment = false;
  std::size_t full_count = 0; ///< of its cells, including the empty ones at the end
  std::vector<Heading> headings;
  std::vector<std::size_t> required_columns;
  std::vector<std::string> missing_names; ///< the required columns that it lacks
};

/// Reads lines as headers.
class HeaderParser
{
public:
  HeaderParser(std::vector<std::string> required, const Table::Aliases &aliases);

  /// One Header for each separator that the line may have.
  std::vector<Header> parse_line(const std::string &line, std::size_t line_index) const;

  /// Joins the words of a line without separators into its names or units.
  std::vector<std::string> join_words(const std::vector<std::string> &words) const;

private:
  std::optional<std::string> find_name(const std::string &text) const;
  Heading parse_heading(const std::string &text) const;
  void add_headings(Header &header, const std::vector<std::string> &cells) const;

  std::vector<std::string> required;
  std::map<std::string, std::string> names;       ///< by folded alias
  std::map<std::string, std::string> loose_names; ///< by folded alias without punctuation
};

/// Whether LaVision's DaVis wrote this line as the header of a vector field.
bool is_davis_header(const std::string &line);
} // namespace dealpinn
