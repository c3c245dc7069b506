#pragma once

#include "fe_reference/problem/compiled_expressions.h"
#include "fe_reference/problem/generic_problem.h"

namespace dealpinn
{
/// A field's value (channel 0) or its derivative along an axis (channel 1 + axis).
struct FieldChannel
{
  unsigned field;
  unsigned channel;
};

/// The integrand Σ coefficient × test function of a weak form, and its derivatives by the fields. It omits each term
/// that is identically zero.
struct WeakForm
{
  /// `terms` are the coefficient of each channel of the test functions.
  explicit WeakForm(const std::vector<std::pair<FieldChannel, Expression>> &terms);

  std::vector<FieldChannel> tests;                              ///< of each coefficient
  std::vector<std::pair<FieldChannel, FieldChannel>> couplings; ///< the test and the trial function of each derivative
  CompiledExpressions coefficients;
  CompiledExpressions linearisation; ///< the coefficients, then the derivatives
  bool is_linear = true;             ///< no derivative depends on a field
};

/// -flux·grad v - source v.
WeakForm make_cell_form(const GenericProblem &problem);

/// The outward flux × v, for each field with a flux condition on `boundary`. With `includes_all`, the other fields have
/// the normal flux of their own equations.
WeakForm make_boundary_form(const GenericProblem &problem, std::size_t boundary, bool includes_all);
} // namespace dealpinn
