#pragma once

#include "fe_reference/geometry/nodal_mesh.h"

#include <ostream>

namespace dealpinn
{
using NamedFields = std::vector<std::pair<std::string, const std::vector<double> *>>;

/// Writes nodal values as one piece, with each node once. A line, quadrilateral or hexahedron becomes 2^dim linear
/// ones, and a simplex stays quadratic. The components uxSUFFIX, uySUFFIX and uzSUFFIX are also the vector
/// velocitySUFFIX.
void write_vtu(std::ostream &out, const NodalMesh &mesh, const NamedFields &fields);

/// The same for the nodes of a square plate, at x = i and y = j.
void write_plate_vtu(std::ostream &out, unsigned size, const NamedFields &fields);
} // namespace dealpinn
