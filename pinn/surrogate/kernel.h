#pragma once

#include "fe_reference/physics/plate.h"

namespace dealpinn
{
/// A stencil that fields obey, and how well they determine it.
struct LearnedKernel
{
  Stencil stencil{};                   ///< its centre is 1
  std::vector<double> singular_values; ///< of the patches, over the greatest
  std::size_t n_patches = 0;

  /// The misfit of the best kernel over that of the best one at right angles to it. This is about the angle by which
  /// the errors in the data may have turned it.
  double uncertainty = 0;
};

/// The kernel of norm 1 with the least mean square over all 3 × 3 patches of the fields: their last right singular
/// vector. Throws InputError, with no file name, if its uncertainty is above `tolerance`.
LearnedKernel learn_kernel(const Plates &fields, double tolerance);
} // namespace dealpinn
