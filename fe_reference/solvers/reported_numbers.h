#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace dealpinn
{
/// One scalar result of a reference, in SI units.
struct ReportedNumber
{
  /// Numbers of one kind have one scale.
  enum class Kind
  {
    flow_rate,
    sheet_thickness,
    outlet_position,
    pressure,
    force,
    power,
    heat_flow,
    temperature,
    residence_time,
    scorch,
    field_extreme, ///< this and the following are of a GenericProblem, and each field has its own scale
    field_mean,
    field_flux
  };

  Kind kind;
  std::vector<std::string> keys; ///< the path in results.json, below `reference`
  double value;
  std::optional<unsigned> boundary{};
  std::optional<unsigned> component{}; ///< of a vector

  double scale = 0;          ///< the largest magnitude of its kind, or the range of the temperature
  double error = NAN;        ///< the estimate of the absolute discretisation error; NaN if there is none
  std::string singularity{}; ///< why it converges slowly or not at all; empty for a regular number

  /// Whether the automatic refinement controls its error.
  bool is_main() const
  {
    return singularity.empty() && kind != Kind::outlet_position && kind != Kind::residence_time && kind != Kind::scorch;
  }

  /// The keys and the component, joined by dots.
  std::string get_name() const
  {
    std::string name;
    for (const std::string &key : keys)
      name += (name.empty() ? "" : ".") + key;
    return name + (component ? "." + std::to_string(*component) : "");
  }
};
} // namespace dealpinn
