#pragma once

#include "pinn/training/trainer.h"

#include <ostream>

namespace dealpinn
{
/// What a run says, on the standard output and in a file.
class Log
{
public:
  /// With no file it says nothing, as on all ranks but the first.
  explicit Log(std::ostream *file_, const bool is_quiet_ = false) : file(file_), is_quiet(is_quiet_) {}

  void line(const std::string &text);

  /// On a terminal this is one line that changes. Elsewhere it is a plain line every two seconds.
  void progress(const StepRecord &record);

private:
  std::ostream *file;
  bool is_quiet; ///< on the standard output
  bool shows_progress = false;
  double next_plain_seconds = 0;
};
} // namespace dealpinn
