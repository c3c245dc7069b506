#include <dealpinn/extend.h>

/// Eyring's law: the stress grows with the inverse hyperbolic sine of the shear rate.
struct Eyring
{
  static std::vector<dealpinn::Parameter> parameters()
  {
    return {{"Zero shear viscosity", 1e4, dealpinn::positive, "In Pa s."},
            {"Relaxation time", 1, dealpinn::positive, "In s."}};
  }

  template <typename Number>
  static Number viscosity(const Number &shear_rate, const dealpinn::Values<Number> &values)
  {
    const auto &[plateau, time] = values.template first<2>();
    const Number x = time * shear_rate;
    return plateau * log(x + sqrt(x * x + 1.0)) / x;
  }
};

DEALPINN_REGISTER_VISCOSITY_MODEL(Eyring, "eyring")
