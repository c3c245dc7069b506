#include "pinn/training/exception_collector.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace dealpinn
{
namespace
{
std::string get_message(const std::exception_ptr &exception)
{
  try
  {
    std::rethrow_exception(exception);
  }
  catch (const std::exception &error)
  {
    return error.what();
  }
  catch (...)
  {
    return "A residual threw an exception that is not a std::exception.";
  }
}
} // namespace

void ExceptionCollector::rethrow_exception(const Ranks &ranks) const
{
  const std::string message = exception ? get_message(exception) : "";
  // -1 marks a rank without an exception.
  const std::vector<double> lengths = ranks.join({exception ? static_cast<double>(message.size()) : -1.0}, ranks.count);
  const auto first_failure =
      std::find_if(lengths.begin(), lengths.end(), [](const double length) { return length >= 0; });
  if (first_failure == lengths.end())
    return;

  std::vector<double> characters(static_cast<std::size_t>(*first_failure));
  if (first_failure - lengths.begin() == ranks.index)
    std::copy(message.begin(), message.end(), characters.begin());
  ranks.sum(characters.data(), characters.size());
  if (exception)
    std::rethrow_exception(exception);
  throw std::runtime_error(std::string(characters.begin(), characters.end()));
}
} // namespace dealpinn
