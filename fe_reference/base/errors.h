#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace dealpinn
{
/// The user's input is at fault. The message names the file, the line and the cause. Exit status 2.
struct InputError : std::runtime_error
{
  using std::runtime_error::runtime_error;
};

/// Says what is wrong with an entry that is named in full or, by a model, within its own subsection. The reader of the
/// parameter file adds the line.
struct EntryError : InputError
{
  EntryError(std::vector<std::string> entries_, const std::string &cause)
      : InputError(cause), entries(std::move(entries_))
  {
  }

  std::vector<std::string> entries; ///< the message cites the first that is set
};

/// A solve or a training did not succeed. Exit status 1.
struct SolveError : std::runtime_error
{
  using std::runtime_error::runtime_error;
};
} // namespace dealpinn
