#include "tests/scratch.h"

#include "fe_reference/base/parameter_file.h"
#include "fe_reference/problem/formula.h"

#include <deal.II/base/function_parser.h>
#include <deal.II/base/parameter_handler.h>

#include <future>
#include <random>

namespace dealpinn
{
namespace
{
void expect_function_parser_value(const std::string &formula)
{
  dealii::FunctionParser<3> expected;
  expected.initialize("x,y,z", formula, {{"a", 0.3}, {"pi", M_PI}, {"Pi", M_PI}});
  const Quantity actual = parse_quantity(formula, parse_constants("a = 0.3"));
  for (const Point &point : {Point{0.2, 0.7, -0.5}, Point{0.9, 0.4, 2.5}, Point{0.5, 0.5, -1.5}})
  {
    const double value = expected.value({point[0], point[1], point[2]});
    ASSERT_TRUE(std::isfinite(value)) << formula;
    EXPECT_NEAR(actual(point), value, 1e-12 * (1 + std::abs(value))) << formula;
  }
}

/// Each `@` of a random pattern becomes a formula of less depth.
std::string generate_formula(std::mt19937 &generator, const unsigned depth) // NOLINT(misc-no-recursion): a tree
{
  static const std::vector<std::string> leaves{"x", "y", "z", "a", "0", "2", "1.5e-1"};
  // The optimiser of muParser truncates the operands of && and || to integers if both are constant.
  static const std::vector<std::string> patterns{
      "@ + @",   "@*@",        "(@) - (@)",          "(-(@))",           "(@ < @)",
      "(@ & @)", "@ | @",      "(@ && (@ + 0 * x))", "@ || (@ + 0 * x)", "if (@, @, @)",
      "int(@)",  "floor  (@)", "pow(@, 2)",          "(@ ? @ : @)",      "max(@, @)"};
  if (depth == 0)
    return leaves[generator() % leaves.size()];
  std::string formula;
  for (const char character : patterns[generator() % patterns.size()])
    formula += character == '@' ? generate_formula(generator, depth - 1) : std::string(1, character);
  return formula;
}

TEST(Formulas, FunctionsEqualThoseOfFunctionParser)
{
  for (const std::string name :
       {"sin",  "cos",   "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "atanh",
        "log2", "log10", "log", "ln",   "exp",  "sqrt", "cot",  "csc",  "sec",  "erfc"})
    expect_function_parser_value(name + " (x)");
  for (const std::string name : {"sign", "rint", "abs", "int", "ceil", "floor"})
    expect_function_parser_value(name + "\t(z)");
  for (const std::string name : {"atan2", "min", "max", "sum", "avg", "pow"})
    expect_function_parser_value(name + "(x, z)");
  for (const char *formula :
       {"acosh(1 + x)", "if(x, 1, 2)", "x>0.3&y<0.6|z<-1", "-x^2 + 2^-y", "2^x^y", "x - y - 2 / x / y * -z",
        "x > y ? 1 : z > 0 ? 2 : 3", "Pi * _e - pi", "x == y ? a : x != 0.2", "x >= y & x <= 0.5"})
    expect_function_parser_value(formula);
}

TEST(Formulas, RandomFormulasEqualThoseOfFunctionParser)
{
  std::mt19937 generator(1);
  for (unsigned trial = 0; trial < 300; ++trial)
    expect_function_parser_value(generate_formula(generator, 1 + trial % 3));
}

TEST(Formulas, DerivativesEqualCentralDifferences)
{
  std::vector<std::string> formulas{"x^y",
                                    "atan2(x, y)",
                                    "y / x",
                                    "min(x, y) * max(x, y)",
                                    "acosh(1 + x)",
                                    "avg(x, y, x * x)",
                                    "x < y ? x^3 : sqrt(-1)",
                                    "if(x > y, log(-1), x^-2)"};
  for (const std::string name :
       {"sin",   "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "atanh", "log2",
        "log10", "log", "ln",  "exp",  "sqrt", "cot",  "csc",  "sec",  "erf",  "erfc",  "abs",   "floor"})
    formulas.push_back(name + "(x * y)");
  const auto evaluate = [](const Expression &expression, const Point &point)
  { return expression.substitute([&](const Variable &axis) { return point.at(axis.index); }).get_constant().value(); };
  const Point point{0.3, 0.7, 0};
  for (const std::string &formula : formulas)
    for (const unsigned axis : {0, 1})
    {
      const Expression expression = parse_formula(formula, Constants().get_symbols());
      Point step{};
      step.at(axis) = 1e-6;
      const double expected =
          (evaluate(expression, add_scaled(point, 1, step)) - evaluate(expression, add_scaled(point, -1, step))) / 2e-6;
      EXPECT_NEAR(evaluate(expression.differentiate_along(axis), point), expected, 1e-7 * (1 + std::abs(expected)))
          << formula;
    }
}

TEST(Formulas, ErrorsNameTheirCause)
{
  for (const auto &[formula, cause] : std::map<std::string, std::string>{{"2 x", "operator"},
                                                                         {"(x", "')'"},
                                                                         {"x +", "missing"},
                                                                         {"x = 1", "=="},
                                                                         {"t", "steady"},
                                                                         {"sin(x, y)", "2 arguments"},
                                                                         {"1e999", "finite"},
                                                                         {std::string(500, '(') + "1", "nested"}})
    EXPECT_THAT([text = formula] { parse_quantity(text, {}); }, refuses(cause));
}

TEST(Formulas, RandomFieldsAreUniformAndReproducible)
{
  for (const char *formula : {"rand()", "rand_seed (3)"})
  {
    const Quantity field = parse_quantity(formula, {});
    std::array<unsigned, 4> counts{};
    for (unsigned k = 0; k < 4000; ++k)
      ++counts.at(static_cast<std::size_t>(4 * field({1e-3 * k, 0, 0})));
    EXPECT_THAT(counts, testing::Each(testing::AllOf(testing::Gt(880U), testing::Lt(1120U)))) << formula;
    EXPECT_EQ(field({1, 2, 3}), parse_quantity(formula, {})({1, 2, 3}));
  }
}

TEST(Formulas, ConstantsMayHoldCommasAndComparisons)
{
  EXPECT_EQ(parse_constants("a = max(1, 2), b=if(a == 2, pow(a, min(3, 4)), 0), c = a <= b").get_values(),
            (std::vector{2.0, 8.0, 1.0}));
  EXPECT_THAT([] { parse_constants("a = 1,5"); }, refuses("'5'"));
  EXPECT_THAT([] { parse_constants("a = max(1, 2"); }, refuses("max(1, 2"));
  EXPECT_THAT([] { parse_quantity("1,5 * x", {}); }, refuses("decimal point"));
}

TEST(Formulas, ThreadsEvaluateConcurrently)
{
  const Quantity quantity = parse_quantity("x + 2 * y", {});
  const auto count_mismatches = [&](const double y)
  {
    unsigned count = 0;
    for (unsigned k = 0; k < 100'000; ++k)
      count += quantity({1.0 * k, y, 0}) == k + 2 * y ? 0 : 1;
    return count;
  };
  std::future<unsigned> other = std::async(std::launch::async, count_mismatches, 1);
  EXPECT_EQ(count_mismatches(2), 0U);
  EXPECT_EQ(other.get(), 0U);
}

using ParameterSyntax = Scratch;

TEST_F(ParameterSyntax, ValuesEqualThoseOfParameterHandler)
{
  for (const std::string body : {"set A b = 1", "\tset   A b=x = y  # comment", "SET A b = 1\nset A b = 2",
                                 "set A b =", "set A b = 1, \\\n   2,\\\n3", "# set A b = 1\n\nset A b = 2\r"})
  {
    const std::string text = "subsection S\n" + body + "\nend # of S\n";
    dealii::ParameterHandler expected;
    expected.enter_subsection("S");
    expected.declare_entry("A b", "default");
    expected.leave_subsection();
    expected.parse_input_from_string(text);
    const Input input = read_parameter_file(write("case.prm", text));
    ASSERT_NE(input.find("S/A b"), nullptr) << body;
    EXPECT_EQ(input.find("S/A b")->value, expected.get({"S"}, "A b")) << body;
  }
}

TEST_F(ParameterSyntax, BackslashNeverDiscardsAStatement)
{
  EXPECT_EQ(read_parameter_file(write("case.prm", "# in C:\\runs\\\nset A = 1\n")).assignments.size(), 1U);
  EXPECT_THAT([&] { read_parameter_file(write("case.prm", "set A = C:\\runs\\\nset B = 1\n")); },
              refuses("case.prm:1:", "'set B = 1'"));
}
} // namespace
} // namespace dealpinn
