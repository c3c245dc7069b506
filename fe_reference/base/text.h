#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dealpinn
{
/// The lines of a UTF-8 file, without their line ends or a byte-order mark. Throws InputError if the file is missing,
/// is not text or has more than `max_bytes`.
std::vector<std::string> read_lines(const std::filesystem::path &file, std::uintmax_t max_bytes);

/// The number that all of `text` spells, if it is finite.
std::optional<double> parse_number(std::string_view text);

/// The pieces between the separators, trimmed. Blank text has no pieces.
std::vector<std::string> split_list(const std::string &text, char separator);

/// The form in which names are compared: lower case, trimmed, single blanks.
std::string canonical(const std::string &name);
} // namespace dealpinn
