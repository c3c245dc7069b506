#include "fe_reference/generic/weak_form.h"

namespace dealpinn
{
WeakForm::WeakForm(const std::vector<std::pair<FieldChannel, Expression>> &terms)
{
  const auto is_field = [](const Variable &variable) { return variable.kind == Variable::Kind::field; };
  std::vector<Expression> values;
  std::vector<Expression> derivatives;
  for (const auto &[test, coefficient] : terms)
  {
    if (coefficient.get_constant() == 0)
      continue;
    tests.push_back(test);
    values.push_back(coefficient);
    for (const Variable &variable : coefficient.get_variables())
      if (is_field(variable))
      {
        couplings.emplace_back(test, FieldChannel{variable.index, variable.order == 0 ? 0 : 1 + variable.axes[0]});
        const Expression &derivative = derivatives.emplace_back(coefficient.differentiate(variable));
        const std::set<Variable> dependencies = derivative.get_variables();
        is_linear &= std::none_of(dependencies.begin(), dependencies.end(), is_field);
      }
    // A step function of a field has the derivative zero, but is not linear.
    is_linear &= !coefficient.has_jump_in(Variable::Kind::field);
  }
  coefficients = CompiledExpressions(values);
  values.insert(values.end(), derivatives.begin(), derivatives.end());
  linearisation = CompiledExpressions(values);
}

WeakForm make_cell_form(const GenericProblem &problem)
{
  std::vector<std::pair<FieldChannel, Expression>> terms;
  for (unsigned f = 0; f < problem.laws.size(); ++f)
  {
    terms.emplace_back(FieldChannel{f, 0}, -problem.laws[f].source);
    for (unsigned axis = 0; axis < problem.laws[f].flux.size(); ++axis)
      terms.emplace_back(FieldChannel{f, 1 + axis}, -problem.laws[f].flux[axis]);
  }
  return WeakForm(terms);
}

WeakForm make_boundary_form(const GenericProblem &problem, const std::size_t boundary, const bool includes_all)
{
  std::vector<std::pair<FieldChannel, Expression>> terms;
  for (unsigned f = 0; f < problem.laws.size(); ++f)
    if (const Condition &condition = problem.laws[f].conditions[boundary]; condition.kind == ConditionKind::flux)
      terms.emplace_back(FieldChannel{f, 0}, condition.data);
    else if (includes_all)
      terms.emplace_back(FieldChannel{f, 0}, problem.laws[f].get_normal_flux());
  return WeakForm(terms);
}
} // namespace dealpinn
