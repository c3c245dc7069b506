#include "plugin/output/vtu.h"

#include "fe_reference/problem/field.h"
#include "plugin/output/base64.h"

#include <fmt/format.h>
#include <zlib.h>

#include <cstdint>
#include <map>

// deal.II's writer is not used, since it repeats the nodes that cells share.
namespace dealpinn
{
namespace
{
/// The numbers of VTK's cell types.
enum class CellType : std::uint8_t
{
  line = 3,
  quadrilateral = 9,
  hexahedron = 12,
  quadratic_triangle = 22,
  quadratic_tetrahedron = 24
};

struct Cells
{
  CellType type;
  std::size_t nodes_per_cell;
  std::vector<std::int32_t> connectivity{};
};

/// Appends the linear cells of a lattice with `size` nodes on each axis, the first axis running fastest.
void append_lattice(Cells &cells, const unsigned size, const std::function<unsigned(unsigned)> &get_node)
{
  const unsigned layer = size * size;
  const std::array corners{0U, 1U, size + 1, size, layer, layer + 1, layer + size + 1, layer + size};
  for (unsigned k = 0; k < (cells.type == CellType::hexahedron ? size - 1 : 1); ++k)
    for (unsigned j = 0; j < (cells.type == CellType::line ? 1 : size - 1); ++j)
      for (unsigned i = 0; i + 1 < size; ++i)
        for (std::size_t corner = 0; corner < cells.nodes_per_cell; ++corner)
          cells.connectivity.push_back(static_cast<std::int32_t>(get_node(k * layer + j * size + i + corners[corner])));
}

/// The nodes of a simplex are already in VTK's order.
Cells convert_cells(const NodalMesh &mesh)
{
  const bool is_simplex = mesh.dim > 1 && mesh.shape().is_simplex;
  Cells cells = mesh.dim == 2 ? Cells{CellType::quadrilateral, 4} : Cells{CellType::hexahedron, 8};
  if (mesh.dim == 1)
    cells = {CellType::line, 2};
  if (is_simplex)
    cells = mesh.dim == 2 ? Cells{CellType::quadratic_triangle, 6} : Cells{CellType::quadratic_tetrahedron, 10};
  for (const std::vector<unsigned> &nodes : mesh.cells)
    if (is_simplex)
      cells.connectivity.insert(cells.connectivity.end(), nodes.begin(), nodes.end());
    else
      append_lattice(cells, 3, [&](const unsigned index) { return nodes[index]; });
  return cells;
}

/// One zlib block, after a header with the block count, the block size, the last block's size and the compressed size.
template <typename Value>
void write_array(std::ostream &out, const std::string &attributes, const std::vector<Value> &values)
{
  const uLong byte_count = values.size() * sizeof(Value);
  uLong compressed_count = compressBound(byte_count);
  std::string compressed(compressed_count, '\0');
  if (compress2(reinterpret_cast<Bytef *>(compressed.data()), &compressed_count,
                reinterpret_cast<const Bytef *>(values.data()), byte_count, Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc(); // the only error that is possible with compressBound bytes
  const std::array<std::uint64_t, 4> header{1, byte_count, byte_count, compressed_count};
  out << "<DataArray " << attributes << " format=\"binary\">"
      << encode_base64({reinterpret_cast<const char *>(header.data()), sizeof(header)})
      << encode_base64({compressed.data(), compressed_count}) << "</DataArray>\n";
}

/// The three components at each node, or nothing unless `fields` has all `dim` components with this suffix.
std::vector<double> interleave_velocity(const NamedFields &fields, const std::string &suffix, const unsigned dim)
{
  const std::map<std::string, const std::vector<double> *> fields_by_name(fields.begin(), fields.end());
  std::vector<double> vectors;
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    const auto component = fields_by_name.find(velocity_component(axis).name + suffix);
    if (component == fields_by_name.end())
      return {};
    const std::vector<double> &values = *component->second;
    vectors.resize(3 * values.size());
    for (std::size_t node = 0; node < values.size(); ++node)
      vectors[3 * node + axis] = values[node];
  }
  return vectors;
}

void write_point_data(std::ostream &out, const NamedFields &fields, const unsigned dim)
{
  const std::string first_component = Field::ux.name;
  for (const auto &[name, values] : fields)
  {
    write_array(out, fmt::format(R"(type="Float64" Name="{}")", name), *values);
    // Standard deviations do not transform as a vector.
    if (name.rfind(first_component, 0) != 0 || name == first_component + "_uncertainty")
      continue;
    const std::string suffix = name.substr(first_component.size());
    if (const std::vector<double> vectors = interleave_velocity(fields, suffix, dim); !vectors.empty())
      write_array(out, fmt::format(R"(type="Float64" Name="velocity{}" NumberOfComponents="3")", suffix), vectors);
  }
}

void write_grid(std::ostream &out,
                const std::vector<Point> &points,
                const Cells &cells,
                const NamedFields &fields,
                const unsigned dim)
{
  std::vector<std::int64_t> offsets(cells.connectivity.size() / cells.nodes_per_cell);
  for (std::size_t cell = 0; cell < offsets.size(); ++cell)
    offsets[cell] = static_cast<std::int64_t>((cell + 1) * cells.nodes_per_cell);
  out << fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{}" header_type="UInt64" compressor="vtkZLibDataCompressor">
<UnstructuredGrid>
<Piece NumberOfPoints="{}" NumberOfCells="{}">
<Points>
)",
                     __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian", points.size(),
                     offsets.size());
  write_array(out, R"(type="Float64" NumberOfComponents="3")", points);
  out << "</Points>\n<Cells>\n";
  write_array(out, R"(type="Int32" Name="connectivity")", cells.connectivity);
  write_array(out, R"(type="Int64" Name="offsets")", offsets);
  write_array(out, R"(type="UInt8" Name="types")", std::vector(offsets.size(), cells.type));
  out << "</Cells>\n<PointData>\n";
  write_point_data(out, fields, dim);
  out << "</PointData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
}
} // namespace

void write_vtu(std::ostream &out, const NodalMesh &mesh, const NamedFields &fields)
{
  write_grid(out, mesh.points, convert_cells(mesh), fields, mesh.dim);
}

void write_plate_vtu(std::ostream &out, const unsigned size, const NamedFields &fields)
{
  std::vector<Point> points;
  for (unsigned j = 0; j < size; ++j)
    for (unsigned i = 0; i < size; ++i)
      points.push_back({static_cast<double>(i), static_cast<double>(j), 0});
  Cells cells{CellType::quadrilateral, 4};
  append_lattice(cells, size, [](const unsigned index) { return index; });
  write_grid(out, points, cells, fields, 2);
}
} // namespace dealpinn
