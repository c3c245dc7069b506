#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace dealpinn
{
/// The processes that share some work.
struct Ranks
{
  /// This rank's part of some items, from the first to the end.
  std::pair<std::size_t, std::size_t> get_local_range(const std::size_t n_items) const
  {
    return {n_items * index / count, n_items * (index + 1) / count};
  }

  /// The values of all items on every rank, from each rank's values for its share.
  std::vector<double> join(std::vector<double> own, const std::size_t n_items, const std::size_t values_each = 1) const
  {
    own.insert(own.begin(), get_local_range(n_items).first * values_each, 0.0);
    own.resize(n_items * values_each);
    sum(own.data(), own.size());
    return own;
  }

  /// `value(i)` for all items, each computed on one rank.
  template <typename Function>
  std::vector<double> tabulate(const std::size_t n_items, const Function &value) const
  {
    const auto [first, end] = get_local_range(n_items);
    std::vector<double> own(end - first);
    for (std::size_t i = first; i < end; ++i)
      own[i - first] = value(i);
    return join(std::move(own), n_items);
  }

  unsigned index = 0;
  unsigned count = 1;
  std::function<void(double *values, std::size_t n_values)> sum = [](double *, std::size_t) {};
  int communicator_handle = -1; ///< the value of MPI_Comm_c2f, which needs no MPI header; -1 for this process alone
};
} // namespace dealpinn
