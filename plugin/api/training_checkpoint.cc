#include "plugin/api/training_checkpoint.h"

#include "fe_reference/base/stopwatch.h"
#include "plugin/output/file_writing.h"

#include <boost/crc.hpp>

namespace dealpinn
{
namespace
{
constexpr int format_version = 1;
constexpr std::size_t fingerprint_point_count = 1000;

/// A residual is opaque, so its values at fixed random points and states stand for it.
std::uint32_t compute_fingerprint(const GenericTrainingProblem &problem,
                                  const TrainingData &training_data,
                                  const TrainingOptions &options)
{
  boost::crc_32_type checksum;
  const auto add_values = [&](const auto &values)
  { checksum.process_bytes(values.data(), values.size() * sizeof(values[0])); };
  add_values(std::array{options.depth, options.width, options.n_points, options.seed});
  const TypicalState state = problem.system.make_state(problem.select_initial_starts());
  add_values(state.outputs);
  for (const UnknownParameter &parameter : problem.select_initial_starts().parameters)
    add_values(std::array{parameter.initial_guess});
  Random random(0, Stream::probes);
  for (const std::vector<ResidualSet> *sets : {&problem.system.equations, &problem.system.conditions})
    for (const ResidualSet &set : *sets)
    {
      std::vector<Point> nodes;
      set.region.append_nodes(nodes);
      add_values(nodes);
      add_values(std::array{set.weight});
      const CollocationPoints points = set.region.draw_points(fingerprint_point_count, random);
      add_values(problem.system.probe_residuals(set, points, state, [&] { return random.uniform() / 2; }).residuals);
    }
  for (const Measurement &measurement : training_data.measurements)
    for (const auto &[field, reading] : measurement.readings)
    {
      add_values(measurement.point);
      add_values(std::array{1.0 * field.index, reading.value, reading.sigma});
    }
  return checksum.checksum();
}

/// Throws on all ranks if `write` throws on the first.
void write_on_first_rank(const std::filesystem::path &file, const Writer &write, const Ranks &ranks)
{
  std::exception_ptr error;
  try
  {
    if (ranks.index == 0)
      write_atomically(file, write);
  }
  catch (const std::exception &)
  {
    error = std::current_exception();
  }
  double error_count = error ? 1 : 0;
  ranks.sum(&error_count, 1);
  if (error)
    std::rethrow_exception(error);
  if (error_count > 0)
    throw std::runtime_error(file.string() + ": the first rank can't write the checkpoint.");
}
} // namespace

Checkpointing make_checkpointing(const GenericTrainingProblem &problem,
                                 const TrainingData &training_data,
                                 const TrainingOptions &options,
                                 const Ranks &ranks)
{
  const std::filesystem::path &file = options.checkpoint_file;
  Checkpointing checkpointing;
  if (file.empty())
    return checkpointing;
  if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path()))
    throw std::invalid_argument(file.string() + ": the directory of checkpoint_file does not exist.");

  const nlohmann::json header{{"format", format_version},
                              {"problem", compute_fingerprint(problem, training_data, options)}};
  if (std::filesystem::exists(file))
  {
    nlohmann::json saved;
    if (std::filesystem::is_regular_file(file))
      saved = nlohmann::json::from_cbor(std::ifstream(file, std::ios::binary), true, false);
    if (!saved.is_object() || saved["header"] != header)
      throw std::invalid_argument(file.string() + ": this is not a checkpoint of this Pde and these options. Remove "
                                                  "it, or choose another checkpoint_file.");
    checkpointing.restore = [state = std::move(saved["state"])](const Checkpointing::Exchange &exchange) mutable
    {
      Checkpoint checkpoint(state, true);
      exchange(checkpoint);
    };
  }
  checkpointing.offer = [options, header, ranks, since_save = std::make_shared<Stopwatch>()](const auto &exchange)
  {
    double due_count = ranks.index == 0 && since_save->seconds() >= options.checkpoint_interval ? 1 : 0;
    ranks.sum(&due_count, 1);
    if (due_count == 0)
      return;
    const auto write_state = [&](std::ostream &out)
    {
      nlohmann::json content{{"header", header}};
      Checkpoint checkpoint(content["state"], false);
      exchange(checkpoint);
      nlohmann::json::to_cbor(content, out);
    };
    write_on_first_rank(options.checkpoint_file, write_state, ranks);
    *since_save = {};
  };
  return checkpointing;
}
} // namespace dealpinn
