#include "fe_reference/problem/operation.h"

#include <cmath>
#include <cstring>
#include <map>
#include <random>

namespace dealpinn
{
namespace
{
/// FunctionParser rounds a condition to the nearest integer.
bool is_true(const double condition)
{
  return std::round(condition) != 0;
}

/// Uniform in [0, 1), and a function of the arguments alone, so that all ranks, steps and runs see the same field.
double draw_uniform(const std::array<double, 3> &arguments)
{
  std::array<std::uint32_t, 6> words{};
  std::memcpy(words.data(), arguments.data(), sizeof(words));
  std::array<std::uint32_t, 1> bits{};
  std::seed_seq(words.begin(), words.end()).generate(bits.begin(), bits.end());
  return std::ldexp(bits[0], -32);
}

// The loop of Operation::evaluate for a formula in a, b and c.
#define DEALPINN_KERNEL(...)                                                                                           \
  [](const std::size_t count, const std::array<const double *, 3> &arguments, double *results)                         \
  {                                                                                                                    \
    for (std::size_t i = 0; i < count; ++i)                                                                            \
    {                                                                                                                  \
      [[maybe_unused]] const auto [a, b, c] = std::array{arguments[0][i], arguments[1][i], arguments[2][i]};           \
      results[i] = (__VA_ARGS__);                                                                                      \
    }                                                                                                                  \
  }

/// Those of muParser, and those that deal.II's FunctionParser adds. Formulas can't spell a name that has a blank.
std::map<std::string, Operation> list_operations()
{
  return {{"+", {DEALPINN_KERNEL(a + b), {"1", "1"}}},
          {"-", {DEALPINN_KERNEL(a - b), {"1", "-1"}}},
          {"*", {DEALPINN_KERNEL(a * b), {"b", "a"}}},
          {"/", {DEALPINN_KERNEL(a / b), {"1 / b", "-a / (b * b)"}}},
          {"pow", {DEALPINN_KERNEL(std::pow(a, b)), {"b * a^(b - 1)", "a == 0 ? 0 : a^b * log(a)"}}},
          // In the chain rule, a zero factor cancels an infinite one, as for sqrt(u * u) at u = 0.
          {"chain product", {DEALPINN_KERNEL(a == 0 || b == 0 ? 0 : a * b), {"b", "a"}}},
          {"? :", {DEALPINN_KERNEL(a != 0 ? b : c), {"0", "a != 0", "a == 0"}}},
          {"if", {DEALPINN_KERNEL(is_true(a) ? b : c), {"0", "int(a) != 0", "int(a) == 0"}}},
          {"min", {DEALPINN_KERNEL(std::min(a, b)), {"a <= b", "a > b"}}},
          {"max", {DEALPINN_KERNEL(std::max(a, b)), {"a >= b", "a < b"}}},
          {"abs", {DEALPINN_KERNEL(std::abs(a)), {"sign(a)"}}},
          {"sqrt", {DEALPINN_KERNEL(std::sqrt(a)), {"0.5 / sqrt(a)"}}},
          {"exp", {DEALPINN_KERNEL(std::exp(a)), {"exp(a)"}}},
          {"log", {DEALPINN_KERNEL(std::log(a)), {"1 / a"}}},
          {"ln", {DEALPINN_KERNEL(std::log(a)), {"1 / a"}}},
          {"log2", {DEALPINN_KERNEL(std::log2(a)), {"1 / (a * log(2))"}}},
          {"log10", {DEALPINN_KERNEL(std::log10(a)), {"1 / (a * log(10))"}}},
          {"sin", {DEALPINN_KERNEL(std::sin(a)), {"cos(a)"}}},
          {"cos", {DEALPINN_KERNEL(std::cos(a)), {"-sin(a)"}}},
          {"tan", {DEALPINN_KERNEL(std::tan(a)), {"sec(a)^2"}}},
          {"cot", {DEALPINN_KERNEL(1 / std::tan(a)), {"-csc(a)^2"}}},
          {"csc", {DEALPINN_KERNEL(1 / std::sin(a)), {"-csc(a) * cot(a)"}}},
          {"sec", {DEALPINN_KERNEL(1 / std::cos(a)), {"sec(a) * tan(a)"}}},
          {"asin", {DEALPINN_KERNEL(std::asin(a)), {"1 / sqrt(1 - a^2)"}}},
          {"acos", {DEALPINN_KERNEL(std::acos(a)), {"-1 / sqrt(1 - a^2)"}}},
          {"atan", {DEALPINN_KERNEL(std::atan(a)), {"1 / (1 + a^2)"}}},
          {"atan2", {DEALPINN_KERNEL(std::atan2(a, b)), {"b / (a^2 + b^2)", "-a / (a^2 + b^2)"}}},
          {"sinh", {DEALPINN_KERNEL(std::sinh(a)), {"cosh(a)"}}},
          {"cosh", {DEALPINN_KERNEL(std::cosh(a)), {"sinh(a)"}}},
          {"tanh", {DEALPINN_KERNEL(std::tanh(a)), {"1 - tanh(a)^2"}}},
          {"asinh", {DEALPINN_KERNEL(std::asinh(a)), {"1 / sqrt(a^2 + 1)"}}},
          {"acosh", {DEALPINN_KERNEL(std::acosh(a)), {"1 / sqrt(a^2 - 1)"}}},
          {"atanh", {DEALPINN_KERNEL(std::atanh(a)), {"1 / (1 - a^2)"}}},
          {"erf", {DEALPINN_KERNEL(std::erf(a)), {"2 / sqrt(pi) * exp(-a^2)"}}},
          {"erfc", {DEALPINN_KERNEL(std::erfc(a)), {"-2 / sqrt(pi) * exp(-a^2)"}}},
          {"sign", {DEALPINN_KERNEL(a > 0 ? 1 : (a < 0 ? -1 : 0)), {"0"}, true}},
          {"rint", {DEALPINN_KERNEL(std::floor(a + 0.5)), {"0"}, true}},
          {"int", {DEALPINN_KERNEL(std::round(a)), {"0"}, true}},
          {"ceil", {DEALPINN_KERNEL(std::ceil(a)), {"0"}, true}},
          {"floor", {DEALPINN_KERNEL(std::floor(a)), {"0"}, true}},
          {"<", {DEALPINN_KERNEL(a < b), {"0", "0"}, true}},
          {"<=", {DEALPINN_KERNEL(a <= b), {"0", "0"}, true}},
          {">", {DEALPINN_KERNEL(a > b), {"0", "0"}, true}},
          {">=", {DEALPINN_KERNEL(a >= b), {"0", "0"}, true}},
          {"==", {DEALPINN_KERNEL(a == b), {"0", "0"}, true}},
          {"!=", {DEALPINN_KERNEL(a != b), {"0", "0"}, true}},
          {"&&", {DEALPINN_KERNEL(a != 0 && b != 0), {"0", "0"}, true}},
          {"||", {DEALPINN_KERNEL(a != 0 || b != 0), {"0", "0"}, true}},
          {"&", {DEALPINN_KERNEL(is_true(a) && is_true(b)), {"0", "0"}, true}},
          {"|", {DEALPINN_KERNEL(is_true(a) || is_true(b)), {"0", "0"}, true}},
          {"uniform hash", {DEALPINN_KERNEL(draw_uniform({a, b, c})), {"0", "0", "0"}, true}}};
}
} // namespace

const Operation *find_operation(const std::string &name)
{
  static const std::map<std::string, Operation> operations = list_operations();
  const auto found = operations.find(name);
  return found != operations.end() ? &found->second : nullptr;
}
} // namespace dealpinn
