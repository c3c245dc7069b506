#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace dealpinn
{
/// An empty temporary directory that only this user can open. The destructor removes it.
class ScratchDirectory
{
public:
  ScratchDirectory()
  {
    std::string name = std::filesystem::temp_directory_path() / "dealpinn-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), name);
    path = name;
  }
  ScratchDirectory(const ScratchDirectory &) = delete;
  ScratchDirectory &operator=(const ScratchDirectory &) = delete;

  ~ScratchDirectory()
  {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path;
};
} // namespace dealpinn
