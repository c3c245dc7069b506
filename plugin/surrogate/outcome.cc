#include "plugin/surrogate/outcome.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
PlateErrors compare(const Plates &fields, const Plates &truth)
{
  PlateErrors errors;
  for (std::size_t k = 0; k < truth.size(); ++k)
  {
    const Plate &exact = truth[k];
    const double count = static_cast<double>(truth.size()) * (exact.n_columns - 2) * (exact.n_rows - 2);
    const double range = maximum(exact.temperatures) - minimum(exact.temperatures);
    double &greatest = errors.greatest.emplace_back();
    for (unsigned j = 1; j + 1 < exact.n_rows; ++j)
      for (unsigned i = 1; i + 1 < exact.n_columns; ++i)
      {
        const double error = std::abs(fields[k](i, j) - exact(i, j));
        errors.mape += error / std::abs(exact(i, j)) / count;
        errors.mean_absolute_error += error / count;
        errors.mean_error_over_range += error / range / count;
        greatest = std::max(greatest, error);
      }
  }
  return errors;
}
} // namespace dealpinn
