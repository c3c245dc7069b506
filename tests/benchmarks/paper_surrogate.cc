// One of the surrogate paper's two trainings on its published schedule, with the error on its ten plates. It needs only
// LibTorch.
#include "fe_reference/base/errors.h"
#include "pinn/surrogate/kernel.h"
#include "pinn/surrogate/published_plates.h"
#include "pinn/surrogate/surrogate_training.h"
#include "tests/learning/relaxation.h"

#include <fmt/format.h>

#include <fstream>

namespace dealpinn
{
namespace
{
constexpr const char *usage =
    "Usage: paper_surrogate_benchmark kernel|labels cpu|cuda SEED [MAX_STEPS CHECKPOINT_FILE]\n"
    "With the last two, it resumes from CHECKPOINT_FILE if that exists, stops after MAX_STEPS steps in all and saves "
    "there.";
constexpr unsigned plate_size = 64;
constexpr unsigned epochs_per_report = 50;

/// Solves plates with constant edges by superposition of four solutions from successive over-relaxation.
Plates solve_plates(Plates plates)
{
  static const Plates unit_solutions =
      relax({make_plate({{{1}, {0}, {0}, {0}}}, plate_size), make_plate({{{0}, {1}, {0}, {0}}}, plate_size),
             make_plate({{{0}, {0}, {1}, {0}}}, plate_size), make_plate({{{0}, {0}, {0}, {1}}}, plate_size)},
            five_point_stencil);
  for (Plate &plate : plates)
  {
    const std::array edge_values{plate(0, 1), plate(plate_size - 1, 1), plate(1, 0), plate(1, plate_size - 1)};
    for (std::size_t node = 0; node < plate.temperatures.size(); ++node)
    {
      plate.temperatures[node] = 0;
      for (std::size_t edge = 0; edge < edge_values.size(); ++edge)
        plate.temperatures[node] += edge_values[edge] * unit_solutions[edge].temperatures[node];
    }
  }
  return plates;
}

/// The mean absolute percentage error and the mean signed error over the inner nodes.
std::string format_errors(const Surrogate &surrogate, const Plates &plates)
{
  const Plates predicted = surrogate.predict(plates);
  const Plates expected = solve_plates(plates);
  const double n_nodes = static_cast<double>(plates.size()) * (plate_size - 2) * (plate_size - 2);
  double percentage_error = 0;
  double signed_error = 0;
  for (std::size_t k = 0; k < plates.size(); ++k)
    for (unsigned j = 1; j + 1 < plate_size; ++j)
      for (unsigned i = 1; i + 1 < plate_size; ++i)
      {
        percentage_error += 100 * std::abs(predicted[k](i, j) / expected[k](i, j) - 1) / n_nodes;
        signed_error += (predicted[k](i, j) - expected[k](i, j)) / n_nodes;
      }
  return fmt::format("MAPE {:.3f}%, bias {:+.3f} K", percentage_error, signed_error);
}

/// The paper's Table 3.
SurrogateTraining make_published_training()
{
  return {SurrogateLoss::mean_square,
          5000,
          128,
          {{Supervision::kernel, {{600, 1e-3}, {1000, 8e-4}, {200, 5e-4}, {200, 1e-4}, {200, 5e-5}, {200, 1e-5}}},
           {Supervision::labels, {{300, 1e-3}, {2500, 8e-4}, {1000, 2e-4}, {200, 1e-4}, {200, 1e-5}, {200, 1e-6}}}}};
}

/// Restores from `file` if it exists, and saves there whenever `is_save_due` is true.
Checkpointing make_checkpointing(const std::filesystem::path &file, const bool &is_save_due)
{
  const auto restore = [file](const Checkpointing::Exchange &exchange)
  {
    if (std::ifstream in(file, std::ios::binary); in)
    {
      nlohmann::json state = nlohmann::json::from_cbor(in);
      Checkpoint checkpoint(state, true);
      exchange(checkpoint);
    }
  };
  const auto save = [file, &is_save_due](const Checkpointing::Exchange &exchange)
  {
    if (!is_save_due)
      return;
    nlohmann::json state;
    Checkpoint checkpoint(state, false);
    exchange(checkpoint);
    std::ofstream out(file, std::ios::binary);
    nlohmann::json::to_cbor(state, out);
    if (!out.flush())
      throw SolveError(fmt::format("{}: the checkpoint could not be written.", file.string()));
  };
  return {restore, save};
}

void run_benchmark(const std::vector<std::string> &arguments)
{
  if ((arguments.size() != 3 && arguments.size() != 5) || (arguments[0] != "kernel" && arguments[0] != "labels") ||
      (arguments[1] != "cpu" && arguments[1] != "cuda"))
    throw InputError(usage);
  const Supervision supervision = arguments[0] == "kernel" ? Supervision::kernel : Supervision::labels;
  const Device device = arguments[1] == "cpu" ? Device::cpu : Device::cuda;
  check_device(device);
  const auto seed = static_cast<std::uint32_t>(std::stoul(arguments[2]));
  SurrogateTraining training = make_published_training();
  bool is_last_step = false;
  Checkpointing checkpointing;
  if (arguments.size() == 5)
  {
    training.max_steps = static_cast<unsigned>(std::stoul(arguments[3]));
    checkpointing = make_checkpointing(arguments[4], is_last_step);
  }

  SurrogateDesign design{Architecture::paper, plate_size, {}};
  Random kernel_random(seed, Stream::kernel_plates);
  design.kernel = learn_kernel(relax(design.plates.draw(400, 8, kernel_random), five_point_stencil), 0.01).stencil;
  fmt::print("kernel error {:.1e}\n", distance(design.kernel, five_point_stencil));
  const Plates published_plates = make_published_plates(design.plates, plate_size);
  Surrogate surrogate(design, seed, device);

  const unsigned steps_per_report = epochs_per_report * training.steps_per_epoch();
  double loss_sum = 0;
  unsigned n_summed_steps = 0;
  const auto observe = [&](const StepRecord &record)
  {
    loss_sum += total(record.loss);
    ++n_summed_steps;
    is_last_step = record.step + 1 == training.n_steps(supervision);
    if (record.step > 0 && (record.step + 1) % steps_per_report != 0 && !is_last_step)
      return;
    fmt::print("epoch {}, {:.1f} s: mean loss {:.3e}, {}\n", (record.step + 1) / training.steps_per_epoch(),
               record.seconds, loss_sum / n_summed_steps, format_errors(surrogate, published_plates));
    std::fflush(stdout);
    loss_sum = 0;
    n_summed_steps = 0;
  };
  train_surrogate(surrogate, training, seed, supervision == Supervision::labels ? solve_plates : nullptr, observe,
                  checkpointing);
  Random test_random(seed, Stream::test_plates);
  fmt::print("published plates: {}\n100 random plates: {}\n", format_errors(surrogate, published_plates),
             format_errors(surrogate, design.plates.draw(100, plate_size, test_random)));
}
} // namespace
} // namespace dealpinn

int main(int n_arguments, char **arguments)
{
  try
  {
    dealpinn::run_benchmark({arguments + 1, arguments + n_arguments});
  }
  catch (const std::exception &error)
  {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
