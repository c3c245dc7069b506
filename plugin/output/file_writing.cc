#include "plugin/output/file_writing.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace dealpinn
{
namespace
{
[[noreturn]] void throw_write_error(const int error_number, const std::filesystem::path &file)
{
  throw std::system_error(error_number, std::generic_category(), file.string() + " can't be written");
}

void write_checked(const std::filesystem::path &file, const Writer &writer, const std::filesystem::path &reported_path)
{
  OutputFile out(file);
  try
  {
    if (out)
      writer(out);
  }
  catch (...) // a library's exception about the stream names neither the file nor the cause
  {
    out.check_written(reported_path);
    throw;
  }
  out.check_written(reported_path);
}

/// Network file systems report a full disk only here. EINVAL means that the file system has no synchronisation.
void synchronise_file(const std::filesystem::path &file, const std::filesystem::path &reported_path)
{
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  const int error_number = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error_number != 0 && error_number != EINVAL)
    throw_write_error(error_number, reported_path);
}
} // namespace

OutputFile::Buffer::int_type OutputFile::Buffer::overflow(const int_type character)
{
  const int_type result = std::filebuf::overflow(character);
  record_error(result == traits_type::eof());
  return result;
}

std::streamsize OutputFile::Buffer::xsputn(const char *text, const std::streamsize count)
{
  const std::streamsize written_count = std::filebuf::xsputn(text, count);
  record_error(written_count < count);
  return written_count;
}

void OutputFile::Buffer::record_error(const bool has_failed)
{
  if (has_failed && error_number == 0)
    error_number = errno;
}

OutputFile::OutputFile(const std::filesystem::path &file, const bool appends) : std::ostream(nullptr)
{
  buffer.record_error(buffer.open(file, std::ios::binary | (appends ? std::ios::app : std::ios::out)) == nullptr);
  if (buffer.is_open())
    rdbuf(&buffer);
}

void OutputFile::check_written(const std::filesystem::path &reported_path)
{
  if (!flush())
    throw_write_error(buffer.error_number != 0 ? buffer.error_number : EIO, reported_path);
}

void write_file(const std::filesystem::path &file, const Writer &writer)
{
  write_checked(file, writer, file);
}

void write_atomically(const std::filesystem::path &file, const Writer &writer)
{
  if (std::filesystem::is_symlink(file) || std::filesystem::is_other(file))
    return write_file(file, writer);
  const std::filesystem::path temporary_file =
      file.parent_path() / fmt::format(".{}.{}.partial", file.filename().string(), getpid());
  try
  {
    write_checked(temporary_file, writer, file);
    synchronise_file(temporary_file, file);
    if (std::rename(temporary_file.c_str(), file.c_str()) != 0)
      throw_write_error(errno, file);
  }
  catch (...)
  {
    std::error_code ignored;
    std::filesystem::remove(temporary_file, ignored);
    throw;
  }
}

std::string get_target_name(const std::filesystem::path &file)
{
  const std::string hidden_name = file.stem().stem();
  return file.extension() == ".partial" && hidden_name.front() == '.' ? hidden_name.substr(1) : "";
}

bool is_same_file(const std::filesystem::path &a, const std::filesystem::path &b)
{
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}
} // namespace dealpinn
