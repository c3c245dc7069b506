#include "fe_reference/base/range.h"

#include <fmt/format.h>

namespace dealpinn
{
std::string Range::describe() const
{
  if (std::isfinite(upper))
    return fmt::format("a number from {} to {}", lower, upper);
  if (!std::isfinite(lower))
    return "a number";
  return fmt::format("a number {} {}{}", includes_lower ? "of at least" : "greater than", lower,
                     lower == absolute_temperature.lower ? " (in K, not °C)" : "");
}
} // namespace dealpinn
