#pragma once

#include "fe_reference/geometry/element_list.h"

#include <map>
#include <string_view>

namespace dealpinn
{
/// The type of the values of a VTK array.
struct VtkScalarType
{
  /// From its name in a legacy or an XML file. Throws MeshError.
  explicit VtkScalarType(const std::string &name);

  std::vector<double> decode_binary(std::string_view bytes, bool is_big_endian) const;

  unsigned byte_count = 0;
  bool is_integer = true;
  bool is_signed = true;
};

/// An ASCII value. It may be NaN or infinite, since only the arrays in use must be finite. Throws MeshError.
double parse_vtk_value(std::string_view token);

struct VtkCellArray
{
  std::vector<double> values;
  bool is_integer = false;
};

/// The arrays of an unstructured grid, as the legacy and the XML format both store them.
struct VtkGrid
{
  std::vector<double> coordinates;
  std::vector<double> connectivity;
  std::vector<double> end_offsets; ///< of each cell in `connectivity`
  std::vector<double> cell_types;
  std::map<std::string, VtkCellArray> cell_arrays; ///< those with one component
  bool is_from_meshio = false;
};

/// Elements are numbered from 0, as in ParaView. `id_array` is as for read_vtk. Throws MeshError.
ElementList convert_vtk_grid(const VtkGrid &grid, const std::string &id_array);
} // namespace dealpinn
