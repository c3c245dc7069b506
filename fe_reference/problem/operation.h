#pragma once

#include "fe_reference/problem/expression.h"

#include <string>

namespace dealpinn
{
/// An operator or a function of up to three arguments.
struct Operation
{
  /// Applies it to `count` consecutive values of each argument.
  void (*evaluate)(std::size_t count, const std::array<const double *, 3> &arguments, double *results);

  /// For each argument, the formula of the partial derivative in the arguments a, b and c.
  std::vector<const char *> partials;

  bool is_piecewise_constant = false;
};

/// Null if there is none of this name.
const Operation *find_operation(const std::string &name);

/// A constant, a variable, or an operation on arguments.
struct Expression::Node
{
  double constant = 0;
  std::optional<Variable> variable{};
  const Operation *operation = nullptr;
  std::vector<Expression> arguments{};
};
} // namespace dealpinn
