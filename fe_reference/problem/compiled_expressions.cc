#include "fe_reference/problem/compiled_expressions.h"

#include "fe_reference/problem/operation.h"

#include <cstring>
#include <map>

namespace dealpinn
{
CompiledExpressions::CompiledExpressions(const std::vector<Expression> &expressions)
    : register_count(expressions.size())
{
  // Nodes of equal structure share a register. A constant is compared by its bits, since it may be NaN.
  using Structure = std::tuple<const Operation *, std::array<std::size_t, 3>, std::uint64_t, std::optional<Variable>>;
  std::map<Structure, std::size_t> by_structure;
  std::map<const Expression::Node *, std::size_t> by_address;
  const auto get_register = [&](const auto &self, const Expression::Node &node) -> std::size_t
  {
    if (const auto found = by_address.find(&node); found != by_address.end())
      return found->second;
    std::array<std::size_t, 3> arguments{};
    for (std::size_t k = 0; k < node.arguments.size(); ++k)
      arguments.at(k) = self(self, node.arguments[k].get_node());
    std::uint64_t bits = 0;
    std::memcpy(&bits, &node.constant, sizeof(bits));
    const auto [entry, is_new] =
        by_structure.emplace(Structure{node.operation, arguments, bits, node.variable}, register_count);
    if (is_new && node.variable)
      inputs.emplace_back(register_count++, *node.variable);
    else if (is_new)
      instructions.push_back({node.operation, register_count++, arguments, node.constant});
    return by_address[&node] = entry->second;
  };
  for (const Expression &expression : expressions)
    result_registers.push_back(get_register(get_register, expression.get_node()));
}

void CompiledExpressions::run_instructions(const std::size_t point_count, double *registers) const
{
  const auto get_values = [&](const std::size_t index) { return registers + index * point_count; };
  for (const auto &[operation, target, arguments, constant] : instructions)
    if (operation != nullptr)
      operation->evaluate(point_count, {get_values(arguments[0]), get_values(arguments[1]), get_values(arguments[2])},
                          get_values(target));
    else
      std::fill_n(get_values(target), point_count, constant);
  for (std::size_t k = 0; k < result_registers.size(); ++k)
    std::copy_n(get_values(result_registers[k]), point_count, get_values(k));
}
} // namespace dealpinn
