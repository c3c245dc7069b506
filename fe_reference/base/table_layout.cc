#include "fe_reference/base/table_layout.h"

#include "fe_reference/base/containers.h"
#include "fe_reference/base/errors.h"
#include "fe_reference/base/table_cells.h"
#include "fe_reference/base/table_rows.h"
#include "fe_reference/base/table_units.h"
#include "fe_reference/base/text.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dealpinn
{
namespace
{
constexpr std::uintmax_t max_table_bytes = 256U << 20U;
constexpr std::size_t max_header_line = 10000;
constexpr std::size_t max_column_count = 10000;
constexpr std::size_t max_cell_count = 100000000; // after short rows are padded
constexpr std::size_t max_label_lines = 20;       // between a header and its first row

using Cells = std::vector<std::string>;

bool is_blank(const std::string &line)
{
  return line.find_first_not_of(" \t,;\"") == std::string::npos || boost::starts_with(line, "```");
}

/// A quick test that excludes most rows of numbers.
bool may_be_header(const std::string &line)
{
  const auto letter_count = std::count_if(line.begin(), line.end(), [](const unsigned char c) { return c >= 'A'; });
  return 2 * std::count(line.begin(), line.end(), '.') < letter_count + 2 &&
         line.find_first_not_of("0123456789+-.,;:/eE \t\"") != std::string::npos;
}

class LayoutReader
{
public:
  LayoutReader(const std::filesystem::path &file_,
               const std::vector<std::string> &required_,
               const Table::Aliases &aliases,
               const TableOptions &options_)
      : file(file_), required(required_), parser(required, aliases), options(options_),
        lines(read_lines(file, max_table_bytes))
  {
    join_quoted_lines(lines);
  }

  TableLayout read_layout()
  {
    std::size_t start = 0;
    while (std::optional<Header> found = find_header(start))
    {
      header = std::move(*found);
      start = read_block(start);
    }
    if (layout.blocks.empty())
      throw_missing_header();
    for (; start < lines.size(); ++start)
      skip_line(start, "outside the table");
    if (layout.rows.size() * layout.names.size() > max_cell_count)
      fail(0, fmt::format("the table has {} rows and {} columns, but the limit is {} cells.", layout.rows.size(),
                          layout.names.size(), max_cell_count));
    for (Table::Row &row : layout.rows)
      row.cells.resize(layout.names.size());
    return std::move(layout);
  }

private:
  [[noreturn]] void fail(const std::size_t line_index, const std::string &cause) const
  {
    throw_line_error(file, line_index + 1, cause);
  }

  [[noreturn]] void throw_missing_header() const
  {
    if (closest_header && closest_header->missing_names.empty())
      fail(closest_header->line_index, "there are no rows of numbers below the header.");
    if (closest_header)
      fail(closest_header->line_index,
           fmt::format("the header lacks the column {}.", fmt::join(closest_header->missing_names, ", ")));
    Cells names;
    for (const std::string &alternatives : required)
      names.push_back(alternatives.substr(0, alternatives.find('|')));
    fail(0, fmt::format("no line names the columns {}. The file needs a header with these names, separated by "
                        "commas, semicolons, tabs or blanks.",
                        fmt::join(names, ", ")));
  }

  void skip_line(const std::size_t index, const std::string &reason)
  {
    if (!is_blank(lines[index]))
      layout.skipped_lines[reason].push_back(index + 1);
  }

  /// The readings of a line as a header that names all required columns.
  std::vector<Header> parse_headers(const std::size_t index)
  {
    std::vector<Header> complete;
    if (!may_be_header(lines[index]))
      return complete;
    for (Header &candidate : parser.parse_line(lines[index], index))
    {
      const auto get_rank = [](const Header &h)
      { return std::pair(h.missing_names.size(), -static_cast<std::ptrdiff_t>(h.headings.size())); };
      if (!candidate.required_columns.empty() && (!closest_header || get_rank(candidate) < get_rank(*closest_header)))
        closest_header = candidate;
      if (candidate.missing_names.empty())
        complete.push_back(std::move(candidate));
    }
    return complete;
  }

  /// The best of the candidates that have their first row in this line. A title can name the columns too.
  std::optional<Header> choose_header(const std::vector<Header> &candidates, const std::size_t index) const
  {
    std::optional<Header> best;
    std::tuple<bool, bool, bool, std::size_t, std::size_t> best_rank;
    for (const Header &candidate : candidates)
    {
      const SplitLine row = split_row(lines[index], candidate);
      const std::size_t count = candidate.headings.size();
      const std::tuple rank(row.cells.size() <= count && row.full_count >= count, !candidate.is_comment,
                            candidate.separator != ' ', candidate.line_index, count);
      if (!is_comment_row(index, candidate) && has_required_value(row.cells, candidate) &&
          !is_label_row(row.cells, candidate) && (!best || rank > best_rank))
      {
        best = candidate;
        best_rank = rank;
      }
    }
    return best;
  }

  std::optional<Header> find_header(const std::size_t start)
  {
    const bool is_first = layout.blocks.empty();
    std::vector<Header> candidates;
    for (std::size_t index = start; index < (is_first ? std::min(lines.size(), max_header_line) : lines.size());
         ++index)
    {
      if (std::optional<Header> best = choose_header(candidates, index))
        return best;
      for (Header &candidate : parse_headers(index))
        candidates.push_back(std::move(candidate));
      if (candidates.size() > max_label_lines)
        candidates.erase(candidates.begin(), candidates.end() - max_label_lines);
    }
    // The required columns may hold text.
    if (is_first && closest_header && closest_header->missing_names.empty())
      return closest_header;
    return std::nullopt;
  }

  /// "#1" in a column of names is not a comment.
  bool is_comment_row(const std::size_t index, const Header &own_header) const
  {
    if (!is_comment(lines[index]))
      return false;
    const Cells cells = split_row(lines[index], own_header).cells;
    return own_header.headings[0].name != "name" || cells[0].empty() || !parse_number(cells[0].substr(1));
  }

  /// Reads the lines from `start` to the end of the block of `header`, and returns the index of the next line.
  std::size_t read_block(const std::size_t start)
  {
    TableBlock block{header.line_index + 1};
    for (std::size_t index = start; index < header.line_index; ++index)
    {
      add_units_above(lines[index], header, block.default_units);
      skip_line(index, "outside the table");
    }
    std::size_t index = header.line_index + 1;
    for (; index < lines.size(); ++index)
    {
      if (!is_comment_row(index, header) && !is_label_row(split_row(lines[index], header).cells, header) &&
          !boost::istarts_with(lines[index], "ZONE "))
        break;
      if (!add_units_below(lines[index], parser, header))
        fail(index, fmt::format("this row of units does not have one cell for each of the {} columns. Put each unit "
                                "into its heading, as in 'x [mm]'.",
                                header.headings.size()));
      if (is_comment(lines[index]))
        add_prose_units(lines[index], block.default_units);
    }
    if (index == lines.size())
      fail(header.line_index, "there are no rows of numbers below the header.");
    rows.clear();
    index = read_rows(index);
    for (const std::size_t line : align_rows(rows, header, file))
      layout.short_lines.push_back(line);
    for (std::size_t above = start; above < header.line_index; ++above)
      add_channel_units(lines[above], header);
    if (options.applies_unit_columns)
      add_unit_columns(rows, header, block.default_units);
    append_block(std::move(block));
    return index;
  }

  /// Whether a line has the form of the block's first row.
  bool matches_first_row(const Cells &cells) const
  {
    const Cells &first = rows.front().split.cells;
    return has_required_value(cells, header) && !is_summary(cells) &&
           (!starts_with_text(cells) || (starts_with_text(first) && 2 * cells.size() > first.size()));
  }

  /// Whether a line is the header of a table without the required columns.
  bool starts_other_table(const std::size_t index, const Cells &cells) const
  {
    const bool may_be_corrupt_row = rows.back().line_index + 1 == index && cells.size() == header.headings.size();
    if (!options.skips_text_rows || cells.size() < 2 || !is_label_row(cells, header) || may_be_corrupt_row)
      return false;
    for (std::size_t next = index + 1; next < std::min(lines.size(), index + max_label_lines); ++next)
      if (const Cells row = split_row(lines[next], header).cells; count_numbers(row) > 1)
        return row.size() <= cells.size();
    return false;
  }

  /// Returns the index of the line after the last row.
  std::size_t read_rows(const std::size_t first)
  {
    rows.push_back({first, split_row(lines[first], header)});
    std::size_t end = first + 1;
    for (std::size_t index = end; index < lines.size(); ++index)
    {
      SplitLine split = split_row(lines[index], header);
      const bool is_data = !is_comment_row(index, header);
      if (is_data && matches_first_row(split.cells) && lines[index] != lines[header.line_index])
      {
        add_irregular_lines(end, index);
        rows.push_back({index, std::move(split)});
        end = index + 1;
      }
      else if (is_next_header(index))
        return end;
      else if (is_data && starts_other_table(index, split.cells))
      {
        require_no_units(index);
        return end;
      }
    }
    add_irregular_lines(end, lines.size());
    return lines.size();
  }

  bool is_next_header(const std::size_t index)
  {
    const std::vector<Header> candidates = parse_headers(index);
    return std::any_of(candidates.begin(), candidates.end(),
                       [&](const Header &candidate)
                       {
                         // A remark may name the columns in a sentence.
                         return candidate.is_comment ? header.is_comment && candidate.separator == header.separator
                                                     : candidate.separator != ' ' || header.separator == ' ';
                       });
  }

  /// Lines within or below a block that are unlike its first row. Those that may be data become rows, so that a
  /// corrupt cell is an error.
  void add_irregular_lines(const std::size_t begin, const std::size_t end)
  {
    for (std::size_t index = begin; index < end; ++index)
    {
      if (is_blank(lines[index]))
        continue;
      SplitLine split = split_row(lines[index], header);
      const bool is_text = starts_with_text(split.cells) && split.cells.size() != header.headings.size() &&
                           2 * count_numbers(split.cells) < count_numbers(rows.front().split.cells);
      if (is_comment_row(index, header))
      {
        require_no_units(index);
        skip_line(index, "comments");
      }
      else if (options.skips_text_rows && is_summary(split.cells))
        skip_line(index, "totals or statistics");
      else if (options.skips_text_rows && is_text)
      {
        require_no_units(index);
        skip_line(index, "text");
      }
      else
        rows.push_back({index, std::move(split)});
    }
  }

  /// A line that is skipped must not change a unit.
  void require_no_units(const std::size_t index) const
  {
    if (const std::optional<std::string> unit = find_new_unit(lines[index], parser, header))
      fail(index, fmt::format("this line states the unit '{}' amid the rows or below them. State it in a header above "
                              "the rows that it applies to.",
                              *unit));
  }

  /// Joins the columns of the block to those of earlier ones that have the same name.
  void append_block(TableBlock block)
  {
    std::vector<std::size_t> columns;
    std::map<std::string, std::size_t> occurrences;
    for (const Heading &heading : header.headings)
    {
      const auto [entry, is_new] =
          column_indices.emplace(std::pair(heading.name, occurrences[heading.name]++), layout.names.size());
      if (is_new)
      {
        layout.names.push_back(heading.name);
        layout.headings.push_back(heading.text);
      }
      block.units[columns.emplace_back(entry->second)] = heading.units;
    }
    if (layout.names.size() > max_column_count)
      fail(header.line_index, fmt::format("the table has over {} columns, which is the limit.", max_column_count));
    for (BlockRow &row : rows)
    {
      Cells cells = std::move(row.split.cells);
      Table::Row &joined = layout.rows.emplace_back(Table::Row{row.line_index + 1, {}, layout.blocks.size()});
      joined.cells.reserve(cells.size());
      for (std::size_t i = 0; i < cells.size(); ++i)
      {
        layout.decimal_marks.add_cell(cells[i], header.separator);
        joined.cells.resize(std::max(joined.cells.size(), columns[i] + 1));
        joined.cells[columns[i]] = std::move(cells[i]);
      }
    }
    // Only the first block has the file's preamble.
    if (block.default_units.empty() && !layout.blocks.empty())
      block.default_units = layout.blocks.back().default_units;
    layout.blocks.push_back(std::move(block));
    layout.separator = header.separator;
    layout.is_from_davis |= is_davis_header(lines[header.line_index]);
  }

  const std::filesystem::path &file;
  const std::vector<std::string> &required;
  HeaderParser parser;
  const TableOptions &options;
  std::vector<std::string> lines;
  std::optional<Header> closest_header; ///< the one that lacks the fewest required columns
  Header header;                        ///< of the current block
  std::vector<BlockRow> rows;           ///< of the current block
  std::map<std::pair<std::string, std::size_t>, std::size_t> column_indices; ///< by name and occurrence in a header
  TableLayout layout;
};
} // namespace

TableLayout read_table_layout(const std::filesystem::path &file,
                              const std::vector<std::string> &required,
                              const Table::Aliases &aliases,
                              const TableOptions &options)
{
  return LayoutReader(file, required, aliases, options).read_layout();
}

void throw_line_error(const std::filesystem::path &file, const std::size_t line, const std::string &cause)
{
  throw InputError(fmt::format("{}:{}: {}", file.string(), line, cause));
}
} // namespace dealpinn
