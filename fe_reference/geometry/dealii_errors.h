#pragma once

#include <boost/algorithm/string/trim_all.hpp>
#include <deal.II/base/exceptions.h>

#include <sstream>

namespace dealpinn
{
/// An exception's message on one line, without deal.II's source position and stack.
inline std::string cause_of(const std::exception &error)
{
  std::ostringstream text;
  if (const auto *detailed = dynamic_cast<const dealii::ExceptionBase *>(&error))
    detailed->print_info(text);
  else
    text << error.what();
  return boost::trim_fill_copy(text.str(), " ");
}
} // namespace dealpinn
