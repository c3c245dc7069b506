#pragma once

#include "fe_reference/base/errors.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <torch/serialize/archive.h>
#include <torch/types.h>

#include <filesystem>

// What the files of all kinds of model share: a LibTorch archive whose entry `description` is JSON. It has the
// container format of TorchScript, but holds only data and no method.
namespace dealpinn
{
inline constexpr int model_format_version = 4;

inline torch::serialize::OutputArchive start_archive(const std::string &kind, nlohmann::json description)
{
  description.update({{"format", model_format_version}, {"kind", kind}});
  torch::serialize::OutputArchive archive;
  archive.write("description", c10::IValue(description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
  return archive;
}

/// For a reader's checks of what it has read.
inline void require(const bool condition)
{
  if (!condition)
    throw std::runtime_error("its parts do not fit together");
}

/// The result of `read(archive, description)`. Throws InputError if the file is missing, damaged or of a later format.
template <typename Reader>
auto read_archive(const std::filesystem::path &file, const Reader &read)
{
  if (!std::filesystem::is_regular_file(file))
    throw InputError(fmt::format("{}: there is no such file.", file.string()));
  try
  {
    torch::serialize::InputArchive archive;
    archive.load_from(file.string());
    c10::IValue text;
    archive.read("description", text);
    const nlohmann::json description = nlohmann::json::parse(text.toStringRef());
    if (description.at("format") > model_format_version)
      throw InputError(
          fmt::format("{}: the model has format {}, but this dealpinn reads up to {}. Use a later release.",
                      file.string(), description["format"].dump(), model_format_version));
    return read(archive, description);
  }
  catch (const InputError &)
  {
    throw;
  }
  catch (const std::exception &error)
  {
    const std::string cause = error.what();
    throw InputError(
        fmt::format("{}: this is not a whole dealpinn model ({}).", file.string(), cause.substr(0, cause.find('\n'))));
  }
}
} // namespace dealpinn
