#pragma once

#include "plugin/communicator.h"

#include <csignal>
#include <filesystem>
#include <map>
#include <string>

namespace dealpinn
{
inline constexpr const char *interruption_message = "The run was interrupted by a signal.";

/// Handles signals for its lifetime. SIGINT, SIGTERM, SIGXCPU and, unless it is ignored, SIGHUP write the current
/// InterruptionRecord and end the process with status 1. SIGPIPE and SIGXFSZ only make the write fail.
class SignalHandlers
{
public:
  explicit SignalHandlers(const Communicator &communicator);
  SignalHandlers(const SignalHandlers &) = delete;
  SignalHandlers &operator=(const SignalHandlers &) = delete;
  ~SignalHandlers();

private:
  std::map<int, struct sigaction> previous_actions;
};

/// The text with which a signal handler overwrites an existing file. The record that was constructed last is the
/// current one. It is written at once, since mpirun sends SIGKILL one second after SIGTERM.
class InterruptionRecord
{
public:
  InterruptionRecord(const std::filesystem::path &file, std::string text);
  InterruptionRecord(const InterruptionRecord &) = delete;
  InterruptionRecord &operator=(const InterruptionRecord &) = delete;
  ~InterruptionRecord();

  /// Overwrites the file in place, so that a short text needs no free disk space. Returns false, and writes nothing, if
  /// the file has been replaced since the construction. Async-signal-safe.
  bool write() const;

private:
  int descriptor;
  std::string text;
};

/// During its lifetime a signal writes the InterruptionRecord but does not end the process, so that a training can
/// save its state. A further signal, at least a second later, does end it.
class InterruptionDeferral
{
public:
  InterruptionDeferral();
  InterruptionDeferral(const InterruptionDeferral &) = delete;
  InterruptionDeferral &operator=(const InterruptionDeferral &) = delete;
  ~InterruptionDeferral();
};

/// Whether a signal has been deferred on any rank. All ranks call this together.
bool is_interruption_pending(const Communicator &communicator);
} // namespace dealpinn
