#include "plugin/workflow/stage.h"

namespace dealpinn
{
void StageRun::announce_solution(const std::string &name)
{
  file_names.push_back(name + ".vtu");
  if (plan.probes.is_enabled())
    file_names.push_back(name + "_probes.csv");
}

void StageRun::show_tables(const std::vector<TextTable> &new_tables)
{
  for (const TextTable &table : new_tables)
    context.get_files().log.line(tables.emplace_back(table).as_text());
}

Registry<std::shared_ptr<const Stage>> &stages()
{
  static Registry<std::shared_ptr<const Stage>> registry;
  return registry;
}

std::vector<std::string> sort_stages(const RunPlan &plan)
{
  std::map<std::string, StageTraits> pending;
  for (const auto &[name, stage] : stages())
    pending.emplace(name, stage->get_traits(plan));
  const auto is_blocked = [&](const auto &candidate)
  {
    for (const auto &[name, traits] : pending)
      for (const std::string &output : traits.outputs)
        if (name != candidate.first && contains(candidate.second.inputs, output))
          return true;
    return false;
  };
  std::vector<std::string> names;
  while (!pending.empty())
  {
    const auto next = std::find_if_not(pending.begin(), pending.end(), is_blocked);
    if (next == pending.end())
      throw std::logic_error("The inputs of the stage '" + pending.begin()->first + "' depend on a cycle of stages.");
    names.push_back(next->first);
    pending.erase(next);
  }
  return names;
}

bool has_trait(const RunPlan &plan, bool StageTraits::*trait)
{
  return std::any_of(plan.stages.begin(), plan.stages.end(),
                     [&](const std::string &name) { return stages().at(name)->get_traits(plan).*trait; });
}

bool has_output(const RunPlan &plan, const std::string &data_name)
{
  return std::any_of(plan.stages.begin(), plan.stages.end(),
                     [&](const std::string &name)
                     { return contains(stages().at(name)->get_traits(plan).outputs, data_name); });
}
} // namespace dealpinn
