#pragma once

#include "fe_reference/problem/expression.h"

namespace dealpinn
{
/// Expressions as one immutable instruction list, with each common subexpression once. Threads may share it.
class CompiledExpressions
{
public:
  explicit CompiledExpressions(const std::vector<Expression> &expressions = {});

  /// Evaluates all expressions at `point_count` points, where `get_input(variable, point)` is the value of a variable.
  /// `results` becomes [expression][point], and is longer, since it is also the workspace.
  template <typename GetInput>
  void evaluate(const std::size_t point_count, const GetInput &get_input, std::vector<double> &results) const
  {
    results.resize(register_count * point_count);
    for (const auto &[target, variable] : inputs)
      for (std::size_t point = 0; point < point_count; ++point)
        results[target * point_count + point] = get_input(variable, point);
    run_instructions(point_count, results.data());
  }

private:
  struct Instruction
  {
    const Operation *operation; ///< null for a constant
    std::size_t target;
    std::array<std::size_t, 3> arguments;
    double constant;
  };

  void run_instructions(std::size_t point_count, double *registers) const;

  std::size_t register_count;
  std::vector<std::pair<std::size_t, Variable>> inputs;
  std::vector<Instruction> instructions;
  std::vector<std::size_t> result_registers;
};
} // namespace dealpinn
