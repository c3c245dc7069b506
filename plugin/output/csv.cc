#include "plugin/output/csv.h"

#include "fe_reference/base/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace dealpinn
{
void write_history(std::ostream &out, const Pinn &pinn, const std::vector<UnknownParameter> &unknowns)
{
  out << "step,seconds,loss";
  for (const auto &[name, part] : pinn.history.front().loss)
    out << ',' << name;
  for (const UnknownParameter &unknown : unknowns)
    out << ',' << csv_cell(unknown.name);
  for (const StepRecord &record : pinn.history)
  {
    out << fmt::format("\n{},{:.3f},{}", record.step, record.seconds, total(record.loss));
    for (const auto &[name, part] : record.loss)
      out << fmt::format(",{:.6g}", part);
    for (const double estimate : record.unknowns)
      out << fmt::format(",{}", estimate);
  }
  out << '\n';
}

std::string csv_cell(const std::string &text)
{
  const bool looks_like_formula = text.find_first_of("=+-@") == 0 && !parse_number(text);
  const std::string plain = (looks_like_formula ? "'" : "") + text;
  return plain.find_first_of(",;\"\t") == std::string::npos ? plain
                                                            : '"' + boost::replace_all_copy(plain, "\"", "\"\"") + '"';
}
} // namespace dealpinn
