#pragma once

#include "fe_reference/base/ranks.h"

#include <exception>
#include <mutex>

namespace dealpinn
{
/// Carries an exception out of an OpenMP region, which would otherwise terminate the program.
class ExceptionCollector
{
public:
  /// Calls `action` and stores the first exception that any thread throws.
  template <typename Action>
  void run_guarded(const Action &action) noexcept
  {
    try
    {
      action();
    }
    catch (...)
    {
      const std::lock_guard lock(mutex);
      if (!exception)
        exception = std::current_exception();
    }
  }

  /// Rethrows the stored exception, if there is one. Ranks without one then throw a std::runtime_error with the message
  /// of the first rank that has one, so that none waits for the others. All `ranks` call this together.
  void rethrow_exception(const Ranks &ranks = {}) const;

private:
  std::mutex mutex;
  std::exception_ptr exception;
};
} // namespace dealpinn
