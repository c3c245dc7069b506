#pragma once

#include <map>
#include <string>

namespace dealpinn
{
/// Models of one kind, by the name that a parameter file gives them. Each adds itself when its library is loaded,
/// and replaces an earlier one of its name. So a user's model stays in use when a release gains one of that name.
template <typename Model>
using Registry = std::map<std::string, Model>;
} // namespace dealpinn
