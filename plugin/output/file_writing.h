#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

namespace dealpinn
{
using Writer = std::function<void(std::ostream &)>;

/// An output file stream that keeps the cause of its first failure, which later system calls would erase from errno.
class OutputFile : public std::ostream
{
public:
  explicit OutputFile(const std::filesystem::path &file, bool appends = false);

  /// Flushes, and throws std::system_error if any operation has failed. Its message names `reported_path` and the
  /// cause.
  void check_written(const std::filesystem::path &reported_path);

private:
  struct Buffer : std::filebuf
  {
    int_type overflow(int_type character) override;
    std::streamsize xsputn(const char *text, std::streamsize count) override;
    void record_error(bool has_failed);

    int error_number = 0;
  };

  Buffer buffer;
};

/// Writes `file` in place. Throws std::system_error, whose message names the file and the cause.
void write_file(const std::filesystem::path &file, const Writer &writer);

/// Writes a temporary file, synchronises it to the disk and renames it, so that `file` is complete or unchanged even
/// after a crash of the machine. A link, a pipe or a device stays, and is written through. Throws as `write_file`.
void write_atomically(const std::filesystem::path &file, const Writer &writer);

/// If `file` is a temporary file of `write_atomically`, the name of its target, and else empty.
std::string get_target_name(const std::filesystem::path &file);

/// Whether both exist and are one file.
bool is_same_file(const std::filesystem::path &a, const std::filesystem::path &b);
} // namespace dealpinn
