#pragma once

#include <chrono>

namespace dealpinn
{
/// Wall time since its construction.
class Stopwatch
{
public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }

private:
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};
} // namespace dealpinn
