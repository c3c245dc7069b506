#pragma once

#include "fe_reference/base/ranks.h"

#include <string>

namespace dealpinn
{
/// The ranks that execute a run together. It needs a Runtime, and must outlive each mesh that uses its `ranks`.
/// The constructors are collective.
class Communicator
{
public:
  /// Contains all ranks of the job.
  Communicator();

  /// Splits `parent` into `team_count` teams, and contains this rank's team. Rank i joins team i % `team_count`.
  Communicator(const Communicator &parent, unsigned team_count);

  Communicator(const Communicator &) = delete;
  Communicator &operator=(const Communicator &) = delete;
  ~Communicator();

  /// Returns the `text` of the rank `root`. Collective.
  std::string broadcast_text(std::string text, unsigned root = 0) const;

  /// For a rank that has failed. Returns whether all ranks call this within a timeout of five seconds. If not, the
  /// caller must abort.
  bool wait_for_all_ranks_to_fail() const;

  const unsigned team_index;
  const Ranks ranks;

private:
  /// The Fortran handle of a duplicate on which only failed ranks communicate, whatever the others are doing.
  const int failure_handle;
};

/// Ends all ranks of the job if there are several, since the others may be waiting for this one.
void abort_other_ranks(int exit_status);
} // namespace dealpinn
