#include "fe_reference/base/units.h"

#include "fe_reference/base/text.h"
#include "fe_reference/base/unicode.h"

#include <boost/algorithm/string.hpp>

#include <map>

namespace dealpinn
{
namespace
{
struct KnownUnit
{
  Measure measure;
  Unit unit;
  std::vector<std::string> spellings; ///< the usual one first
};

/// The SI unit of each measure comes first.
const std::vector<KnownUnit> known_units{
    {Measure::length, {1}, {"m", "metre", "meter", "metres", "meters"}},
    {Measure::length, {1e-1}, {"dm"}},
    {Measure::length, {1e-2}, {"cm"}},
    {Measure::length, {1e-3}, {"mm"}},
    {Measure::length, {1e-6}, {"µm", "um", "micron"}},
    {Measure::length, {1e-9}, {"nm"}},
    {Measure::length, {1e3}, {"km"}},
    {Measure::length, {0.0254}, {"in", "inch", "inches"}},
    {Measure::length, {0.3048}, {"ft"}},
    {Measure::speed, {1}, {"m/s", "m/sec", "m s^-1", "m_s"}},
    {Measure::speed, {1e-2}, {"cm/s", "cm/sec", "cm s^-1", "cm_s"}},
    {Measure::speed, {1e-3}, {"mm/s", "mm/sec", "mm s^-1", "mm_s"}},
    {Measure::speed, {1e-6}, {"µm/s", "um/s", "µm s^-1"}},
    {Measure::speed, {1.0 / 60}, {"m/min"}},
    {Measure::speed, {1e-3 / 60}, {"mm/min"}},
    {Measure::speed, {0.0254}, {"in/s"}},
    {Measure::speed, {0.3048}, {"ft/s"}},
    {Measure::speed, {0.3048 / 60}, {"ft/min"}},
    {Measure::pressure, {1}, {"Pa", "N/m^2", "pascal", "pascals"}},
    {Measure::pressure, {1e3}, {"kPa"}},
    {Measure::pressure, {1e6}, {"MPa", "N/mm^2"}},
    {Measure::pressure, {1e-3}, {"mPa"}},
    {Measure::pressure, {1e5}, {"bar", "barg", "bara", "bar(g)", "bar(a)"}},
    {Measure::pressure, {1e2}, {"mbar", "hPa"}},
    {Measure::pressure, {6894.757293168}, {"psi", "psig", "psia"}},
    {Measure::pressure, {101325}, {"atm"}},
    {Measure::pressure, {0.1}, {"dyn/cm²", "dyne/cm²", "dynes/cm²", "D/cm²"}},
    {Measure::temperature, {1}, {"K", "kelvin", "kelvins", "°K", "degK", "1"}},
    {Measure::temperature,
     {1, 273.15},
     {"°C", "ºC", "˚C", "degC", "deg_C", "C", "celsius", "degrees C", "deg celsius", "degrees celsius", "Grad C"}},
    {Measure::temperature, {5.0 / 9, 459.67 * 5 / 9}, {"°F", "ºF", "degF", "deg_F", "F", "fahrenheit", "degrees F"}},
    {Measure::shear_rate, {1}, {"1/s", "s^-1", "/s", "1/sec", "sec^-1", "1_s"}},
    {Measure::shear_rate, {1.0 / 60}, {"1/min", "min^-1"}},
    {Measure::viscosity, {1}, {"Pa s", "Pa-s", "Pa_s", "Pa sec", "Pa-sec", "N s/m²", "kg/(m s)", "kg/m-s"}},
    {Measure::viscosity, {1e3}, {"kPa s", "kPa-s", "kPa_s"}},
    {Measure::viscosity, {1e-3}, {"mPa s", "mPa-s", "mPa_s", "cP", "cps", "centipoise"}},
    {Measure::viscosity, {1e6}, {"MPa s"}},
    {Measure::viscosity, {0.1}, {"P", "poise", "dPa s"}},
    {Measure::other, {1}, {"s",     "sec",   "ms",    "min",    "h",     "%",        "Hz",         "rad",
                           "rad/s", "rpm",   "N",     "N m",    "mN m",  "V",        "mV",         "mA",
                           "kW",    "kg/m³", "cSt",   "mm²/s",  "volts", "µN m",     "px",         "pix",
                           "°",     "W/m²",  "pixel", "pixels", "px/s",  "px/frame", "pixel/frame"}}};

std::string simplify_spelling(const std::string &spelling)
{
  std::string simple = normalise_unicode(spelling);
  boost::replace_all(simple, "−", "-");
  for (const char *sign : {" ", "*", ".", "^", "{", "}", "·", "⋅", "∙", "•"})
    boost::erase_all(simple, sign);
  return simple;
}

/// The units with this spelling: first those in its own letter case. Only milli and mega differ by their case, and in
/// any other case the one that `known_units` lists first is far more likely.
std::vector<const KnownUnit *> find_matches(const std::string &spelling)
{
  using Index = std::multimap<std::string, std::pair<std::string, const KnownUnit *>>;
  static const Index by_folded_spelling = []
  {
    Index index;
    for (const KnownUnit &known : known_units)
      for (const std::string &own : known.spellings)
        index.emplace(fold_name(simplify_spelling(own)), std::pair(simplify_spelling(own), &known));
    return index;
  }();
  const std::string simple = simplify_spelling(spelling);
  const auto [begin, end] = by_folded_spelling.equal_range(fold_name(simple));
  std::vector<const KnownUnit *> matches;
  for (auto match = begin; match != end; ++match)
    matches.insert(match->second.first == simple ? matches.begin() : matches.end(), match->second.second);
  return matches;
}
} // namespace

std::optional<Unit> find_unit(const std::string &spelling, const Measure measure)
{
  const std::vector<const KnownUnit *> matches = find_matches(spelling);
  if (measure == Measure::unspecified)
    return matches.empty() || matches.front()->unit == Unit{} ? std::optional(Unit{}) : std::nullopt;
  for (const KnownUnit *known : matches)
    if (known->measure == measure)
      return known->unit;
  return spelling.empty() ? std::optional(Unit{}) : std::nullopt;
}

std::optional<Measure> find_measure(const std::string &spelling)
{
  const std::vector<const KnownUnit *> matches = find_matches(spelling);
  return matches.empty() || parse_number(spelling) ? std::nullopt : std::optional(matches.front()->measure);
}

std::string get_si_unit(const Measure measure)
{
  if (measure == Measure::unspecified)
    return "";
  return std::find_if(known_units.begin(), known_units.end(),
                      [&](const KnownUnit &known) { return known.measure == measure; })
      ->spellings.front();
}

std::string list_units(const Measure measure)
{
  if (measure == Measure::unspecified)
    return "the SI units, or be left out, since the values of a custom field are not converted";
  std::vector<std::string> names;
  for (const KnownUnit &known : known_units)
    if (known.measure == measure)
      names.push_back(known.spellings.front());
  return boost::join(names, ", ");
}
} // namespace dealpinn
