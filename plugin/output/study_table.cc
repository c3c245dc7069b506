#include "plugin/output/study_table.h"

#include "fe_reference/base/statistics.h"
#include "plugin/output/csv.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// One number of results.json over the runs of a case.
struct Statistic
{
  double mean;
  std::optional<double> deviation; ///< of the sample, if it has more than one run
  double best;
};

/// The JSON pointers of the numbers in a case's results.
std::vector<std::string> quantities(const CaseResults &entry)
{
  std::vector<std::string> pointers;
  const Json flat = entry.runs.empty() ? Json::object() : entry.best().results.flatten();
  for (const auto &item : flat.items())
    if (item.value().is_number() && item.key() != "/format")
      pointers.push_back(item.key());
  return pointers;
}

Statistic statistic(const CaseResults &entry, const std::string &pointer)
{
  const auto value_in = [&](const RunResults &run)
  {
    const Json value =
        run.results.contains(Json::json_pointer(pointer)) ? run.results.at(Json::json_pointer(pointer)) : Json();
    return value.is_number() ? value.get<double>() : std::nan("");
  };
  std::vector<double> values(entry.runs.size());
  std::transform(entry.runs.begin(), entry.runs.end(), values.begin(), value_in);
  const auto count = static_cast<double>(values.size());
  return {mean(values),
          count > 1 ? std::optional(standard_deviation(values) * std::sqrt(count / (count - 1))) : std::nullopt,
          value_in(entry.best())};
}

std::vector<std::string> names_in(const std::string &pointer)
{
  std::vector<std::string> names;
  for (Json::json_pointer rest(pointer); !rest.empty(); rest.pop_back())
    names.insert(names.begin(), rest.back());
  return names;
}

bool is_fraction(const std::string &pointer)
{
  return boost::ends_with(pointer, "/rms_over_range") || boost::ends_with(pointer, "/relative_error") ||
         boost::ends_with(pointer, "/mape") || boost::ends_with(pointer, "/mean_error_over_range");
}

/// The heading under which the summary shows a number, if it does.
std::optional<std::string> heading(const std::string &pointer, const bool has_pinn)
{
  const std::vector<std::string> names = names_in(pointer);
  if (names[0] == "surrogate" && names.size() == 2 && (is_fraction(pointer) || names[1] == "seconds"))
    return boost::replace_all_copy(names[1], "_", " ") + (is_fraction(pointer) ? ", %" : "");
  if (names[0] == "fit" && names[1] == "parameters" && (names.back() == "value" || names.back() == "standard_error"))
    return "fit: " + (names.back() == "value" ? names[2] : "±");
  if (names[0] != (has_pinn ? "pinn" : "reference"))
    return std::nullopt;
  if (is_fraction(pointer))
    return names[2] + " error, %";
  if (names.back() == "value")
    return names[2];
  if (names[1] == "fields")
    return names.back() + " of " + names[2];
  if (contains<std::string>({"seconds", "loss", "flow_rate", "peak_pressure", "peak_temperature", "dissipated_power"},
                            names[1]))
    return boost::replace_all_copy(names[1], "_", " ");
  return std::nullopt;
}

std::string summary_cell(const CaseResults &entry, const std::string &pointer)
{
  if (!contains(quantities(entry), pointer))
    return "-";
  const auto [average, deviation, best] = statistic(entry, pointer);
  const double factor = is_fraction(pointer) ? 100 : 1;
  const int digits =
      is_fraction(pointer) || boost::ends_with(pointer, "/seconds") || boost::ends_with(pointer, "/loss") ? 3 : 5;
  const std::string text = fmt::format("{:.{}g}", factor * average, digits);
  return deviation ? fmt::format("{} ± {:.2g} ({:.{}g})", text, factor * *deviation, factor * best, digits) : text;
}
} // namespace

std::string CaseResults::label() const
{
  return values.empty() ? "all" : boost::join(values, ", ");
}

const RunResults &CaseResults::best() const
{
  const Json::json_pointer loss(runs.front().results.contains("surrogate") ? "/surrogate/loss" : "/pinn/loss");
  return *std::min_element(runs.begin(), runs.end(),
                           [&](const RunResults &a, const RunResults &b)
                           { return a.results.value(loss, 0.0) < b.results.value(loss, 0.0); });
}

void write_study_csv(std::ostream &out, const StudyResults &study)
{
  for (const Variation &variation : study.variations)
    out << csv_cell(variation.path) << ',';
  out << "quantity,runs,mean,deviation,best,best_seed\n";
  for (const CaseResults &entry : study.cases)
    for (const std::string &pointer : quantities(entry))
    {
      for (const std::string &value : entry.values)
        out << csv_cell(value) << ',';
      const auto [average, deviation, best] = statistic(entry, pointer);
      out << fmt::format("{},{},{},{},{},{}\n", csv_cell(boost::join(names_in(pointer), ".")), entry.runs.size(),
                         average, deviation ? fmt::to_string(*deviation) : "", best, entry.best().seed);
    }
}

TextTable summarise_study(const StudyResults &study)
{
  std::vector<std::string> varied(study.variations.size());
  std::transform(study.variations.begin(), study.variations.end(), varied.begin(), std::mem_fn(&Variation::path));
  TextTable table{"Study",
                  {{varied.empty() ? "case" : boost::join(varied, ", "), "runs", "accepted"}},
                  "Mean ± deviation over the runs that have figures (the run with the lowest loss). A field's error is "
                  "RMS over range."};
  std::vector<std::string> shown;
  for (const CaseResults &entry : study.cases)
    for (const std::string &pointer : quantities(entry))
      if (const auto name = heading(pointer, entry.best().results.contains("pinn")); name && !contains(shown, pointer))
      {
        shown.push_back(pointer);
        table.rows[0].push_back(*name);
      }
  for (const CaseResults &entry : study.cases)
  {
    table.rows.push_back(
        {entry.label(), std::to_string(entry.runs.size()),
         std::to_string(std::count_if(entry.runs.begin(), entry.runs.end(),
                                      [](const RunResults &run) { return run.results["status"] == "done"; }))});
    for (const std::string &pointer : shown)
      table.rows.back().push_back(summary_cell(entry, pointer));
  }
  return table;
}
} // namespace dealpinn
