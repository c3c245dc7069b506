#include "plugin/failure.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/geometry/dealii_errors.h"

#include <array>
#include <iostream>

namespace dealpinn
{
namespace
{
/// Carries the kinds of failure that have no exception class of their own.
struct FailureException : std::runtime_error
{
  explicit FailureException(const Failure &failure) : std::runtime_error(failure.message), kind(failure.kind) {}

  Failure::Kind kind;
};

/// The first rank's `failure`.
Failure broadcast_failure(const Communicator &communicator, const Failure &failure)
{
  const std::string encoded = communicator.broadcast_text(static_cast<char>(failure.kind) + failure.message);
  return {static_cast<Failure::Kind>(encoded.front()), encoded.substr(1)};
}
} // namespace

std::string Failure::get_kind_name() const
{
  return std::array{"input", "solve", "interruption", "report", "error"}.at(static_cast<std::size_t>(kind));
}

void Failure::throw_exception() const
{
  if (kind == Kind::input)
    throw InputError(message);
  if (kind == Kind::solve)
    throw SolveError(message);
  throw FailureException(*this);
}

std::optional<Failure> catch_failure(const std::function<void()> &action)
{
  try
  {
    action();
    return std::nullopt;
  }
  catch (const InputError &error)
  {
    return Failure{Failure::Kind::input, error.what()};
  }
  catch (const SolveError &error)
  {
    return Failure{Failure::Kind::solve, error.what()};
  }
  catch (const FailureException &error)
  {
    return Failure{error.kind, error.what()};
  }
  catch (const std::bad_alloc &)
  {
    return Failure{Failure::Kind::error, "Out of memory (std::bad_alloc)."};
  }
  catch (const std::exception &error)
  {
    const std::string cause = cause_of(error);
    // LibTorch appends a stack trace, which starts with these words.
    return Failure{Failure::Kind::error, cause.substr(0, cause.find(" Exception raised from "))};
  }
  catch (...) // Epetra throws an int
  {
    return Failure{Failure::Kind::error, "A library has thrown an exception of unknown type."};
  }
}

std::optional<Failure> catch_collective_failure(const Communicator &communicator,
                                                const std::function<void()> &action,
                                                const std::function<void(const Failure &)> &before_abort)
{
  const std::optional<Failure> failure = catch_failure(action);
  if (!failure)
    return std::nullopt;
  if (!communicator.wait_for_all_ranks_to_fail())
  {
    if (before_abort)
      catch_failure([&] { before_abort(*failure); });
    std::cerr << failure->format_message() + "\n" << std::flush;
    abort_other_ranks(failure->get_exit_status());
  }
  return broadcast_failure(communicator, *failure);
}

void run_on_first_rank(const Communicator &communicator, const std::function<void()> &action)
{
  const Ranks &ranks = communicator.ranks;
  const std::optional<Failure> failure = ranks.index == 0 ? catch_failure(action) : std::nullopt;
  double failure_count = failure ? 1 : 0;
  ranks.sum(&failure_count, 1);
  if (failure_count > 0)
    broadcast_failure(communicator, failure.value_or(Failure{})).throw_exception();
}

void report_failure(const Communicator &communicator, const std::string &message, const int exit_status)
{
  const bool have_all_failed = communicator.wait_for_all_ranks_to_fail();
  if (!have_all_failed || communicator.ranks.index == 0)
    std::cerr << message + "\n" << std::flush;
  if (!have_all_failed)
    abort_other_ranks(exit_status);
}
} // namespace dealpinn
