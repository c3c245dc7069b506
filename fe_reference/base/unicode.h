#pragma once

#include <string>

namespace dealpinn
{
/// UTF-8 for the bytes of a text file: UTF-16 or UTF-32 with a byte-order mark, UTF-8, or else Windows-1252.
std::string decode_text(std::string bytes);

/// Normalisation form NFKC, in which ℃ is °C, ¹ is 1 and a no-break space is a blank.
std::string normalise_unicode(const std::string &text);

/// The form in which column names are compared: NFKC, case-folded, trimmed, single blanks.
std::string fold_name(const std::string &name);
} // namespace dealpinn
