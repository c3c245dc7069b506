#include "pinn/training/stopping_rule.h"

#include "fe_reference/base/statistics.h"

namespace dealpinn
{
void StoppingRule::record(const double loss)
{
  window.push_back(loss);
  if (window.size() < criteria.window)
    return;
  const double present = median(window);
  window.clear();
  const bool stalls = last_median >= 0 && present >= (1 - criteria.min_relative_decrease) * last_median;
  last_median = present;
  converged = present < negligible_loss || (stalls && n_halvings == 0);
  if (stalls && n_halvings > 0)
    --n_halvings;
}

void StoppingRule::exchange(Checkpoint &checkpoint)
{
  checkpoint.serialise_value("halvings", n_halvings);
  checkpoint.serialise_value("window", window);
  checkpoint.serialise_value("last median", last_median);
  checkpoint.serialise_value("converged", converged);
}

double StoppingRule::point_fraction() const
{
  return std::ldexp(1.0, -static_cast<int>(n_halvings));
}
} // namespace dealpinn
