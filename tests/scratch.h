#pragma once

#include "fe_reference/base/errors.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace dealpinn
{
/// A fixture with an empty directory of its own.
class Scratch : public testing::Test
{
public:
  void SetUp() override { std::filesystem::create_directories(scratch_directory); }
  void TearDown() override { std::filesystem::remove_all(scratch_directory); }

  std::filesystem::path write(const std::string &name, const std::string &content) const
  {
    std::filesystem::create_directories((scratch_directory / name).parent_path());
    std::ofstream(scratch_directory / name, std::ios::binary) << content;
    return scratch_directory / name;
  }

  std::string read(const std::filesystem::path &name) const
  {
    std::ostringstream content;
    content << std::ifstream(scratch_directory / name, std::ios::binary).rdbuf();
    return content.str();
  }

  const std::filesystem::path scratch_directory =
      std::filesystem::temp_directory_path() / ("dealpinn-test-" + std::to_string(getpid()));
  const std::filesystem::path source = DEALPINN_SOURCE_DIR;
};

/// Matches a function that throws an InputError with all these parts in its message.
template <typename... Parts>
auto refuses(const Parts &...parts)
{
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}
} // namespace dealpinn
