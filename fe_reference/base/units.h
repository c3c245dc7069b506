#pragma once

#include <optional>
#include <string>

namespace dealpinn
{
enum class Measure
{
  length,
  speed,
  pressure,
  temperature,
  shear_rate,
  viscosity,
  other,      ///< of columns that are never converted, such as time and torque
  unspecified ///< of a custom field, which accepts any unit that would need no conversion
};

/// A value in SI units is offset + factor × the value in this one.
struct Unit
{
  double factor = 1;
  double offset = 0;

  double convert_to_si(const double value) const { return offset + factor * value; }
  bool operator==(const Unit &other) const { return factor == other.factor && offset == other.offset; }
  bool operator!=(const Unit &other) const { return !(*this == other); }
};

/// In any letter case, and with or without blanks and signs of multiplication. No text means the SI unit.
std::optional<Unit> find_unit(const std::string &spelling, Measure measure);

/// What a unit measures. Nothing for text that is not a known unit.
std::optional<Measure> find_measure(const std::string &spelling);

inline bool is_unit(const std::string &spelling)
{
  return find_measure(spelling).has_value();
}

std::string get_si_unit(Measure measure);

/// The usual spellings, for a message.
std::string list_units(Measure measure);
} // namespace dealpinn
