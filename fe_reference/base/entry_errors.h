#pragma once

#include "fe_reference/base/entries.h"
#include "fe_reference/base/errors.h"

namespace dealpinn
{
/// Throws an InputError at the line that sets the first of `paths`, or else at the last line in its nearest
/// subsection.
[[noreturn]] void
throw_entry_error(const Input &input, const std::vector<std::string> &paths, const std::string &cause);

/// The result of `action`. If it throws an InputError, that gets the line of an entry.
template <typename Action>
auto add_entry_context(const Input &input, const std::string &path, const Action &action)
{
  try
  {
    return action();
  }
  catch (const InputError &error)
  {
    throw_entry_error(input, {path}, path + ": " + error.what());
  }
}

/// The same for an EntryError about entries of `section`, which is empty or ends in a slash.
template <typename Action>
auto add_section_context(const Input &input, const std::string &section, const Action &action)
{
  try
  {
    return action();
  }
  catch (const EntryError &error)
  {
    std::vector<std::string> paths = error.entries;
    for (std::string &path : paths)
      path.insert(0, section);
    throw_entry_error(input, paths, error.what());
  }
}

/// Throws an InputError if `entry` of `section` is not set, but an entry of a model other than the default `chosen` is.
template <typename Model>
void require_choice(const Input &input,
                    const std::string &section,
                    const std::string &entry,
                    const Registry<Model> &registry,
                    const std::string &chosen)
{
  for (const auto &[name, model] : registry)
    for (const Assignment &assignment : input.assignments)
      if (name != chosen && input.find(section + entry) == nullptr &&
          canonical(assignment.path).rfind(canonical(section + name) + "/", 0) == 0)
        throw InputError(fmt::format("{}: this is an entry of '{}', but '{}' is in use. Set {}{} too.",
                                     assignment.origin, name, chosen, section, entry));
}
} // namespace dealpinn
