#pragma once

#include <nlohmann/json.hpp>

#include <functional>

namespace dealpinn
{
/// Saves a state or restores it. Each part of a training lists its variables once, for both directions.
class Checkpoint
{
public:
  Checkpoint(nlohmann::json &state_, const bool is_restoring_) : is_restoring(is_restoring_), state(state_) {}

  template <typename Value>
  void serialise_value(const std::string &name, Value &value)
  {
    if (is_restoring)
      state.at(name).get_to(value);
    else
      state[name] = value;
  }

  /// The same for a value that checkpoints of version 0.4.0 lack. Those restore `fallback`.
  template <typename Value>
  void serialise_optional(const std::string &name, Value &value, const Value &fallback)
  {
    if (is_restoring && !state.contains(name))
      value = fallback;
    else
      serialise_value(name, value);
  }

  void serialise_bytes(const std::string &name, std::string &bytes)
  {
    if (is_restoring)
      bytes.assign(state.at(name).get_binary().begin(), state.at(name).get_binary().end());
    else
      state[name] = nlohmann::json::binary({bytes.begin(), bytes.end()});
  }

  /// Exactly and in place. The count must be the same in both directions.
  template <typename Number>
  void serialise_numbers(const std::string &name, Number *numbers, const std::size_t count)
  {
    std::string bytes(reinterpret_cast<const char *>(numbers), count * sizeof(Number));
    serialise_bytes(name, bytes);
    if (bytes.size() != count * sizeof(Number))
      throw std::runtime_error("The checkpoint is of another network.");
    bytes.copy(reinterpret_cast<char *>(numbers), bytes.size());
  }

  const bool is_restoring;

private:
  nlohmann::json &state;
};

/// How a training is saved and resumed. By default it is neither.
struct Checkpointing
{
  using Exchange = std::function<void(Checkpoint &)>;

  /// Before the first step. It calls the exchange if there is a state to resume.
  std::function<void(const Exchange &)> restore = [](const Exchange &) {};

  /// Between steps, on all ranks. It calls the exchange if a save is due, and may then throw to end the training.
  std::function<void(const Exchange &)> offer = [](const Exchange &) {};

  /// The same, for a state with more in it.
  Checkpointing with(const Exchange &more) const
  {
    const auto extend = [more](const std::function<void(const Exchange &)> &hook)
    {
      return [more, hook](const Exchange &exchange)
      {
        hook(
            [&](Checkpoint &checkpoint)
            {
              exchange(checkpoint);
              more(checkpoint);
            });
      };
    };
    return {extend(restore), extend(offer)};
  }
};
} // namespace dealpinn
