#include "fe_reference/physics/law.h"

namespace dealpinn
{
LawRegistry &viscosity_models()
{
  static LawRegistry registry;
  return registry;
}

LawRegistry &temperature_models()
{
  static LawRegistry registry;
  return registry;
}
} // namespace dealpinn
