#include "fe_reference/problem/formula.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/problem/compiled_expressions.h"

#include <boost/algorithm/string.hpp>

namespace dealpinn
{
namespace
{
/// Splits at the commas outside parentheses.
std::vector<std::string> split_definitions(const std::string &text)
{
  std::vector<std::string> definitions;
  std::ptrdiff_t depth = 0;
  for (const std::string &piece : split_list(text, ','))
  {
    if (depth > 0)
      definitions.back() += ", " + piece;
    else
      definitions.push_back(piece);
    depth += std::count(piece.begin(), piece.end(), '(') - std::count(piece.begin(), piece.end(), ')');
  }
  return definitions;
}

/// The definition of each constant, in terms of `unknowns` alone.
std::vector<Expression> expand_definitions(const Constants &constants, const std::set<ParameterId> &unknowns)
{
  std::vector<Expression> expanded;
  for (unsigned id = 0; id < constants.definitions.size(); ++id)
    expanded.push_back(unknowns.count(id) != 0 ? Variable{Variable::Kind::parameter, id}
                                               : constants.definitions[id].substitute(
                                                     [&](const Variable &earlier) { return expanded[earlier.index]; }));
  return expanded;
}
} // namespace

bool is_valid_symbol_name(const std::string &name)
{
  return !name.empty() && !boost::is_digit()(name[0]) && boost::all(name, boost::is_alnum() || boost::is_any_of("_")) &&
         std::count(axis_names.begin(), axis_names.end(), name) == 0;
}

Symbols Constants::get_symbols() const
{
  Symbols symbols;
  for (unsigned axis = 0; axis < axis_names.size(); ++axis)
    symbols.emplace(axis_names[axis], Variable{Variable::Kind::coordinate, axis});
  for (unsigned id = 0; id < names.size(); ++id)
    symbols[names[id]] = Variable{Variable::Kind::parameter, id};
  return symbols;
}

Expression Constants::expand(const Expression &expression, const std::set<ParameterId> &unknowns) const
{
  const std::vector<Expression> expanded = expand_definitions(*this, unknowns);
  return expression.substitute(
      [&](const Variable &variable) -> Expression
      { return variable.kind == Variable::Kind::parameter ? expanded[variable.index] : variable; });
}

std::vector<double> Constants::get_values() const
{
  std::vector<double> values;
  for (const Expression &definition : expand_definitions(*this, {}))
    values.push_back(definition.get_constant().value_or(NAN));
  return values;
}

Constants parse_constants(const std::string &definitions)
{
  Constants constants;
  Symbols symbols;
  for (const std::string &definition : split_definitions(definitions))
  {
    const std::size_t equals = definition.find('=');
    const std::string name = boost::trim_copy(definition.substr(0, equals));
    if (equals == std::string::npos || !is_valid_symbol_name(name))
      throw InputError(fmt::format("'{}' is not 'name = formula', with a name of letters, digits and '_' other than "
                                   "x, y and z.",
                                   definition));
    constants.definitions.push_back(parse_formula(boost::trim_copy(definition.substr(equals + 1)), symbols));
    symbols[name] = Variable{Variable::Kind::parameter, static_cast<unsigned>(constants.names.size())};
    constants.names.push_back(name);
  }
  return constants;
}

Quantity parse_quantity(const std::string &text, const Constants &constants)
{
  if (const std::optional<double> number = parse_number(text))
    return *number;
  const Expression expression = constants.expand(parse_formula(text, constants.get_symbols()));
  if (const std::optional<double> value = expression.get_constant())
    return *value;
  Quantity result(
      [compiled = std::make_shared<const CompiledExpressions>(std::vector{expression})](const Point &point)
      {
        thread_local std::vector<double> values;
        compiled->evaluate(
            1, [&](const Variable &coordinate, std::size_t /*point*/) { return point[coordinate.index]; }, values);
        return values.front();
      });
  result.source = text;
  return result;
}

Syntax<Quantity> quantity(const Range &range, const Constants &constants)
{
  const auto parse = [range, &constants](const std::string &given)
  {
    Quantity value;
    try
    {
      value = parse_quantity(given, constants);
    }
    catch (const InputError &error)
    {
      throw BadValue(std::string("must be a number or a formula. ") + error.what());
    }
    if (!value.formula && !(std::isfinite(value.constant.value) && range.contains(value.constant)))
      throw BadValue("must be " + range.describe());
    return value;
  };
  return {range.describe() + ", or a formula", parse,
          [](const Quantity &value) { return value.formula ? value.source : fmt::to_string(value.constant.value); }};
}
} // namespace dealpinn
