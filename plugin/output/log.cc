#include "plugin/output/log.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

namespace dealpinn
{
void Log::line(const std::string &text)
{
  if (file == nullptr)
    return;
  if (!is_quiet)
    std::cout << (shows_progress ? "\r\033[K" : "") << text << std::endl;
  *file << text << std::endl;
  shows_progress = false;
}

void Log::progress(const StepRecord &record)
{
  if (file == nullptr)
    return;
  std::string text =
      fmt::format("  step {:6}   loss {:.3e}   {:6.1f} s", record.step, total(record.loss), record.seconds);
  for (const double estimate : record.unknowns)
    text += fmt::format("   {:.5g}", estimate);

  const bool is_terminal = !is_quiet && isatty(STDOUT_FILENO) != 0;
  if (is_terminal)
  {
    std::cout << "\r\033[K" << text << std::flush;
    shows_progress = true;
  }
  if (record.step > 0 && record.seconds < next_plain_seconds)
    return;
  next_plain_seconds = record.seconds + 2;
  *file << text << std::endl;
  if (!is_terminal && !is_quiet)
    std::cout << text << std::endl;
}
} // namespace dealpinn
