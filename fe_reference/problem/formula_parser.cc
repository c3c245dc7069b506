#include "fe_reference/base/errors.h"
#include "fe_reference/problem/formula.h"
#include "fe_reference/problem/operation.h"

#include <charconv>

// muParser itself is not used, since it can neither differentiate a formula nor evaluate one on several threads.
namespace dealpinn
{
namespace
{
constexpr std::size_t max_formula_length = 20000; // as in muParser
constexpr unsigned max_nesting_depth = 200;

/// The binary operators with muParser's precedences. A longer spelling comes before its prefix.
constexpr std::array<std::pair<std::string_view, int>, 15> binary_operators{{{"||", 1},
                                                                             {"|", 1},
                                                                             {"&&", 2},
                                                                             {"&", 2},
                                                                             {"<=", 3},
                                                                             {">=", 3},
                                                                             {"==", 3},
                                                                             {"!=", 3},
                                                                             {"<", 3},
                                                                             {">", 3},
                                                                             {"+", 4},
                                                                             {"-", 4},
                                                                             {"*", 5},
                                                                             {"/", 5},
                                                                             {"^", 6}}};
constexpr int power_precedence = 6; // above that of a sign, and associative to the right

/// Precedence climbing.
class FormulaParser
{
public:
  FormulaParser(const std::string &text_, const Symbols &symbols_) : text(text_), symbols(symbols_) {}

  Expression parse_text()
  {
    if (text.size() > max_formula_length)
      throw InputError(fmt::format("A formula may have {} characters, not {}.", max_formula_length, text.size()));
    Expression result = parse_conditional();
    if (accept_token(","))
      throw InputError(fmt::format(
          "'{}' is more than one formula. Write a decimal point, and semicolons between components.", text));
    if (position < text.size())
      throw_unexpected("an operator");
    return result;
  }

private:
  [[noreturn]] void throw_error(const std::string &cause) const
  {
    throw InputError(fmt::format("'{}' is not a formula: {}.", text, cause));
  }

  [[noreturn]] void throw_unexpected(const std::string &expected) const
  {
    if (position == text.size())
      throw_error(expected + " is missing at its end");
    if (text[position] == '=')
      throw InputError(fmt::format("'{}' has a single '='. To compare, write '=='.", text));
    throw_error(fmt::format("{} is missing before '{}'", expected, text.substr(position)));
  }

  /// Skips whitespace first.
  bool is_at_token(const std::string_view token)
  {
    position = std::min(text.find_first_not_of(" \t\r\n", position), text.size());
    return text.compare(position, token.size(), token) == 0;
  }

  bool accept_token(const std::string_view token)
  {
    const bool is_there = is_at_token(token);
    position += is_there ? token.size() : 0;
    return is_there;
  }

  void require_token(const std::string_view token)
  {
    if (!accept_token(token))
      throw_unexpected(fmt::format("'{}'", token));
  }

  Expression parse_conditional()
  {
    Expression result = parse_binary(0);
    if (!accept_token("?"))
      return result;
    ++depth;
    const Expression if_true = parse_conditional();
    require_token(":");
    result = call_function("? :", {result, if_true, parse_conditional()});
    --depth;
    return result;
  }

  Expression parse_binary(const int min_precedence)
  {
    if (++depth > max_nesting_depth)
      throw_error(fmt::format("it is nested more than {} times", max_nesting_depth));
    Expression result = parse_operand();
    for (;;)
    {
      const auto *const found = std::find_if(binary_operators.begin(), binary_operators.end(),
                                             [&](const auto &entry) { return is_at_token(entry.first); });
      if (found == binary_operators.end() || found->second < min_precedence)
        break;
      position += found->first.size();
      result = call_function(found->first == "^" ? "pow" : std::string(found->first),
                             {result, parse_binary(std::min(found->second + 1, power_precedence))});
    }
    --depth;
    return result;
  }

  Expression parse_operand()
  {
    if (accept_token("-"))
      return -parse_binary(power_precedence);
    if (accept_token("+"))
      return parse_binary(power_precedence);
    if (accept_token("("))
    {
      Expression inner = parse_conditional();
      require_token(")");
      return inner;
    }
    const std::size_t start = position;
    if (std::isdigit(static_cast<unsigned char>(text[start])) != 0 || text[start] == '.')
    {
      double value = 0;
      const auto [end, error] = std::from_chars(text.data() + start, text.data() + text.size(), value);
      if (error != std::errc())
        throw_unexpected("a finite number");
      position = end - text.data();
      return value;
    }
    while (std::isalnum(static_cast<unsigned char>(text[position])) != 0 || text[position] == '_')
      ++position;
    if (position == start)
      throw_unexpected("a number or a name");
    const std::string name = text.substr(start, position - start);
    return accept_token("(") ? parse_call(name) : get_symbol(name);
  }

  Expression get_symbol(const std::string &name) const
  {
    if (const auto found = symbols.find(name); found != symbols.end())
      return found->second;
    if (name == "pi" || name == "Pi" || name == "_pi" || name == "_e")
      return name == "_e" ? M_E : M_PI;
    std::string known_names = "pi";
    for (const auto &[known_name, meaning] : symbols)
      known_names += ", " + known_name;
    throw_error(fmt::format("the name '{}' is not defined{}. The names are: {}", name,
                            name == "t" ? ", since the problem is steady" : "", known_names));
  }

  Expression parse_call(const std::string &name)
  {
    const std::size_t call_position = position;
    std::vector<Expression> arguments;
    if (!is_at_token(")"))
      do
        arguments.push_back(parse_conditional());
      while (accept_token(","));
    require_token(")");

    if ((name == "rand" && arguments.empty()) || (name == "rand_seed" && arguments.size() == 1))
      return make_random_field(call_position, arguments.empty() ? 0 : arguments[0]);
    if ((name == "min" || name == "max" || name == "sum" || name == "avg") && !arguments.empty())
    {
      Expression result = arguments[0];
      for (std::size_t k = 1; k < arguments.size(); ++k)
        result = call_function(name[0] == 'm' ? name : "+", {result, arguments[k]});
      return result / static_cast<double>(name == "avg" ? arguments.size() : 1);
    }
    const Operation *operation = find_operation(name);
    if (operation == nullptr || operation->partials.size() != arguments.size())
      throw_error(fmt::format("there is no function '{}' of {} arguments", name, arguments.size()));
    return {*operation, arguments};
  }

  /// Each call in a formula, and each constant, has its own random numbers.
  Expression make_random_field(const std::size_t call_position, const Expression &seed) const
  {
    const auto get_coordinate = [&](const char *name)
    { return symbols.count(name) != 0 ? symbols.at(name) : static_cast<double>(symbols.size()); };
    const Expression key =
        call_function("uniform hash", {static_cast<double>(call_position), seed, get_coordinate("x")});
    return call_function("uniform hash", {key, get_coordinate("y"), get_coordinate("z")});
  }

  const std::string &text;
  const Symbols &symbols;
  std::size_t position = 0;
  unsigned depth = 0;
};
} // namespace

Expression parse_formula(const std::string &text, const Symbols &symbols)
{
  return FormulaParser(text, symbols).parse_text();
}
} // namespace dealpinn
