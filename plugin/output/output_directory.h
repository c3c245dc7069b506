#pragma once

#include "plugin/output/file_writing.h"

#include <map>
#include <string>
#include <vector>

namespace dealpinn
{
/// The directory of one run, locked for as long as this lives. It keeps a checksum of each file that dealpinn wrote
/// there, and replaces no other file, nor one that was changed since, nor an input.
class OutputDirectory
{
public:
  /// `names` are all the files that may be written. Throws InputError if one of them must not be replaced, or if
  /// another run has the lock.
  OutputDirectory(std::filesystem::path path,
                  const std::vector<std::string> &names,
                  const std::vector<std::filesystem::path> &inputs);
  OutputDirectory(const OutputDirectory &) = delete;
  OutputDirectory &operator=(const OutputDirectory &) = delete;
  ~OutputDirectory();

  /// Atomically. If the file `changes_later`, it gets no checksum, so that the next run may still replace it.
  void write(const std::string &name, const Writer &writer, bool changes_later = false);

  /// Makes the file `source_name` the run's own file `name`.
  void rename(const std::string &source_name, const std::string &name);

  void remove(const std::string &name);

  /// A file that grows during the run.
  OutputFile &open_stream(const std::string &name, bool appends = false);

private:
  void refuse_to_replace(const std::string &name, const std::vector<std::filesystem::path> &inputs) const;
  void record_checksum(const std::string &name, const std::string &checksum);

  /// Holds an exclusive lock on a file in the directory, which ends with the process at the latest. NFS locks only
  /// files that are open for writing, so the directory itself can't be the lock.
  class Lock
  {
  public:
    explicit Lock(const std::filesystem::path &directory);
    Lock(const Lock &) = delete;
    Lock &operator=(const Lock &) = delete;
    ~Lock();

  private:
    /// Returns false if the previous owner has removed the file meanwhile.
    bool acquire_file();

    std::filesystem::path file;
    int descriptor = -1;
  };

  std::filesystem::path path;
  Lock lock;
  std::map<std::string, std::string> checksums;
  std::map<std::string, OutputFile> streams;
};

std::vector<std::string> checksums_of(const std::vector<std::filesystem::path> &files);
} // namespace dealpinn
