#include "plugin/output/results.h"

#include "plugin/failure.h"

namespace dealpinn
{
namespace
{
constexpr int format_version = 1;
} // namespace

Json describe_errors(const std::map<Field, FieldError> &errors)
{
  Json result = Json::object();
  for (const auto &[field, error] : errors)
    result[field.name] = {{"rms_over_range", error.rms_over_range},
                          {"relative_l2", error.relative_l2},
                          {"l2_over_range", error.l2_over_range},
                          {"max", error.max}};
  return result;
}

Json describe_status(const std::string &failure)
{
  Json results{
      {"format", format_version}, {"version", DEALPINN_VERSION}, {"status", failure.empty() ? "done" : "failed"}};
  if (!failure.empty())
    results.update({{"failure", failure}, {"failure_kind", Failure{Failure::Kind::solve, failure}.get_kind_name()}});
  return results;
}
} // namespace dealpinn
