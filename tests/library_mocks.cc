// A library for LD_PRELOAD that injects faults into the program at exact points. Environment variables control it:
//
//   FAULT_AT_CHECKPOINT=N      a fault after the Nth checkpoint is saved
//   FAULT_AT_FACTORISATION=N   a fault after the Nth factorisation of MUMPS
//   FAULT_SIGNAL=N             that fault is signal N, and otherwise std::bad_alloc
//   FAULT_FROM_FSYNC=N         the disk is full from the Nth call of fsync on
//   FAULT_FLOCK=1              the file system has no locks
#include <dlfcn.h>
#include <dmumps_c.h>
#include <omp.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

namespace
{
int read_variable(const char *name)
{
  const char *text = std::getenv(name); // NOLINT(concurrency-mt-unsafe): no thread changes the environment
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

template <typename Function>
Function *find_original(const char *name)
{
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

void inject_fault()
{
  if (read_variable("FAULT_SIGNAL") == 0)
    throw std::bad_alloc();
  std::raise(read_variable("FAULT_SIGNAL"));
}

int fail_with(const int error_number)
{
  errno = error_number;
  return -1;
}
} // namespace

// The assembler names keep these definitions apart from the declarations of the system's headers.
int mock_rename(const char *source, const char *target) __asm__("rename");
int mock_fsync(int descriptor) __asm__("fsync");
int mock_flock(int descriptor, int operation) __asm__("flock");

int mock_rename(const char *source, const char *target)
{
  static int checkpoint_count = 0;
  const int result = find_original<decltype(mock_rename)>("rename")(source, target);
  if (std::strstr(source, "/.checkpoint.cbor.") != nullptr &&
      ++checkpoint_count == read_variable("FAULT_AT_CHECKPOINT"))
    inject_fault();
  return result;
}

int mock_fsync(const int descriptor)
{
  static int call_count = 0;
  const int first_failing_call = read_variable("FAULT_FROM_FSYNC");
  return first_failing_call > 0 && ++call_count >= first_failing_call
             ? fail_with(ENOSPC)
             : find_original<decltype(mock_fsync)>("fsync")(descriptor);
}

int mock_flock(const int descriptor, const int operation)
{
  return read_variable("FAULT_FLOCK") != 0 ? fail_with(ENOLCK)
                                           : find_original<decltype(mock_flock)>("flock")(descriptor, operation);
}

void dmumps_c(DMUMPS_STRUC_C *dmumps_par)
{
  static int factorisation_count = 0;
  const bool factorises = dmumps_par->job == 2;
  find_original<decltype(dmumps_c)>("dmumps_c")(dmumps_par);
  if (factorises && ++factorisation_count == read_variable("FAULT_AT_FACTORISATION"))
    inject_fault();
}

/// As in the OpenMP build of OpenBLAS 0.3.21.
extern "C" void openblas_set_num_threads(const int thread_count)
{
  find_original<decltype(openblas_set_num_threads)>("openblas_set_num_threads")(thread_count);
  omp_set_num_threads(thread_count);
}
