#pragma once

#include "plugin/communicator.h"

#include <functional>
#include <optional>
#include <string>

namespace dealpinn
{
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

/// An exception as a value, which can be sent between ranks and written to results.json.
struct Failure
{
  enum class Kind : char
  {
    input,        ///< InputError
    solve,        ///< SolveError
    interruption, ///< a signal
    report,       ///< all steps have succeeded, but report.html is missing
    error         ///< any other exception
  };

  Kind kind = Kind::error;
  std::string message;

  /// The value of `failure_kind` in results.json.
  std::string get_kind_name() const;

  int get_exit_status() const { return kind == Kind::input ? exit_bad_input : exit_failed; }

  /// For the standard error. The message of an InputError starts with its file, and any other with the program's name.
  std::string format_message() const { return (kind == Kind::input ? "" : "dealpinn: ") + message; }

  /// Throws an exception that `catch_failure` turns into this value.
  [[noreturn]] void throw_exception() const;
};

/// What `action` throws, if anything. A library's message is reduced to one line.
std::optional<Failure> catch_failure(const std::function<void()> &action);

/// The same for an action that all ranks call together. If it throws on all of them, each gets the first rank's
/// failure. If it throws on only some, the others are blocked in a collective operation, so after a timeout a failed
/// rank calls `before_abort`, prints the message and aborts all ranks.
std::optional<Failure> catch_collective_failure(const Communicator &communicator,
                                                const std::function<void()> &action,
                                                const std::function<void(const Failure &)> &before_abort = {});

/// Calls `action` on the first rank, and throws what it throws on all ranks. All ranks call this together.
void run_on_first_rank(const Communicator &communicator, const std::function<void()> &action);

/// Prints the `message` of an error on one rank or on all, once. In the first case it ends all ranks.
void report_failure(const Communicator &communicator, const std::string &message, int exit_status);
} // namespace dealpinn
