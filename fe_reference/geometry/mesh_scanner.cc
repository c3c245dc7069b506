#include "fe_reference/geometry/mesh_scanner.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/text.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace dealpinn
{
namespace
{
constexpr std::string_view whitespace = " \t\r\n";
constexpr const char *truncation_message = "the file ends in the middle of a section, so it is truncated.";

MeshError make_token_error(const std::string_view token, const std::string_view expected)
{
  std::string printable(token.substr(0, 40));
  std::replace_if(
      printable.begin(), printable.end(), [](const unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return MeshError(fmt::format("expected {}, but found '{}'.", expected, printable));
}
} // namespace

std::string read_mesh_bytes(const std::filesystem::path &file, const std::uintmax_t max_bytes)
{
  std::string bytes(std::min(max_bytes, std::filesystem::file_size(file)), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
    throw MeshError("the file can't be read.");
  return bytes;
}

std::string read_mesh_text(const std::filesystem::path &file)
{
  std::string text;
  for (const std::string &line : read_lines(file, max_mesh_bytes))
    text.append(line).push_back('\n');
  return text;
}

std::int64_t parse_integer(const std::string_view token)
{
  const std::optional<double> value = parse_number(token);
  if (!value || *value != std::floor(*value) || std::abs(*value) > 1e15)
    throw make_token_error(token, "an integer");
  return static_cast<std::int64_t>(*value);
}

double parse_real(const std::string_view token)
{
  std::string text(token);
  if (const std::size_t exponent = text.find_first_of("Dd"); exponent != std::string::npos)
    text[exponent] = 'e';
  const std::optional<double> value = parse_number(text);
  if (!value)
    throw make_token_error(token, "a finite number with a decimal point");
  return *value;
}

std::string_view MeshScanner::peek_token() const
{
  const std::size_t begin = std::min(contents.find_first_not_of(whitespace, position), contents.size());
  return std::string_view(contents).substr(begin, contents.find_first_of(whitespace, begin) - begin);
}

std::string_view MeshScanner::read_token()
{
  const std::string_view token = peek_token();
  if (token.empty())
    throw MeshError(truncation_message);
  position = token.data() - contents.data() + token.size();
  return token;
}

Point MeshScanner::read_point()
{
  Point point{};
  for (double &coordinate : point)
    coordinate = parse_real(read_token());
  return point;
}

std::size_t MeshScanner::read_count()
{
  const std::int64_t count = read_integer();
  if (count < 0 || static_cast<std::size_t>(count) > contents.size())
    throw MeshError(
        fmt::format("the count {} is impossible in a file of {} bytes, so the file is corrupt or truncated.", count,
                    contents.size()));
  return count;
}

std::string MeshScanner::read_line()
{
  if (position == contents.size())
    throw MeshError(truncation_message);
  const std::size_t end = std::min(contents.find('\n', position), contents.size() - 1) + 1;
  return boost::trim_copy(std::string(read_bytes(end - position)));
}

std::string_view MeshScanner::read_bytes(const std::size_t byte_count)
{
  if (byte_count > contents.size() - position)
    throw MeshError(truncation_message);
  position += byte_count;
  return std::string_view(contents).substr(position - byte_count, byte_count);
}

void MeshScanner::run_parser(const std::filesystem::path &file, const std::function<void()> &parse) const
{
  try
  {
    parse();
  }
  catch (const MeshError &error)
  {
    const std::string_view parsed(contents.data(), std::max<std::size_t>(position, 1) - 1);
    throw InputError(
        fmt::format("{}:{}: {}", file.string(), 1 + std::count(parsed.begin(), parsed.end(), '\n'), error.what()));
  }
}
} // namespace dealpinn
