// The errors of a PINN while it trains: accuracy_benchmark FILE.prm ["Section/Entry=value"]...
// Each line has the step, the seconds, and each field's RMS error over range in percent if the training ended there.
#include "fe_reference/base/stopwatch.h"
#include "fe_reference/sensors/virtual_sensors.h"
#include "fe_reference/solvers/reference.h"
#include "pinn/pinn.h"
#include "plugin/comparison.h"
#include "plugin/parameters/run_plan.h"
#include "plugin/runtime.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr unsigned interval = 10; // steps

void follow_training(const RunPlan &plan)
{
  const Mesh mesh(plan.geometry);
  const auto &sensors = plan.get_options<SensorSettings>();
  const NodalFields reference = solve(*plan.problem, mesh).fields;
  const Truth truth = [&](const Field &field, const Point &point)
  { return mesh.locator.nearest(point).interpolate(reference.at(field)); };
  Measurements measurements = read_sensors(truth, place_sensors(sensors, mesh, plan.seed), sensors, plan.seed);
  for (const Measurement &measurement : read_boundary(truth, *plan.problem, mesh.nodes))
    measurements.push_back(measurement);

  std::vector<std::tuple<unsigned, double, std::vector<double>>> states;
  unsigned step = 0;
  double seconds_aside = 0;
  const Stopwatch stopwatch;
  Checkpointing spy;
  spy.offer = [&](const Checkpointing::Exchange &exchange)
  {
    if (++step % interval != 0)
      return;
    const Stopwatch aside;
    const double seconds = stopwatch.seconds() - seconds_aside;
    {
      nlohmann::json state;
      Checkpoint saved(state, false);
      exchange(saved);
      std::vector<double> average(state["average"].get_binary().size() / sizeof(double));
      Checkpoint(state, true).serialise_numbers("average", average.data(), average.size());
      states.emplace_back(step, seconds, average);
    }
    seconds_aside += aside.seconds();
  };
  Pinn pinn = train_pinn(*plan.problem, mesh, measurements, plan.get_options<PinnSettings>(), plan.seed, {}, {}, spy);

  for (const auto &[its_step, seconds, theta] : states)
  {
    std::copy_n(theta.begin(), pinn.model.parameters.size(), pinn.model.parameters.begin());
    fmt::print("{} {:.2f}s", its_step, seconds);
    for (const auto &[field, error] : compare(pinn.evaluate_fields(mesh.nodes.points), reference, {Field::p}).errors)
      fmt::print(" {} {:.4f}", field.name, 100 * error.rms_over_range);
    fmt::print("\n");
  }
}
} // namespace
} // namespace dealpinn

int main(int n_arguments, char **arguments)
{
  if (n_arguments < 2)
    return 2;
  const dealpinn::Runtime runtime;
  dealpinn::follow_training(dealpinn::read_run_plan(arguments[1], {arguments + 2, arguments + n_arguments}));
}
