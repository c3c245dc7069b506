#include "fe_reference/base/unicode.h"

#include "fe_reference/base/text.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <stdexcept>

namespace dealpinn
{
namespace
{
std::string normalise_with(const icu::Normalizer2 *(&get_normaliser)(UErrorCode &), const std::string &text)
{
  if (std::all_of(text.begin(), text.end(), [](const unsigned char byte) { return byte < 0x80; }))
    return text;
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2 *normaliser = get_normaliser(status);
  if (U_FAILURE(status))
    throw std::runtime_error(std::string("ICU can't load its normalisation data: ") + u_errorName(status));
  std::string result;
  return normaliser->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
}
} // namespace

std::string decode_text(std::string bytes)
{
  const auto byte_count = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark_length = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char *encoding = ucnv_detectUnicodeSignature(bytes.data(), byte_count, &mark_length, &status);
  if (encoding == nullptr)
  {
    u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), byte_count, &status);
    if (status != U_INVALID_CHAR_FOUND)
      return bytes;
    encoding = "windows-1252";
  }
  std::string text;
  icu::UnicodeString(bytes.data() + mark_length, byte_count - mark_length, encoding).toUTF8String(text);
  return text;
}

std::string normalise_unicode(const std::string &text)
{
  return normalise_with(icu::Normalizer2::getNFKCInstance, text);
}

std::string fold_name(const std::string &name)
{
  return canonical(normalise_with(icu::Normalizer2::getNFKCCasefoldInstance, name));
}
} // namespace dealpinn
