#pragma once

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <string>

namespace dealpinn
{
inline std::string encode_base64(const std::string_view bytes)
{
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char *, 6, 8>>;
  return std::string(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}
} // namespace dealpinn
