#include "plugin/interruption.h"

#include "plugin/failure.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <tuple>

namespace dealpinn
{
namespace
{
using Clock = std::chrono::steady_clock;

constexpr std::array terminating_signals{SIGINT, SIGTERM, SIGHUP, SIGXCPU};

// These are set before the handlers are installed.
pthread_t run_thread;
bool is_first_rank = true;
bool has_other_ranks = false;

std::atomic<const InterruptionRecord *> current_record = nullptr;
std::atomic<bool> is_deferring = false;
std::atomic<bool> is_pending = false;
Clock::time_point deferral_time;

void print_unbuffered(const std::string_view text)
{
  [[maybe_unused]] const ssize_t byte_count = ::write(STDERR_FILENO, text.data(), text.size());
}

void interrupt_run()
{
  // The program `timeout` and batch systems signal both the process and its group.
  if (is_pending && Clock::now() - deferral_time < std::chrono::seconds(1))
    return;
  const InterruptionRecord *record = current_record;
  // A rank that aborts the others has replaced the file, and has printed the cause.
  const bool prints_message = (record == nullptr || record->write()) && is_first_rank;
  const bool defers = is_deferring && !is_pending;
  if (prints_message)
  {
    print_unbuffered("dealpinn: ");
    print_unbuffered(interruption_message);
    print_unbuffered(defers ? " The current training step is being finished.\n" : "\n");
  }
  if (defers)
  {
    deferral_time = Clock::now();
    is_pending = true;
    return;
  }
  // As soon as one rank exits, mpirun may kill the others, before they have written their records.
  if (has_other_ranks)
    sleep(1); // NOLINT(concurrency-mt-unsafe): async-signal-safe
  _exit(exit_failed);
}

/// The work is done on the thread that owns the record, which therefore can't change it meanwhile.
void handle_terminating_signal(const int signal_number)
{
  const int saved_errno = errno;
  if (pthread_equal(pthread_self(), run_thread) != 0)
    interrupt_run();
  else
    pthread_kill(run_thread, signal_number); // NOLINT(bugprone-bad-signal-to-kill-thread): it has this handler
  errno = saved_errno;
}
} // namespace

SignalHandlers::SignalHandlers(const Communicator &communicator)
{
  const Ranks &ranks = communicator.ranks;
  run_thread = pthread_self();
  is_first_rank = ranks.index == 0;
  has_other_ranks = ranks.count > 1;
  is_pending = false;

  struct sigaction action = {};
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  action.sa_handler = handle_terminating_signal;
  for (const int signal_number : terminating_signals)
    sigaction(signal_number, &action, &previous_actions[signal_number]);
  if (previous_actions[SIGHUP].sa_handler == SIG_IGN)
    sigaction(SIGHUP, &previous_actions[SIGHUP], nullptr);

  action.sa_handler = [](int /*signal_number*/) {}; // child processes would inherit SIG_IGN
  for (const int signal_number : {SIGPIPE, SIGXFSZ})
    sigaction(signal_number, &action, &previous_actions[signal_number]);
}

SignalHandlers::~SignalHandlers()
{
  for (const auto &[signal_number, action] : previous_actions)
    sigaction(signal_number, &action, nullptr);
}

InterruptionRecord::InterruptionRecord(const std::filesystem::path &file, std::string text_)
    : descriptor(open(file.c_str(), O_WRONLY | O_CLOEXEC)), text(std::move(text_))
{
  current_record = this;
}

InterruptionRecord::~InterruptionRecord()
{
  const InterruptionRecord *expected = this;
  current_record.compare_exchange_strong(expected, nullptr);
  close(descriptor);
}

bool InterruptionRecord::write() const
{
  struct stat status = {};
  if (fstat(descriptor, &status) == 0 && status.st_nlink == 0)
    return false;
  const auto size = static_cast<ssize_t>(text.size());
  if (pwrite(descriptor, text.data(), text.size(), 0) == size)
    std::ignore = ftruncate(descriptor, size);
  return true;
}

InterruptionDeferral::InterruptionDeferral()
{
  is_deferring = true;
}

InterruptionDeferral::~InterruptionDeferral()
{
  is_deferring = false;
}

bool is_interruption_pending(const Communicator &communicator)
{
  double pending_count = is_pending ? 1 : 0;
  communicator.ranks.sum(&pending_count, 1);
  return pending_count > 0;
}
} // namespace dealpinn
