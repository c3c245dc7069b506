#include "fe_reference/base/text.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/unicode.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <fstream>

namespace dealpinn
{
std::vector<std::string> read_lines(const std::filesystem::path &file, const std::uintmax_t max_bytes)
{
  if (!std::filesystem::is_regular_file(file))
    throw InputError(fmt::format("{}: there is no such file.", file.string()));
  const std::uintmax_t n_bytes = std::filesystem::file_size(file);
  if (n_bytes > max_bytes)
    throw InputError(fmt::format("{}: the file has {} bytes, but the limit is {}.", file.string(), n_bytes, max_bytes));
  std::string text(n_bytes, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(n_bytes)))
    throw InputError(fmt::format("{}: the file can't be read.", file.string()));
  text = decode_text(std::move(text));

  std::vector<std::string> lines;
  for (std::size_t begin = 0; begin < text.size();)
  {
    const std::size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    lines.push_back(text.substr(begin, end - begin));
    if (lines.back().find('\0') != std::string::npos)
      throw InputError(fmt::format("{}:{}: the line holds a NUL byte, so this is not UTF-8 text. Save the file as "
                                   "UTF-8 text, and a workbook as CSV.",
                                   file.string(), lines.size()));
    begin = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return lines;
}

std::optional<double> parse_number(std::string_view text)
{
  if (text.size() > 1 && text[0] == '+' && text[1] != '-')
    text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::vector<std::string> split_list(const std::string &text, const char separator)
{
  std::vector<std::string> pieces;
  if (boost::trim_copy(text).empty())
    return pieces;
  boost::split(pieces, text, [separator](const char c) { return c == separator; });
  for (std::string &piece : pieces)
    boost::trim(piece);
  return pieces;
}

std::string canonical(const std::string &name)
{
  // Each lookup of an entry calls this, and Boost's versions would copy the locale for each character.
  std::string result;
  bool follows_blank = false;
  for (const char character : name)
  {
    const bool is_blank = std::isspace(static_cast<unsigned char>(character)) != 0;
    if (follows_blank && !is_blank && !result.empty())
      result += ' ';
    if (!is_blank)
      result += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
    follows_blank = is_blank;
  }
  return result;
}
} // namespace dealpinn
