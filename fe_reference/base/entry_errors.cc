#include "fe_reference/base/entry_errors.h"

#include "fe_reference/base/text.h"

#include <boost/algorithm/string/predicate.hpp>

namespace dealpinn
{
void throw_entry_error(const Input &input, const std::vector<std::string> &paths, const std::string &cause)
{
  for (const std::string &path : paths)
    if (const Assignment *assignment = input.find(path))
      throw InputError(assignment->origin + ": " + cause);
  for (std::string section = canonical(paths.front()); section.find('/') != std::string::npos;)
  {
    section.erase(section.rfind('/'));
    for (auto assignment = input.assignments.rbegin(); assignment != input.assignments.rend(); ++assignment)
      if (boost::starts_with(canonical(assignment->path), section + "/"))
        throw InputError(assignment->origin + ": " + cause);
  }
  throw InputError((input.files.empty() ? "" : input.files.front().string() + ":1: ") + cause);
}
} // namespace dealpinn
