#pragma once

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace dealpinn
{
/// Each use of randomness has its own stream, so that a change to one leaves the others alone.
enum class Stream : std::uint32_t
{
  sensor_positions,
  sensor_noise,
  weights,
  collocation,
  probes,
  boundary,
  kernel_plates,
  training_plates,
  test_plates
};

/// Random numbers that depend on the seed, the stream and a counter (such as the step) only. Boost's distributions
/// give the same numbers with every standard library.
class Random
{
public:
  Random(const std::uint32_t seed, const Stream stream, const std::uint32_t counter = 0)
      : sequence{seed, static_cast<std::uint32_t>(stream), counter}, engine(sequence)
  {
  }

  double uniform() { return boost::random::uniform_01<double>()(engine); }
  double normal() { return boost::random::normal_distribution<double>()(engine); }

  /// `count` different elements of `items`, or all of them if there are fewer.
  template <typename Item>
  std::vector<Item> choose(std::vector<Item> items, const std::size_t count)
  {
    const std::size_t n_chosen = std::min(count, items.size());
    for (std::size_t i = 0; i < n_chosen; ++i)
      std::iter_swap(&items[i],
                     &items[boost::random::uniform_int_distribution<std::size_t>(i, items.size() - 1)(engine)]);
    items.resize(n_chosen);
    return items;
  }

  /// `count` indices, each with a probability proportional to its weight, in ascending order. One index comes from
  /// each of `count` slices of equal weight, which has less variance than independent draws.
  std::vector<std::size_t> stratified(const std::vector<double> &weights, const std::size_t count)
  {
    const double slice = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(count);
    std::vector<std::size_t> chosen;
    std::size_t index = 0;
    double weight_before = 0;
    while (chosen.size() < count)
    {
      const double target = slice * (static_cast<double>(chosen.size()) + uniform());
      while (index + 1 < weights.size() && weight_before + weights[index] <= target)
        weight_before += weights[index++];
      chosen.push_back(index);
    }
    return chosen;
  }

private:
  std::seed_seq sequence;
  std::mt19937_64 engine;
};
} // namespace dealpinn
