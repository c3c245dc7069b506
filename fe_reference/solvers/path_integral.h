#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dealpinn
{
/// The time after which rubber starts to cure, by Arrhenius's law.
struct ScorchLaw
{
  std::optional<double> time;            ///< s, at the reference temperature
  double reference_temperature = 393.15; ///< K
  double activation_energy = 1e5;        ///< J/mol
};

/// An integral over the time that the fluid has spent in the domain.
struct PathIntegral
{
  std::vector<double> values; ///< at the nodes

  struct Outflow
  {
    double mean;
    double high; ///< that 99% of the outflow stays below
  };
  std::map<std::string, Outflow> outflows; ///< of each boundary through which fluid leaves
};

using PathIntegrals = std::map<std::string, PathIntegral>;
} // namespace dealpinn
