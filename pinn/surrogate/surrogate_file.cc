#include "pinn/network/archive.h"
#include "pinn/surrogate/plate_network.h"

#include <torch/utils.h>

namespace dealpinn
{
NLOHMANN_JSON_SERIALIZE_ENUM(Architecture, {{Architecture::multigrid, "multigrid"}, {Architecture::paper, "paper"}})
NLOHMANN_JSON_SERIALIZE_ENUM(EdgeKind, {{EdgeKind::constant, "constant"}, {EdgeKind::profiles, "profiles"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlateFamily, edges, coldest, hottest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurrogateDesign, architecture, plate_size, plates, width, n_passes, kernel)

namespace
{
constexpr const char *kind = "surrogate";

std::optional<Surrogate> read_surrogate(torch::serialize::InputArchive &archive, const nlohmann::json &description)
{
  if (description.at("kind") != kind)
    return std::nullopt;
  const auto design = description.get<SurrogateDesign>();
  require(design.plate_size >= 3 && design.plate_size <= max_plate_size && design.width <= max_unet_width);
  Surrogate surrogate(design, 0);
  const std::vector<torch::Tensor> tensors = surrogate.network->all_tensors();
  for (std::size_t k = 0; k < tensors.size(); ++k)
  {
    torch::Tensor stored;
    archive.read(fmt::format("tensor{}", k), stored, true);
    require(stored.sizes() == tensors[k].sizes());
    tensors[k].copy_(stored);
  }
  return surrogate;
}
} // namespace

void save_surrogate(const Surrogate &surrogate, std::ostream &out)
{
  torch::serialize::OutputArchive archive = start_archive(kind, surrogate.design);
  const std::vector<torch::Tensor> tensors = surrogate.network->all_tensors();
  for (std::size_t k = 0; k < tensors.size(); ++k)
    archive.write(fmt::format("tensor{}", k), tensors[k].detach().cpu(), true);
  archive.save_to(out);
}

std::optional<Surrogate> load_surrogate(const std::filesystem::path &file)
{
  return read_archive(file, read_surrogate);
}
} // namespace dealpinn
