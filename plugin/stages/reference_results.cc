#include "plugin/stages/reference_results.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// The entry of `tree` for a number.
Json &get_entry(Json &tree, const ReportedNumber &number)
{
  Json *entry = &tree;
  for (const std::string &key : number.keys)
    entry = &(*entry)[key];
  return number.component ? (*entry)[*number.component] : *entry;
}

std::string format_error(const Json &error)
{
  if (!error.is_array())
    return error.is_number() ? "± " + figure(error, 2) : "± ?";
  std::vector<std::string> components;
  std::transform(error.begin(), error.end(), std::back_inserter(components), format_error);
  return fmt::format("{}", fmt::join(components, ", "));
}

/// What the errors mean, how the mesh was refined, and which numbers are singular.
std::string describe_error_control(const Json &reference)
{
  std::string note = "± is the estimated discretisation error.";
  if (reference["automatic_refinements"] != 0)
    note += fmt::format(" Automatic refinements of the mesh: {}.", reference["automatic_refinements"].dump());
  if (reference.contains("refinement_limit"))
    note += "\n  " + reference["refinement_limit"].get<std::string>();
  std::map<std::string, std::vector<std::string>> names_by_cause;
  for (const auto &item : reference["singular_numbers"].items())
    names_by_cause[item.value().get<std::string>()].push_back(item.key());
  for (const auto &[cause, names] : names_by_cause)
    note += fmt::format("\n  Singular, since {}: {}.", cause, fmt::join(names, ", "));
  return names_by_cause.empty() ? note : note + "\n  A singular number converges slowly or, with ± ?, not at all.";
}

/// The JSON pointers of the numbers that a boundary may have, with their headings.
using Columns = std::vector<std::pair<std::string, std::string>>;

Columns list_boundary_columns(const Json &reference, const std::string &flow_unit, const std::string &per_width)
{
  if (!reference.contains("fields"))
    return {{"/flow_rate", "outflow, " + flow_unit},
            {"/force", "force on it, N" + per_width},
            {"/power", "power in, W" + per_width},
            {"/mean_pressure", "mean p, Pa"},
            {"/heat_flow", "heat out, W" + per_width},
            {"/mixed_temperature", reference["boundaries"].front().contains("flow_rate") ? "mixed T, K" : "mean T, K"},
            {"/residence_time/mean", "mean stay, s"},
            {"/residence_time/percentile_99", "99% below, s"},
            {"/scorch/mean", "mean scorch"},
            {"/scorch/percentile_99", "99% below"}};
  Columns columns;
  for (const auto &field : reference["fields"].items())
    columns.insert(columns.end(), {{"/" + field.key() + "/flux", "outward flux of " + field.key()},
                                   {"/" + field.key() + "/mean", "mean " + field.key()}});
  return columns;
}

/// With those of `columns` that some boundary has.
TextTable summarise_boundaries(const Json &boundaries, const Json &errors, const Columns &columns)
{
  TextTable table{"Boundaries of the reference", {{"name"}}};
  if (boundaries.front().contains("flow_rate") && boundaries.front().contains("heat_flow"))
    table.note =
        "Heat out is conducted heat. The flow carries out ρ c × outflow × mixed T, where backflow counts as negative.";
  for (const auto &item : boundaries.items())
    table.rows.insert(table.rows.end(), {{item.key()}, {""}});
  for (const auto &[path, heading] : columns)
  {
    const Json::json_pointer pointer(path);
    if (std::none_of(boundaries.begin(), boundaries.end(), [&](const Json &entry) { return entry.contains(pointer); }))
      continue;
    auto row = table.rows.begin();
    row->push_back(heading);
    for (const auto &item : boundaries.items())
    {
      const bool has_value = item.value().contains(pointer);
      (++row)->push_back(figure(has_value ? item.value().at(pointer) : Json()));
      (++row)->push_back(has_value ? format_error(errors.at(item.key()).at(pointer)) : "");
    }
  }
  return table;
}
} // namespace

Json describe_reference(const CheckedReference &checked)
{
  const Reference &reference = checked.reference;
  Json result{{"nodes", checked.mesh->nodes.points.size()},
              {"dofs", reference.n_dofs},
              {"newton_steps", reference.n_newton_steps},
              {"linear_iterations", reference.linear_iterations},
              {"seconds", reference.seconds},
              {"estimate_seconds", checked.estimate_seconds},
              {"automatic_refinements", checked.n_refinements}};
  Json errors = Json::object();
  Json singular_numbers = Json::object();
  for (const ReportedNumber &number : checked.numbers)
  {
    get_entry(result, number) = number.value;
    get_entry(errors, number) = std::isnan(number.error) ? Json() : Json(number.error);
    if (!number.singularity.empty())
      singular_numbers[number.get_name()] = number.singularity;
  }
  result["discretisation_errors"] = errors;
  result["singular_numbers"] = singular_numbers;
  if (!checked.limit.empty())
    result["refinement_limit"] = checked.limit;
  return result;
}

std::vector<TextTable> summarise_reference(const Json &reference, const unsigned dim)
{
  const std::string flow_unit = dim == 2 ? "m²/s" : "m³/s";
  const std::string per_width = std::array{"/m²", "/m", ""}.at(dim - 1);
  TextTable totals{fmt::format("Reference: {} nodes, {} unknowns, {} Newton steps, {:.1f} s", reference["nodes"].dump(),
                               reference["dofs"].dump(), reference["newton_steps"].dump(),
                               reference["seconds"].get<double>()),
                   {{"quantity", "value", "error", "unit"}},
                   describe_error_control(reference)};
  const Json &errors = reference["discretisation_errors"];
  for (const auto &[key, unit] :
       std::vector<std::pair<std::string, std::string>>{{"flow_rate", flow_unit},
                                                        {"sheet_thickness", "m"},
                                                        {"outlet_position", "m"},
                                                        {"peak_pressure", "Pa"},
                                                        {"peak_temperature", "K"},
                                                        {"lowest_temperature", "K"},
                                                        {"dissipated_power", "W" + per_width}})
    if (reference.contains(key))
      totals.rows.push_back(
          {std::string(key).replace(key.find('_'), 1, " "), figure(reference[key]), format_error(errors[key]), unit});
  if (reference.contains("fields"))
    for (const auto &field : reference["fields"].items())
      for (const auto &number : field.value().items())
        totals.rows.push_back({number.key() + " of " + field.key(), figure(number.value()),
                               format_error(errors["fields"][field.key()][number.key()]), ""});
  return {totals, summarise_boundaries(reference["boundaries"], errors["boundaries"],
                                       list_boundary_columns(reference, flow_unit, per_width))};
}
} // namespace dealpinn
