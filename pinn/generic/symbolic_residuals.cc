#include "pinn/generic/symbolic_residuals.h"

#include "fe_reference/problem/compiled_expressions.h"

namespace dealpinn
{
namespace
{
/// The position of a field variable among the jets of a point.
std::size_t get_jet_index(const Variable &variable, const unsigned dim, const std::size_t n_outputs)
{
  const auto [i, j] = variable.axes;
  return std::array{0U, JetShape::channel(i), JetShape{dim, 2}.channel(i, j)}.at(variable.order) * n_outputs +
         variable.index;
}

/// The evaluator of a ResidualSet. The index of a parameter variable is that of an unknown.
class SymbolicEvaluator
{
public:
  SymbolicEvaluator(const std::vector<Expression> &rows, const ResidualCompiler &compiler, const unsigned order)
      : dim(compiler.dim), n_outputs(compiler.n_outputs), n_rows(rows.size()),
        n_jets(JetShape{dim, order}.n_channels() * n_outputs), n_variables(n_jets + compiler.unknowns.size()),
        values_only(rows)
  {
    std::vector<Expression> expressions = rows;
    for (std::size_t row = 0; row < n_rows; ++row)
      for (const Variable &variable : rows[row].get_variables())
        if (variable.kind == Variable::Kind::field || variable.kind == Variable::Kind::parameter)
        {
          expressions.push_back(rows[row].differentiate(variable));
          derivative_indices.push_back(row * n_variables + (variable.kind == Variable::Kind::field
                                                                ? get_jet_index(variable, dim, n_outputs)
                                                                : n_jets + variable.index));
        }
    with_derivatives = CompiledExpressions(expressions);
  }

  void operator()(const CollocationPoints &points, const Batch &batch) const
  {
    const auto get_input = [&](const Variable &variable, const std::size_t i)
    {
      if (variable.kind == Variable::Kind::field)
        return batch.jets[i * n_jets + get_jet_index(variable, dim, n_outputs)];
      if (variable.kind == Variable::Kind::parameter)
        return batch.unknowns[variable.index];
      const CollocationPoint &point = points[batch.first + i];
      return (variable.kind == Variable::Kind::normal ? point.normal : point.point)[variable.index];
    };
    thread_local std::vector<double> results;
    (batch.derivatives != nullptr ? with_derivatives : values_only).evaluate(batch.count, get_input, results);
    for (std::size_t i = 0; i < batch.count; ++i)
      for (std::size_t row = 0; row < n_rows; ++row)
        batch.residuals[i * n_rows + row] = results[row * batch.count + i];
    if (batch.derivatives == nullptr)
      return;
    std::fill_n(batch.derivatives, batch.count * n_rows * n_variables, 0.0);
    for (std::size_t i = 0; i < batch.count; ++i)
      for (std::size_t k = 0; k < derivative_indices.size(); ++k)
        batch.derivatives[i * n_rows * n_variables + derivative_indices[k]] = results[(n_rows + k) * batch.count + i];
  }

private:
  unsigned dim;
  std::size_t n_outputs, n_rows, n_jets, n_variables;
  CompiledExpressions values_only;
  CompiledExpressions with_derivatives;        ///< the rows, and then their structurally nonzero derivatives
  std::vector<std::size_t> derivative_indices; ///< of those, among the derivatives of a point
};
} // namespace

ResidualSet ResidualCompiler::compile_set(std::vector<Expression> rows,
                                          std::vector<std::string> row_names,
                                          SampleRegion region) const
{
  std::set<ParameterId> unknown_ids;
  std::map<Variable, Expression> replacements;
  for (unsigned k = 0; k < unknowns.size(); ++k)
    for (const ParameterId id : unknowns[k].ids)
    {
      unknown_ids.insert(id);
      replacements[{Variable::Kind::parameter, static_cast<unsigned>(id)}] =
          unknowns[k].unit * Expression(Variable{Variable::Kind::parameter, k});
    }
  unsigned order = 0;
  for (Expression &row : rows)
  {
    row = constants.expand(row, unknown_ids)
              .substitute([&](const Variable &variable)
                          { return replacements.try_emplace(variable, variable).first->second; });
    for (const Variable &variable : row.get_variables())
      order = std::max(order, variable.order);
  }
  return {SymbolicEvaluator(rows, *this, order), std::move(row_names), order, std::move(region)};
}
} // namespace dealpinn
