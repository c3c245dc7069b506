#include "fe_reference/base/entry_errors.h"
#include "fe_reference/geometry/nodal_mesh.h"
#include "fe_reference/problem/equation.h"
#include "fe_reference/problem/generic_problem.h"

#include <boost/algorithm/string.hpp>

namespace dealpinn
{
namespace
{
/// The entries of one field on one boundary.
struct ConditionEntries
{
  std::optional<std::string> type;
  std::map<std::string, std::string> values; ///< by the entry's name
};

/// The entries of one field.
struct FieldEntries
{
  std::string name;
  std::string capacity = "1";
  std::string flux{};
  std::string source = "0";
  std::string initial_value{};
  std::optional<unsigned> degree{};
  std::vector<ConditionEntries> conditions{};
};

bool holds_field(const Expression &expression, const std::optional<unsigned> index = std::nullopt)
{
  const std::set<Variable> variables = expression.get_variables();
  return std::any_of(variables.begin(), variables.end(),
                     [&](const Variable &variable) {
                       return variable.kind == Variable::Kind::field &&
                              variable.index == index.value_or(variable.index);
                     });
}

/// Whether `law` is a constraint of first order that lacks its own field, as div u = 0 lacks the pressure.
bool is_multiplier(const BalanceLaw &law)
{
  const std::set<Variable> variables = law.get_residual().get_variables();
  return !holds_field(law.get_residual(), law.field.index - Field::built_in_count) &&
         std::none_of(variables.begin(), variables.end(), [](const Variable &variable) { return variable.order > 1; });
}

/// Balance laws whose terms are the formulas in the subsections of Fields.
class CustomEquation : public Equation
{
public:
  using Equation::Equation;

  void declare_entries(const Section &top) override
  {
    find_fields();
    const Syntax<std::string> formula = text("a formula");
    for (FieldEntries &field : fields)
    {
      const Section section = top.subsection("Fields").subsection(field.name);
      section.add("Capacity", field.capacity, formula, "For Equations = custom. It is unused in a steady problem.");
      section.add("Flux", field.flux, text("a formula for each component, separated by semicolons"),
                  "In x, y, z, the constants, each field v, and v_x, v_y, v_z. If empty, it is zero.");
      section.add("Source", field.source, formula, "In the same names. The equation is div(Flux) = Source.");
      section.add("Initial value", field.initial_value, formula,
                  "From which Newton's method starts. If empty, the boundary values are extended harmonically.");
      section.add("Degree", field.degree, empty_or(whole_number(1, 2)),
                  "Of the finite element. If empty, 1 for a field that its own equation lacks, as a pressure, else 2.");
    }
    for (std::size_t b = 0; b < context.boundary_names.size(); ++b)
      for (FieldEntries &field : fields)
        declare_condition(
            top.subsection("Boundary conditions").subsection(context.boundary_names[b]).subsection(field.name),
            field.conditions[b]);
  }

  std::vector<Field> get_declared_fields() const override
  {
    std::vector<Field> declared;
    declared.reserve(fields.size());
    for (unsigned f = 0; f < fields.size(); ++f)
      declared.push_back(Field::make_generic(f, fields[f].name));
    return declared;
  }

  std::shared_ptr<const Problem> make_problem() const override
  {
    return std::make_shared<GenericProblem>(parse_laws());
  }

  void validate_conditions() const override
  {
    const GenericProblem problem = parse_laws();
    for (std::size_t b = 0; b < context.boundary_names.size(); ++b)
      for (std::size_t f = 0; f < fields.size(); ++f)
      {
        const std::string path = get_condition_path(b, f) + "Type";
        if (!fields[f].conditions[b].type && !problem.laws[f].get_normal_flux().get_constant())
          throw_entry_error(context.input, {path},
                            fmt::format("the field '{}' has no condition on the boundary '{}'. The mesh's boundaries "
                                        "are: {}.",
                                        fields[f].name, context.boundary_names[b],
                                        fmt::join(context.boundary_names, ", ")));
        if (has_periodic_field(b) && problem.laws[f].conditions[b].kind != ConditionKind::periodic)
          throw_entry_error(context.input, {path},
                            fmt::format("another field is periodic on '{}', so '{}' must be periodic too.",
                                        context.boundary_names[b], fields[f].name));
      }
  }

