#pragma once

#include "fe_reference/physics/plate.h"

namespace dealpinn
{
/// Successive over-relaxation, which shares nothing with the networks or the direct solver.
inline Plates relax(Plates plates, const Stencil &stencil)
{
  for (Plate &plate : plates)
    for (unsigned sweep = 0; sweep < 40 * plate.n_rows; ++sweep)
      for (unsigned j = 1; j + 1 < plate.n_rows; ++j)
        for (unsigned i = 1; i + 1 < plate.n_columns; ++i)
        {
          double residual = 0;
          for (unsigned k = 0; k < 9; ++k)
            residual += stencil.at(k / 3).at(k % 3) * plate(i + k % 3 - 1, j + k / 3 - 1);
          plate(i, j) -= 1.7 * residual;
        }
  return plates;
}
} // namespace dealpinn
