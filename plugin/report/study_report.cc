#include "plugin/report/study_report.h"

#include "fe_reference/base/table.h"
#include "plugin/report/page.h"

namespace dealpinn
{
namespace
{
/// Of the first training in the file.
Series curve(const std::string &label, const Table &history, const std::size_t column)
{
  Series series{label};
  for (const Table::Row &row : history.rows())
  {
    const double step = history.required_number(row, history.find_column("step").value());
    if (!series.x.empty() && step <= series.x.back())
      break;
    series.x.push_back(step);
    series.y.push_back(history.required_number(row, column));
  }
  return series;
}
} // namespace

void write_study_report(std::ostream &out, const RunPlan &plan, const StudyResults &study)
{
  Page page(out, "dealpinn study: " + plan.input.files.front().filename().string());
  page.table(summarise_study(study));
  if (study.failures.rows.size() > 1)
    page.table(study.failures);

  Panel loss{"", "step", "loss", {}, true};
  std::map<std::string, Panel> parameters;
  for (const CaseResults &entry : study.cases)
  {
    if (entry.runs.empty() || !(entry.best().results.contains("pinn") || entry.best().results.contains("surrogate")))
      continue;
    const Table history(entry.best().directory / "training.csv", {"step", "loss"});
    loss.series.push_back(curve(entry.label(), history, history.find_column("loss").value()));
    const Json estimates = entry.best().results.value(Json::json_pointer("/pinn/parameters"), Json::object());
    std::size_t column = history.columns().size() - estimates.size(); // theirs are the last
    for (const auto &item : estimates.items())
    {
      Panel &panel = parameters.emplace(item.key(), Panel{item.key(), "step", ""}).first->second;
      panel.series.push_back(curve(entry.label(), history, column++));
      if (const double truth = item.value().value("true_value", std::nan("")); std::isfinite(truth))
        panel.series.push_back({"", {0, panel.series.back().x.back()}, {truth, truth}, Series::Style::guide});
    }
  }
  if (!loss.series.empty())
    page.figure({{loss}, 1, 1100, 420}, "The loss of each case's run with the lowest loss.");
  for (const auto &[name, panel] : parameters)
    page.figure({{panel}, 1, 1100, 360},
                name + " over the training of the same runs. The grey line is the true value.");
  page.listing("Parameters", plan.as_text);
}
} // namespace dealpinn
