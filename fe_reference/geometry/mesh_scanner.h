#pragma once

#include "fe_reference/geometry/element_list.h"

#include <filesystem>
#include <string_view>

namespace dealpinn
{
/// The first `max_bytes` of a file, not decoded.
std::string read_mesh_bytes(const std::filesystem::path &file, std::uintmax_t max_bytes = max_mesh_bytes);

/// A text file as UTF-8, with a line feed after each line.
std::string read_mesh_text(const std::filesystem::path &file);

/// Both throw MeshError unless all of `token` is a number. A real number may have Fortran's exponent letter D.
std::int64_t parse_integer(std::string_view token);
double parse_real(std::string_view token);

/// A cursor in the contents of a mesh file. Reading past the end throws MeshError.
class MeshScanner
{
public:
  explicit MeshScanner(std::string contents_) : contents(std::move(contents_)) {}

  /// The next whitespace-separated token, which is empty at the end of the file.
  std::string_view peek_token() const;

  std::string_view read_token();
  std::int64_t read_integer() { return parse_integer(read_token()); }
  Point read_point();

  /// A number of items that follow, which therefore can't exceed the size of the file.
  std::size_t read_count();

  /// The rest of the current line, trimmed.
  std::string read_line();

  std::string_view read_bytes(std::size_t byte_count);

  /// Calls `parse`, and rethrows its MeshError as an InputError with the file name and the current line.
  void run_parser(const std::filesystem::path &file, const std::function<void()> &parse) const;

private:
  std::string contents;
  std::size_t position = 0;
};
} // namespace dealpinn
