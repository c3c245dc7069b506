#include "pinn/surrogate/kernel.h"

#include "fe_reference/base/errors.h"
#include "pinn/surrogate/plate_tensors.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// With fewer, noise can pass for a law.
constexpr std::size_t min_patches = 18;

/// Below this share of the greatest, a singular value is rounding.
constexpr double rounding = 1e-15;
} // namespace

LearnedKernel learn_kernel(const Plates &fields, const double tolerance)
{
  // The triangle of a QR factorisation has the patches' singular values, and needs the memory of one field.
  LearnedKernel kernel;
  torch::Tensor triangle = torch::zeros({9, 9}, torch::kDouble);
  for (const Plate &field : fields)
  {
    const torch::Tensor patches = to_tensor({field})[0][0].unfold(0, 3, 1).unfold(1, 3, 1).reshape({-1, 9});
    kernel.n_patches += patches.size(0);
    triangle = std::get<1>(torch::linalg_qr(torch::cat({triangle, patches}), "r"));
  }
  if (kernel.n_patches < min_patches)
    throw InputError(
        fmt::format("the fields have {} inner nodes, but a kernel needs at least {}.", kernel.n_patches, min_patches));

  const auto [left, values, right] = torch::linalg_svd(triangle);
  const double greatest = std::max(values[0].item<double>(), std::numeric_limits<double>::min());
  for (int k = 0; k < 9; ++k)
    kernel.singular_values.push_back(std::max(values[k].item<double>() / greatest, rounding));
  kernel.uncertainty = kernel.singular_values[8] / kernel.singular_values[7];
  const double centre = right[8][4].item<double>();
  if (kernel.uncertainty > tolerance)
    throw InputError(fmt::format(
        "the fields do not determine one kernel: its uncertainty is {:.2g}, but must be below {:g}. Either several "
        "kernels fit, since the fields are too few or too smooth, or none does, since they are noisy or obey no linear "
        "law.",
        kernel.uncertainty, tolerance));
  if (std::abs(centre) < 0.1)
    throw InputError(
        "the law of these fields hardly involves the middle node, so it can't fill a plate from its edges.");
  for (int k = 0; k < 9; ++k)
    kernel.stencil.at(k / 3).at(k % 3) = right[8][k].item<double>() / centre;
  return kernel;
}
} // namespace dealpinn
