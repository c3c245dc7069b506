#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

namespace dealpinn
{
/// An input of an Expression.
struct Variable
{
  enum class Kind
  {
    coordinate, ///< `index` is the axis
    normal,     ///< the same, for the outward unit normal
    parameter,  ///< `index` is a ParameterId
    field       ///< `index` is the position among the problem's fields
  };

  /// The derivative of this field variable along `axis`. Its order must be below 2.
  Variable get_derivative(unsigned axis) const;

  auto get_key() const { return std::tie(kind, index, order, axes); }
  bool operator<(const Variable &other) const { return get_key() < other.get_key(); }
  bool operator==(const Variable &other) const { return get_key() == other.get_key(); }

  Kind kind;
  unsigned index;
  unsigned order = 0;             ///< of a field's derivative in space
  std::array<unsigned, 2> axes{}; ///< of that derivative, in ascending order
};

struct Operation;

/// An immutable symbolic formula. Its operators fold constants, and copies share their nodes.
class Expression
{
public:
  Expression(double value = 0);
  Expression(const Variable &variable);
  Expression(const Operation &operation, std::vector<Expression> arguments);

  /// The value of a formula without variables.
  std::optional<double> get_constant() const;
  std::set<Variable> get_variables() const;

  /// Whether it may be discontinuous in the variables of this kind, while the others are fixed.
  bool has_jump_in(Variable::Kind kind) const;
  bool has_spatial_jump() const { return has_jump_in(Variable::Kind::coordinate); }

  /// The partial derivative.
  Expression differentiate(const Variable &variable) const;

  /// The total derivative in space, which raises the order of each field variable by one.
  Expression differentiate_along(unsigned axis) const;

  /// With each variable replaced by the result of `get_replacement`, which may be that variable.
  Expression substitute(const std::function<Expression(const Variable &)> &get_replacement) const;

  struct Node;
  const Node &get_node() const { return *node; }

private:
  std::shared_ptr<const Node> node;
};

Expression operator+(const Expression &left, const Expression &right);
Expression operator-(const Expression &left, const Expression &right);
Expression operator*(const Expression &left, const Expression &right);
Expression operator/(const Expression &left, const Expression &right);
Expression operator-(const Expression &operand);

/// A function of the formula syntax, such as "exp", "pow", "min" or "if", or an operator such as "<".
Expression call_function(const std::string &name, std::vector<Expression> arguments);
} // namespace dealpinn
