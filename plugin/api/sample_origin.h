#pragma once

#include "pinn/generic/sample_region.h"

namespace dealpinn
{
/// The cell or the face from which some samples come.
struct SampleOrigin
{
  MeshElement element;
  CollocationPoints gauss_points;
};
} // namespace dealpinn
