// The time of single steps of training on the calender, and the rate of the Gauss-Newton matrix.
#include "fe_reference/sensors/virtual_sensors.h"
#include "pinn/pinn.h"
#include "pinn/training/blas.h"
#include "pinn/training/jacobian_rows.h"
#include "pinn/training/threads.h"
#include "plugin/parameters/run_plan.h"
#include "plugin/runtime.h"

#include "fe_reference/base/statistics.h"

#include <benchmark/benchmark.h>
#include <cblas.h>

namespace dealpinn
{
namespace
{
/// The median step of the published method: 5 × 100 in float, 10,000 points, 500 sensors and the boundary data.
void adam_step(benchmark::State &state, const std::string &activation)
{
  Input input = read_parameter_file(DEALPINN_SOURCE_DIR "/parameter_files/calender.prm");
  input.set("PINN/Method=paper");
  input.set("PINN/Maximum steps=40");
  input.set("PINN/Network/Activation=" + activation);
  const RunPlan plan = read_run_plan(input);
  const Mesh mesh(plan.geometry);
  const auto &sensors = plan.get_options<SensorSettings>();
  const Truth any_values = [](const Field &field, const Point &point)
  { return (field == Field::T ? 450 : 0.1) + point[0]; };
  Measurements measurements = read_boundary(any_values, *plan.problem, mesh.nodes);
  for (const Measurement &measurement : read_sensors(any_values, place_sensors(sensors, mesh, 1), sensors, 1))
    measurements.push_back(measurement);

  while (state.KeepRunning())
  {
    const std::vector<StepRecord> history =
        train_pinn(*plan.problem, mesh, measurements, plan.get_options<PinnSettings>(), 1).history;
    std::vector<double> seconds;
    for (std::size_t step = 4; step < history.size(); ++step)
      seconds.push_back(history[step].seconds - history[step - 1].seconds);
    state.SetIterationTime(median(seconds));
  }
}

void gram_matrix(benchmark::State &state)
{
  const auto size = static_cast<std::size_t>(state.range(0));
  JacobianRows rows(size);
  for (std::size_t row = 0; row < JacobianRows::max_rows; ++row)
    rows.set_row(row, std::vector<double>(size, 0.5).data());
  TiledMatrix matrix(size);
  while (state.KeepRunning())
    rows.add_gram(JacobianRows::max_rows, matrix);
  state.counters["FLOP"] = {static_cast<double>(JacobianRows::max_rows * size * size),
                            benchmark::Counter::kIsIterationInvariantRate};
}

/// The same product by the BLAS that LibTorch and deal.II use, on its own threads.
void blas_gram_matrix(benchmark::State &state)
{
  const auto size = static_cast<int>(state.range(0));
  const std::vector<double> rows(state.range(0) * size, 0.5);
  std::vector<double> matrix(rows.size());
  openblas_set_num_threads(static_cast<int>(available_cores()));
  while (state.KeepRunning())
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, size, size, 1, rows.data(), size, 0, matrix.data(), size);
  state.SetLabel(blas_kernels());
  state.counters["FLOP"] = {std::pow(size, 3), benchmark::Counter::kIsIterationInvariantRate};
}
} // namespace
} // namespace dealpinn

int main(int n_arguments, char **arguments)
{
  benchmark::Initialize(&n_arguments, arguments);
  const dealpinn::Runtime runtime(0);
  for (const std::string activation : {"tanh", "L-LAAF", "N-LAAF", "Rowdy", "KNN-tanh"})
    benchmark::RegisterBenchmark(("adam_step/" + activation).c_str(), dealpinn::adam_step, activation)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  for (const auto &[name, product] :
       {std::pair("gram_matrix", &dealpinn::gram_matrix), std::pair("blas_gram_matrix", &dealpinn::blas_gram_matrix)})
    benchmark::RegisterBenchmark(name, product)->Arg(2000)->UseRealTime()->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