  void require_well_posed() const override
  {
    const GenericProblem problem = parse_laws();
    for (std::size_t f = 0; f < fields.size(); ++f)
      for (std::size_t b = 0; b < context.boundary_names.size(); ++b)
        if (problem.laws[f].conditions[b].kind == ConditionKind::unknown)
          throw_entry_error(context.input, {get_condition_path(b, f) + "Type"},
                            fmt::format("the condition on '{}' is unknown, which only a network with measurements can "
                                        "make up for. Set Steps = pinn and Sensors/Layout = file.",
                                        context.boundary_names[b]));
    // The level of a Lagrange multiplier, such as the pressure in a closed domain, is arbitrary by its nature.
    for (const Field &field : problem.get_floating_fields())
      if (!is_multiplier(problem.laws[field.index - Field::built_in_count]))
        throw_entry_error(context.input, {"Boundary conditions/"},
                          fmt::format("the conditions determine '{}' only up to a constant. Give it a value on a "
                                      "boundary, or a flux or a source that depends on it.",
                                      field.name));
  }

  void validate_on_mesh(const NodalMesh &mesh) const override
  {
    const GenericProblem problem = parse_laws();
    add_section_context(context.input, "", [&] { problem.find_periodic_pairs(mesh); });
    // A source may be singular at a vertex, where no solver evaluates it.
    std::vector<Point> inner_points;
    for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
      inner_points.push_back(cell_frame(mesh, cell, add_scaled({}, 0.9, mesh.shape().centre)).position);
    for (std::size_t f = 0; f < fields.size(); ++f)
    {
      const BalanceLaw &law = problem.laws[f];
      const std::string section = "Fields/" + fields[f].name + "/";
      if (!holds_field(law.source))
        require_finite(section + "Source", problem.evaluate_at(law.source, inner_points),
                       [&](const std::size_t i) { return inner_points[i]; });
      require_finite(section + "Initial value", problem.evaluate_at(law.initial_value.value_or(0), mesh.points),
                     [&](const std::size_t i) { return mesh.points[i]; });
      for (std::size_t b = 0; b < law.conditions.size(); ++b)
        if (law.conditions[b].kind == ConditionKind::value)
          require_finite(get_condition_path(b, f) + "Value", problem.evaluate_on(law.conditions[b].data, mesh, b),
                         [&](const std::size_t i) { return mesh.points[mesh.boundaries[b].nodes[i].node]; });
    }
  }

private:
  /// The fields are the subsections of Fields, in the order of their first entries.
  void find_fields()
  {
    for (const Assignment &assignment : context.input.assignments)
      if (const std::vector<std::string> parts = split_list(assignment.path, '/');
          parts.size() == 3 && canonical(parts[0]) == "fields")
        add_field(parts[1], assignment.origin);
    if (context.input.assignments.empty())
      fields.push_back({"FIELD"});
    if (fields.empty())
      throw_entry_error(
          context.input, {"Equations"},
          "Equations = custom needs a field, as in 'subsection Fields', 'subsection u', 'set Flux = ...'.");
    for (FieldEntries &field : fields)
      field.conditions.resize(context.boundary_names.size());
  }

  void add_field(const std::string &name, const std::string &origin)
  {
    const auto is_named = [&](const FieldEntries &field) { return field.name == name; };
    if (std::any_of(fields.begin(), fields.end(), is_named))
      return;
    // Entries and the columns of tables are compared without their letter case.
    const auto is_similar = [&](const FieldEntries &field) { return canonical(field.name) == canonical(name); };
    const Symbols symbols = get_symbols(true);
    if (!is_valid_symbol_name(canonical(name)) || name == "t" || canonical(name) == "pi" ||
        std::any_of(fields.begin(), fields.end(), is_similar) || symbols.count(name) + symbols.count(name + "_x") != 0)
      throw InputError(
          fmt::format("{}: '{}' can't name a field. A name has letters, digits and '_', and differs from x, "
                      "y, z, t, n, pi, the constants, the other fields and their derivatives.",
                      origin, name));
    fields.push_back({name});
  }

  static void declare_condition(const Section &section, ConditionEntries &condition)
  {
    section.add("Type", condition.type, empty_or(name_in(boundary_conditions())),
                "For Equations = custom. It must be set for a field that has a Flux. See equations.md.");
    std::map<std::string, std::vector<std::string>> descriptions;
    for (const auto &[type_name, type] : boundary_conditions())
      for (const Parameter &parameter : type.parameters)
        descriptions[parameter.name].push_back(parameter.description);
    for (const auto &[name, sentences] : descriptions)
      section.add(name, condition.values[name], text("a formula, which may hold the normal n_x, n_y, n_z"),
                  boost::join(sentences, " "));
  }

  std::string get_condition_path(const std::size_t boundary, const std::size_t field) const
  {
    return "Boundary conditions/" + context.boundary_names[boundary] + "/" + fields[field].name + "/";
  }

  bool has_periodic_field(const std::size_t boundary) const
  {
    return std::any_of(fields.begin(), fields.end(),
                       [&](const FieldEntries &field)
                       {
                         const std::optional<std::string> &type = field.conditions[boundary].type;
                         return type && boundary_conditions().at(*type).kind == ConditionKind::periodic;
                       });
  }

