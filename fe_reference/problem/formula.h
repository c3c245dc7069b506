#pragma once

#include "fe_reference/base/entries.h"
#include "fe_reference/problem/expression.h"
#include "fe_reference/problem/quantity.h"

// Formulas in the syntax of deal.II's FunctionParser, which is that of muParser with some more functions.
namespace dealpinn
{
/// The meaning of each name in a formula.
using Symbols = std::map<std::string, Expression>;

/// Throws InputError.
Expression parse_formula(const std::string &text, const Symbols &symbols);

/// Whether `name` consists of letters, digits and '_', starts with no digit, and is no coordinate.
bool is_valid_symbol_name(const std::string &name);

/// The entry Function constants. The position of a constant is its ParameterId.
struct Constants
{
  /// x, y, z, and each constant as a parameter variable.
  Symbols get_symbols() const;

  /// `expression` with each constant replaced by its definition, except for those in `unknowns`.
  Expression expand(const Expression &expression, const std::set<ParameterId> &unknowns = {}) const;

  std::vector<double> get_values() const;

  std::vector<std::string> names;
  std::vector<Expression> definitions; ///< each in terms of the constants before it
};

/// Reads "name = formula, ...". A formula may use pi and the names before it. Throws InputError.
Constants parse_constants(const std::string &definitions);

/// A formula in x, y, z and the constants. Without x, y and z it is a constant. Threads may call the result at once.
/// Throws InputError.
Quantity parse_quantity(const std::string &text, const Constants &constants);

/// The syntax of an entry that is a number or such a formula. `constants` must outlive it.
Syntax<Quantity> quantity(const Range &range, const Constants &constants);
} // namespace dealpinn
