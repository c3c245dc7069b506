#include "fe_reference/base/scratch_directory.h"
#include "fe_reference/geometry/mesh_readers.h"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

namespace dealpinn
{
namespace
{
constexpr int exit_write_failed = 74;

void limit_resources(const std::uintmax_t file_bytes)
{
  rlim_t page_count = 0;
  std::ifstream("/proc/self/statm") >> page_count;
  const auto set_limit = [](const auto resource, const rlim_t value)
  {
    const rlimit limit{value, value};
    setrlimit(resource, &limit); // fails only if the present limit is lower
  };
  if (page_count > 0)
    set_limit(RLIMIT_AS, page_count * sysconf(_SC_PAGESIZE) + (1U << 30U) + 200 * file_bytes);
  set_limit(RLIMIT_CPU, 10 + file_bytes / 200'000);
  set_limit(RLIMIT_CORE, 0);
}

/// The body of the child process. It writes an error message, empty on success, and the elements to `output`.
[[noreturn]] void run_reader(const std::function<ElementList()> &read, const std::filesystem::path &output) noexcept
{
  const int null_device = open("/dev/null", O_WRONLY);
  dup2(null_device, STDOUT_FILENO);
  dup2(null_device, STDERR_FILENO);
  std::string error_message;
  ElementList list;
  try
  {
    list = read();
  }
  catch (const MeshError &error)
  {
    error_message = error.what();
  }
  try
  {
    std::ofstream stream(output, std::ios::binary);
    boost::archive::binary_oarchive(stream) << error_message << list;
    _exit(stream.flush() ? 0 : exit_write_failed);
  }
  catch (const boost::archive::archive_exception &)
  {
    _exit(exit_write_failed);
  }
}
} // namespace

ElementList read_in_subprocess(const std::filesystem::path &file, const std::function<ElementList()> &read)
{
  const ScratchDirectory scratch;
  const std::filesystem::path output = scratch.path / "elements";
  const std::uintmax_t file_bytes = std::filesystem::file_size(file);
  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "starting the reader of " + file.string());
  if (child == 0)
  {
    limit_resources(file_bytes);
    run_reader(read, output);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  if (WIFEXITED(status) && WEXITSTATUS(status) == exit_write_failed)
    throw std::runtime_error("the temporary file " + output.string() + " can't be written.");
  if (status != 0 || !std::filesystem::exists(output))
    throw MeshError("the mesh can't be read: the file is corrupt or truncated. Check its counts and node numbers, or "
                    "export it again.");

  std::string error_message;
  ElementList list;
  std::ifstream stream(output, std::ios::binary);
  boost::archive::binary_iarchive(stream) >> error_message >> list;
  if (!error_message.empty())
    throw MeshError(error_message);
  return list;
}
} // namespace dealpinn