  Symbols get_symbols(const bool is_on_boundary) const
  {
    Symbols symbols = context.constants.get_symbols();
    for (unsigned axis = 0; axis < context.dim && is_on_boundary; ++axis)
      symbols.emplace(fmt::format("n_{}", axis_names.at(axis)), Variable{Variable::Kind::normal, axis});
    for (unsigned f = 0; f < fields.size(); ++f)
    {
      const Variable value{Variable::Kind::field, f};
      symbols.emplace(fields[f].name, value);
      for (unsigned axis = 0; axis < context.dim; ++axis)
        symbols.emplace(fmt::format("{}_{}", fields[f].name, axis_names.at(axis)), value.get_derivative(axis));
    }
    return symbols;
  }

  Expression parse_entry(const std::string &path, const std::string &formula, const Symbols &symbols) const
  {
    return add_entry_context(context.input, path, [&] { return parse_formula(formula, symbols); });
  }

  Condition parse_condition(const BalanceLaw &law, const unsigned field, const std::size_t boundary) const
  {
    const auto &[type_name, formulas] = fields[field].conditions[boundary];
    if (!type_name)
      return {has_periodic_field(boundary) ? ConditionKind::periodic : ConditionKind::flux};
    const BoundaryCondition &type = boundary_conditions().at(*type_name);
    std::vector<Expression> values;
    for (const Parameter &parameter : type.parameters)
    {
      const std::string path = get_condition_path(boundary, field) + parameter.name;
      if (formulas.at(parameter.name).empty())
        throw_entry_error(context.input, {path},
                          fmt::format("the condition on '{}' needs the entry '{}'.", context.boundary_names[boundary],
                                      parameter.name));
      values.push_back(parse_entry(path, formulas.at(parameter.name), get_symbols(true)));
      if (type.kind == ConditionKind::value && holds_field(values.back()))
        throw_entry_error(context.input, {path}, path + " holds a field, which only a flux condition may do.");
    }
    return {type.kind, type.get_data({Variable{Variable::Kind::field, field}, law.get_normal_flux(), 0}, values)};
  }

  BalanceLaw parse_law(const unsigned index) const
  {
    const FieldEntries &field = fields[index];
    const std::string section = "Fields/" + field.name + "/";
    const Symbols symbols = get_symbols(false);
    BalanceLaw law{Field::make_generic(index, field.name), {}};
    for (const std::string &component : split_list(field.flux, ';'))
      law.flux.push_back(parse_entry(section + "Flux", component, symbols));
    if (!law.flux.empty() && law.flux.size() != context.dim)
      throw_entry_error(
          context.input, {section + "Flux"},
          fmt::format("{}Flux has {} components, but the mesh has {} dimensions. Semicolons separate them.", section,
                      law.flux.size(), context.dim));
    law.flux.resize(context.dim);
    law.source = parse_entry(section + "Source", field.source.empty() ? "0" : field.source, symbols);
    law.capacity = parse_entry(section + "Capacity", field.capacity.empty() ? "1" : field.capacity, symbols);
    if (!field.initial_value.empty())
      law.initial_value = parse_entry(section + "Initial value", field.initial_value, context.constants.get_symbols());
    if (!holds_field(law.get_normal_flux() + law.source))
      throw_entry_error(context.input, {section + "Flux"},
                        fmt::format("neither the Flux nor the Source of '{}' holds a field.", field.name));
    // A Lagrange multiplier needs a lower degree than the fields that it constrains, as in the Taylor-Hood element.
    law.degree = field.degree.value_or(is_multiplier(law) ? 1 : 2);
    for (std::size_t b = 0; b < context.boundary_names.size(); ++b)
      law.conditions.push_back(parse_condition(law, index, b));
    return law;
  }

  GenericProblem parse_laws() const
  {
    GenericProblem problem;
    problem.constants = context.constants;
    for (unsigned f = 0; f < fields.size(); ++f)
      problem.laws.push_back(parse_law(f));
    return problem;
  }

  void require_finite(const std::string &path,
                      const std::vector<double> &values,
                      const std::function<Point(std::size_t)> &get_point) const
  {
    for (std::size_t i = 0; i < values.size(); ++i)
      if (!std::isfinite(values[i]))
        throw_entry_error(
            context.input, {path},
            fmt::format("{} is {:g} at ({:g}) m, but must be finite.", path, values[i], fmt::join(get_point(i), ", ")));
  }

  std::vector<FieldEntries> fields;
};

DEALPINN_REGISTER_EQUATION(CustomEquation, "custom")
} // namespace
} // namespace dealpinn
