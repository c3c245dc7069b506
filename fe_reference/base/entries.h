#pragma once

#include "fe_reference/base/parameter_file.h"
#include "fe_reference/base/range.h"
#include "fe_reference/base/registry.h"
#include "fe_reference/base/text.h"

#include <fmt/format.h>

#include <functional>

namespace dealpinn
{
/// Says what is wrong with a value, as the end of the sentence "Entry is 'value', but ...".
struct BadValue : std::runtime_error
{
  using std::runtime_error::runtime_error;
};

/// How values of one type are written in a parameter file.
template <typename Value>
struct Syntax
{
  std::string allowed;                             ///< in words
  std::function<Value(const std::string &)> parse; ///< throws BadValue
  std::function<std::string(const Value &)> show;
};

Syntax<double> number(const Range &range);
Syntax<unsigned> whole_number(unsigned least, unsigned greatest);
Syntax<std::string> text(const std::string &allowed);
Syntax<bool> yes_or_no();

template <typename Value>
Syntax<Value> choice(const std::vector<std::pair<std::string, Value>> &choices)
{
  std::vector<std::string> names(choices.size());
  std::transform(choices.begin(), choices.end(), names.begin(), [](const auto &entry) { return entry.first; });
  const std::string allowed = fmt::format("one of: {}", fmt::join(names, ", "));
  const auto parse = [=](const std::string &given)
  {
    for (const auto &[name, value] : choices)
      if (canonical(name) == canonical(given))
        return value;
    throw BadValue("must be " + allowed);
  };
  const auto show = [=](const Value &given)
  {
    return std::find_if(choices.begin(), choices.end(), [&](const auto &entry) { return entry.second == given; })
        ->first;
  };
  return {allowed, parse, show};
}

/// One of the names in a registry, or of `more`.
template <typename Model>
Syntax<std::string> name_in(const Registry<Model> &registry, const std::vector<std::string> &more = {})
{
  std::vector<std::pair<std::string, std::string>> names;
  names.reserve(registry.size() + more.size());
  for (const auto &[name, model] : registry)
    names.emplace_back(name, name);
  for (const std::string &name : more)
    names.emplace_back(name, name);
  return choice(names);
}

/// The subsection of a registered model: its name with a capital.
inline std::string section_of(const std::string &model)
{
  return static_cast<char>(std::toupper(model[0])) + model.substr(1);
}

template <typename Value>
Syntax<std::vector<Value>> list_of(const Syntax<Value> &item, const std::size_t least_count, const char separator = ',')
{
  const auto parse = [=](const std::string &given)
  {
    std::vector<Value> values;
    for (const std::string &piece : split_list(given, separator))
      values.push_back(item.parse(piece));
    if (values.size() < least_count)
      throw BadValue(fmt::format("must have at least {} of them, each {}", least_count, item.allowed));
    return values;
  };
  const auto show = [=](const std::vector<Value> &values)
  {
    std::vector<std::string> pieces(values.size());
    std::transform(values.begin(), values.end(), pieces.begin(), item.show);
    return fmt::format("{}", fmt::join(pieces, std::string{separator, ' '}));
  };
  return {"a list, each " + item.allowed, parse, show};
}

template <typename Value>
Syntax<std::array<Value, 2>> pair_of(const Syntax<Value> &item)
{
  const auto parse = [list = list_of(item, 2)](const std::string &given)
  {
    const std::vector<Value> values = list.parse(given);
    if (values.size() != 2)
      throw BadValue("must be two values");
    return std::array{values[0], values[1]};
  };
  return {"two, each " + item.allowed, parse,
          [=](const std::array<Value, 2> &values) { return item.show(values[0]) + ", " + item.show(values[1]); }};
}

/// An empty value means none.
template <typename Value>
Syntax<std::optional<Value>> empty_or(const Syntax<Value> &item)
{
  return {"empty, or " + item.allowed,
          [=](const std::string &given) { return given.empty() ? std::nullopt : std::optional(item.parse(given)); },
          [=](const std::optional<Value> &value) { return value ? item.show(*value) : ""; }};
}

/// An entry of the parameter file, bound to a variable.
struct Entry
{
  std::string path;
  std::string description;
  std::string allowed;
  std::function<void(const Assignment &)> assign;
  std::function<std::string()> show;

  /// A value, as it must be written to mean the same in any working directory.
  std::function<std::string(const Assignment &)> anchor = [](const Assignment &assignment) { return assignment.value; };
};

/// Declares entries in a subsection. A variable's value at that time is its default.
class Section
{
public:
  explicit Section(std::vector<Entry> &entries_, std::string prefix_ = "")
      : entries(entries_), prefix(std::move(prefix_))
  {
  }

  std::string path_of(const std::string &name) const { return prefix + name; }
  Section subsection(const std::string &name) const { return Section(entries, prefix + name + "/"); }

  template <typename Value>
  void add(const std::string &name, Value &variable, const Syntax<Value> &syntax, const std::string &description) const
  {
    entries.push_back({prefix + name, description, syntax.allowed,
                       [&variable, parse = syntax.parse](const Assignment &assignment)
                       { variable = parse(assignment.value); },
                       [&variable, show = syntax.show] { return show(variable); }});
  }

  void add_file(const std::string &name, std::filesystem::path &variable, const std::string &description) const;

  void add_files(const std::string &name,
                 std::vector<std::filesystem::path> &variable,
                 const std::string &description) const;

private:
  std::vector<Entry> &entries;
  std::string prefix;
};

/// Gives an assignment to its entry. Throws InputError, which suggests the nearest entry for one that does not exist.
void apply(const Assignment &assignment, const std::vector<Entry> &entries);

/// The entries with their present values, as a parameter file.
std::string print_as_parameter_file(const std::vector<Entry> &entries, bool with_descriptions);

/// The same as Markdown tables.
std::string print_as_markdown(const std::vector<Entry> &entries);
} // namespace dealpinn
