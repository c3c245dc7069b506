#pragma once

#include "fe_reference/physics/plate.h"

#include <torch/types.h>

// Plates as tensors [plate][1][j][i], and the operations on them that the networks, their losses and the bound share.
namespace dealpinn
{
/// The plates have one shape.
inline torch::Tensor to_tensor(const Plates &plates)
{
  const Plate &first = plates.front();
  torch::Tensor tensor =
      torch::empty({static_cast<std::int64_t>(plates.size()), 1, first.n_rows, first.n_columns}, torch::kDouble);
  double *next = tensor.data_ptr<double>();
  for (const Plate &plate : plates)
    next = std::copy(plate.temperatures.begin(), plate.temperatures.end(), next);
  return tensor;
}

inline torch::Tensor to_tensor(const Stencil &stencil)
{
  Plate entries{3, 3};
  for (const std::array<double, 3> &row : stencil)
    entries.temperatures.insert(entries.temperatures.end(), row.begin(), row.end());
  return to_tensor({entries});
}

inline torch::Tensor inner_nodes(const torch::Tensor &plates)
{
  return plates.slice(2, 1, -1).slice(3, 1, -1);
}

inline torch::Tensor with_zero_edges(const torch::Tensor &inner)
{
  return torch::constant_pad_nd(inner, {1, 1, 1, 1});
}

/// The greatest magnitude in each plate.
inline torch::Tensor peak(const torch::Tensor &plates)
{
  return plates.abs().amax({1, 2, 3});
}

/// The kernel applied at each inner node, and zeros on the edges.
inline torch::Tensor residual_of(const torch::Tensor &plates, const torch::Tensor &kernel)
{
  return with_zero_edges(torch::conv2d(plates, kernel));
}

/// Bilinear interpolation. The grids need not be nested, so a plate may have any size.
inline torch::Tensor refined(const torch::Tensor &plates, const std::int64_t size)
{
  return torch::upsample_bilinear2d(plates, {size, size}, true);
}

/// A residual summed onto a grid of about half the size, by the transpose of `refined`.
inline torch::Tensor coarsened(const torch::Tensor &residual)
{
  const std::int64_t size = residual.size(3);
  return with_zero_edges(inner_nodes(torch::upsample_bilinear2d_backward(
      residual, {size, size}, {residual.size(0), 1, size / 2 + 1, size / 2 + 1}, true)));
}

/// Whether the grid has more than one inner node.
inline bool has_coarser_grid(const torch::Tensor &plates)
{
  return plates.size(3) > 3;
}
} // namespace dealpinn
