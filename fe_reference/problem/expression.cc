#include "fe_reference/problem/formula.h"
#include "fe_reference/problem/operation.h"

#include <algorithm>
#include <unordered_map>

namespace dealpinn
{
namespace
{
/// `combine(expression, the results for its arguments)` for `root`. It is called once for each shared node.
template <typename Result, typename Combine>
Result fold_graph(const Expression &root, const Combine &combine)
{
  std::unordered_map<const Expression::Node *, Result> results;
  const auto visit = [&](const auto &self, const Expression &expression) -> Result
  {
    if (const auto found = results.find(&expression.get_node()); found != results.end())
      return found->second;
    std::vector<Result> argument_results;
    for (const Expression &argument : expression.get_node().arguments)
      argument_results.push_back(self(self, argument));
    return results.emplace(&expression.get_node(), combine(expression, argument_results)).first->second;
  };
  return visit(visit, root);
}

/// The chain rule, from the derivative of each variable.
Expression apply_chain_rule(const Expression &root, const std::function<Expression(const Variable &)> &get_seed)
{
  const auto combine = [&](const Expression &expression, const std::vector<Expression> &derivatives)
  {
    const Expression::Node &node = expression.get_node();
    Expression sum = node.variable ? get_seed(*node.variable) : 0;
    Symbols arguments;
    for (std::size_t k = 0; k < node.arguments.size(); ++k)
      arguments.emplace(std::string(1, "abc"[k]), node.arguments[k]);
    for (std::size_t k = 0; k < derivatives.size(); ++k)
      if (derivatives[k].get_constant() != 0)
        sum = sum +
              call_function("chain product", {parse_formula(node.operation->partials[k], arguments), derivatives[k]});
    return sum;
  };
  return fold_graph<Expression>(root, combine);
}

/// A simpler equivalent of an operation on `left` and `right`, if there is one.
std::optional<Expression> simplify_binary(const Operation *operation, const Expression &left, const Expression &right)
{
  const std::optional<double> a = left.get_constant();
  const std::optional<double> b = right.get_constant();
  const bool is_product = operation == find_operation("*") || operation == find_operation("chain product");
  const bool is_power = operation == find_operation("pow");
  if ((is_product && (a == 0 || b == 0)) || (operation == find_operation("-") && &left.get_node() == &right.get_node()))
    return Expression(0);
  if ((is_product && a == 1) || (operation == find_operation("+") && a == 0))
    return right;
  if (((is_product || is_power || operation == find_operation("/")) && b == 1) ||
      ((operation == find_operation("+") || operation == find_operation("-")) && b == 0))
    return left;
  if (is_power && b == 0)
    return Expression(1);
  if (is_power && b == 2)
    return left * left;
  return std::nullopt;
}
} // namespace

Variable Variable::get_derivative(const unsigned axis) const
{
  Variable derivative = *this;
  derivative.axes.at(derivative.order++) = axis;
  std::sort(derivative.axes.begin(), derivative.axes.begin() + derivative.order);
  return derivative;
}

Expression::Expression(const double value) : node(std::make_shared<const Node>(Node{value})) {}

Expression::Expression(const Variable &variable) : node(std::make_shared<const Node>(Node{0, variable})) {}

Expression::Expression(const Operation &operation, std::vector<Expression> arguments)
{
  if (std::all_of(arguments.begin(), arguments.end(), [](const Expression &item) { return item.get_constant(); }))
  {
    std::array<double, 4> values{};
    std::transform(arguments.begin(), arguments.end(), values.begin(),
                   [](const Expression &item) { return item.node->constant; });
    operation.evaluate(1, {values.data(), &values[1], &values[2]}, &values[3]);
    *this = values[3];
  }
  else if (const std::optional<Expression> simpler =
               arguments.size() == 2 ? simplify_binary(&operation, arguments[0], arguments[1]) : std::nullopt)
    *this = *simpler;
  else
    node = std::make_shared<const Node>(Node{0, std::nullopt, &operation, std::move(arguments)});
}

std::optional<double> Expression::get_constant() const
{
  return node->variable || node->operation != nullptr ? std::nullopt : std::optional(node->constant);
}

std::set<Variable> Expression::get_variables() const
{
  std::set<Variable> variables;
  fold_graph<bool>(*this, [&](const Expression &expression, const std::vector<bool> & /*unused*/)
                   { return expression.node->variable && variables.insert(*expression.node->variable).second; });
  return variables;
}

bool Expression::has_jump_in(const Variable::Kind kind) const
{
  bool has_jump = false;
  const auto has_dependency = [&](const Expression &expression, const std::vector<bool> &dependencies)
  {
    const Node &own = *expression.node;
    const bool by_argument = std::find(dependencies.begin(), dependencies.end(), true) != dependencies.end();
    const bool is_selection = own.operation == find_operation("if") || own.operation == find_operation("? :");
    has_jump |= is_selection ? dependencies[0] : by_argument && own.operation->is_piecewise_constant;
    return by_argument || (own.variable && own.variable->kind == kind);
  };
  fold_graph<bool>(*this, has_dependency);
  return has_jump;
}

Expression Expression::differentiate(const Variable &variable) const
{
  return apply_chain_rule(*this, [&](const Variable &other) { return other == variable ? 1 : 0; });
}

Expression Expression::differentiate_along(const unsigned axis) const
{
  return apply_chain_rule(*this,
                          [&](const Variable &variable) -> Expression
                          {
                            if (variable.kind == Variable::Kind::field)
                              return variable.get_derivative(axis);
                            return variable == Variable{Variable::Kind::coordinate, axis} ? 1 : 0;
                          });
}

Expression Expression::substitute(const std::function<Expression(const Variable &)> &get_replacement) const
{
  return fold_graph<Expression>(*this,
                                [&](const Expression &expression, const std::vector<Expression> &arguments)
                                {
                                  const Node &own = *expression.node;
                                  if (own.variable)
                                    return get_replacement(*own.variable);
                                  return own.operation != nullptr ? Expression(*own.operation, arguments) : expression;
                                });
}

Expression call_function(const std::string &name, std::vector<Expression> arguments)
{
  const Operation *operation = find_operation(name);
  if (operation == nullptr || operation->partials.size() != arguments.size())
    throw std::invalid_argument(fmt::format("There is no function '{}' of {} arguments.", name, arguments.size()));
  return {*operation, std::move(arguments)};
}

Expression operator+(const Expression &left, const Expression &right)
{
  return call_function("+", {left, right});
}

Expression operator-(const Expression &left, const Expression &right)
{
  return call_function("-", {left, right});
}

Expression operator*(const Expression &left, const Expression &right)
{
  return call_function("*", {left, right});
}

Expression operator/(const Expression &left, const Expression &right)
{
  return call_function("/", {left, right});
}

Expression operator-(const Expression &operand)
{
  return -1 * operand;
}
} // namespace dealpinn
