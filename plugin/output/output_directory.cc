#include "plugin/output/output_directory.h"

#include "fe_reference/base/errors.h"
#include "plugin/failure.h"

#include <boost/crc.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>
#include <utility>

namespace dealpinn
{
namespace
{
const std::string manifest_name = ".dealpinn-files";

/// In place of the checksum of a file that is being written, so that a killed run does not block the next.
const std::string in_progress = "open";

std::string checksum_of(const std::filesystem::path &file)
{
  boost::crc_32_type crc;
  std::ifstream in(file, std::ios::binary);
  std::vector<char> block(1U << 16U);
  while (in.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
    crc.process_bytes(block.data(), in.gcount());
  return fmt::format("{:08x}", crc.checksum());
}

/// A full disk is a failure of the run, and any other cause is a wrong --output.
[[noreturn]] void throw_directory_error(const std::filesystem::path &directory, const std::error_code &error)
{
  if (error.value() == ENOSPC || error.value() == EDQUOT)
    throw std::system_error(error, directory.string() + " can't be written");
  throw InputError(fmt::format("{}: this can't be the output directory: {}.", directory.string(), error.message()));
}
} // namespace

std::vector<std::string> checksums_of(const std::vector<std::filesystem::path> &files)
{
  std::vector<std::string> sums(files.size());
  std::transform(files.begin(), files.end(), sums.begin(), checksum_of);
  return sums;
}

OutputDirectory::Lock::Lock(const std::filesystem::path &directory) : file(directory / ".dealpinn-lock")
{
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error)
    throw_directory_error(directory, error);
  while (!acquire_file())
    close(descriptor);
}

bool OutputDirectory::Lock::acquire_file()
{
  const std::string directory = file.parent_path();
  descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0)
    throw_directory_error(directory, {errno, std::generic_category()});
  const int error_number = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
  if (error_number == EWOULDBLOCK)
  {
    close(descriptor);
    throw InputError(directory + ": another run is writing to this directory. Choose another with --output.");
  }
  if (error_number != 0)
    std::cerr << fmt::format("dealpinn: {} can't be locked: {}. Start no other run with this output directory.\n",
                             directory, std::generic_category().message(error_number));
  struct stat status = {};
  return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

OutputDirectory::Lock::~Lock()
{
  unlink(file.c_str());
  close(descriptor);
}

OutputDirectory::OutputDirectory(std::filesystem::path path_,
                                 const std::vector<std::string> &names,
                                 const std::vector<std::filesystem::path> &inputs)
    : path(std::move(path_)), lock(path)
{
  std::ifstream manifest(path / manifest_name);
  for (std::string name, checksum; manifest >> name >> checksum;)
    checksums[name] = checksum;
  for (const std::string &name : names)
    refuse_to_replace(name, inputs);
  // What a killed run was writing.
  for (const std::filesystem::path &file : std::filesystem::directory_iterator(path))
    if (const std::string name = get_target_name(file); checksums.count(name) != 0 || name == manifest_name)
      std::filesystem::remove(file);
}

OutputDirectory::~OutputDirectory()
{
  // A failure only leaves the streams without checksums. Its cause, a full disk, has been reported.
  catch_failure(
      [&]
      {
        for (auto &[name, out] : streams)
          if (out.flush())
            record_checksum(name, checksum_of(path / name));
      });
}

void OutputDirectory::refuse_to_replace(const std::string &name, const std::vector<std::filesystem::path> &inputs) const
{
  const std::filesystem::path file = path / name;
  if (!std::filesystem::exists(std::filesystem::symlink_status(file)))
    return;
  const auto refuse = [&](const std::string &reason)
  {
    throw InputError(fmt::format(
        "{}: the run would replace this file, which {}. Move it, or choose another directory with --output.",
        file.string(), reason));
  };
  if (std::any_of(inputs.begin(), inputs.end(),
                  [&](const std::filesystem::path &input) { return is_same_file(input, file); }))
    refuse("is one of its inputs");
  const auto known = checksums.find(name);
  if (known == checksums.end() || std::filesystem::is_symlink(file))
    refuse("dealpinn did not write");
  else if (known->second != in_progress && known->second != checksum_of(file))
    refuse("was changed after dealpinn wrote it");
}

void OutputDirectory::record_checksum(const std::string &name, const std::string &checksum)
{
  if (std::exchange(checksums[name], checksum) == checksum)
    return;
  write_atomically(path / manifest_name,
                   [&](std::ostream &out)
                   {
                     for (const auto &[file, sum] : checksums)
                       out << file << ' ' << sum << '\n';
                   });
}

void OutputDirectory::write(const std::string &name, const Writer &writer, const bool changes_later)
{
  record_checksum(name, in_progress);
  write_atomically(path / name, writer);
  if (!changes_later)
    record_checksum(name, checksum_of(path / name));
}

void OutputDirectory::rename(const std::string &source_name, const std::string &name)
{
  record_checksum(name, in_progress);
  std::filesystem::rename(path / source_name, path / name);
}

void OutputDirectory::remove(const std::string &name)
{
  if (checksums.count(name) != 0)
    std::filesystem::remove(path / name);
}

OutputFile &OutputDirectory::open_stream(const std::string &name, const bool appends)
{
  record_checksum(name, in_progress);
  return streams.try_emplace(name, path / name, appends).first->second;
}
} // namespace dealpinn
