#pragma once

#include "fe_reference/physics/plate.h"
#include "pinn/network/device.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace dealpinn
{
class PlateNetwork;

inline constexpr unsigned max_plate_size = 4096;
inline constexpr unsigned max_unet_width = 64;

enum class Architecture
{
  multigrid,
  paper
};

/// All of a surrogate but its weights.
struct SurrogateDesign
{
  Architecture architecture = Architecture::multigrid;
  unsigned plate_size = 64; ///< nodes along an edge
  PlateFamily plates;       ///< that it is trained on
  unsigned width = 16;      ///< the channels on the first level of the paper's network
  unsigned n_passes = 3;    ///< through the multigrid network
  Stencil kernel{};

  /// The multigrid network learns on small plates what serves large ones.
  unsigned training_size() const
  {
    return architecture == Architecture::multigrid ? std::min(plate_size, 64U) : plate_size;
  }
};

/// A network that fills in square plates from their edges.
class Surrogate
{
public:
  /// Untrained. One seed gives the same first weights.
  Surrogate(const SurrogateDesign &design, std::uint32_t seed, Device device = Device::cpu);

  /// The plates have one size, and zeros inside.
  Plates predict(const Plates &plates) const;

  /// For each field, a number that its error exceeds at no node. The error is against the exact solution of the
  /// five-point equations if the kernel is that one to 1e-6, and else of the kernel's own. There are none for a kernel
  /// without a maximum principle.
  std::optional<std::vector<double>> error_bounds(const Plates &fields) const;

  std::size_t n_weights() const;

  /// As many plates as are best predicted together.
  std::size_t batch_size() const { return std::max(1U, (1U << 17U) / (design.plate_size * design.plate_size)); }

  SurrogateDesign design;
  std::shared_ptr<PlateNetwork> network;
};

/// Writes a LibTorch archive. doc/files.md describes the format.
void save_surrogate(const Surrogate &surrogate, std::ostream &out);

/// Nothing if the file holds another kind of model. Throws InputError if it is missing, damaged or of a later format.
std::optional<Surrogate> load_surrogate(const std::filesystem::path &file);
} // namespace dealpinn
