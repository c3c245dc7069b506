#include "fe_reference/base/text.h"
#include "fe_reference/geometry/mesh_readers.h"
#include "fe_reference/geometry/mesh_scanner.h"
#include "fe_reference/geometry/vtk_grid.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <regex>

namespace dealpinn
{
namespace
{
class LegacyVtkParser
{
public:
  explicit LegacyVtkParser(MeshScanner &scanner_) : scanner(scanner_) {}

  void parse()
  {
    if (scanner.peek_token().empty() || !boost::istarts_with(scanner.read_line(), "# vtk DataFile Version"))
      throw MeshError("this is not a legacy VTK file, which starts with '# vtk DataFile Version'.");
    grid.is_from_meshio = boost::contains(scanner.read_line(), "meshio");
    const std::string encoding = read_keyword();
    is_binary = encoding == "binary";
    if ((!is_binary && encoding != "ascii") || read_keyword() != "dataset")
      throw MeshError("expected a title line, then ASCII or BINARY, then DATASET.");
    if (const std::string dataset = read_keyword(); dataset != "unstructured_grid" && dataset != "polydata")
      throw MeshError(fmt::format("the dataset is '{:.40}', but must be UNSTRUCTURED_GRID or POLYDATA. ParaView's "
                                  "filter Append Datasets converts it.",
                                  dataset));
    while (!scanner.peek_token().empty())
      parse_section(read_keyword());
  }

  VtkGrid grid;

private:
  std::string read_keyword() { return canonical(std::string(scanner.read_token())); }
  bool is_next(const std::string &keyword) const { return boost::iequals(scanner.peek_token(), keyword); }

  /// Binary values start on the next line.
  std::vector<double> read_values(const std::size_t count, const std::string &type_name)
  {
    const VtkScalarType type(type_name);
    std::vector<double> values;
    if (is_binary)
    {
      scanner.read_line();
      values = type.decode_binary(scanner.read_bytes(count * type.byte_count), true);
    }
    while (values.size() < count)
      values.push_back(parse_vtk_value(scanner.read_token()));
    skip_metadata();
    return values;
  }

  /// VTK ends the metadata of an array with an empty line.
  void skip_metadata()
  {
    if (!is_next("METADATA"))
      return;
    scanner.read_token();
    scanner.read_line();
    while (!scanner.peek_token().empty() && !scanner.read_line().empty())
      continue;
  }

  void parse_section(const std::string &keyword)
  {
    static const std::map<std::string, double> polydata_types{{"vertices", 1}, {"lines", 4}, {"polygons", 7}};
    if (keyword == "points")
    {
      const std::size_t count = scanner.read_count();
      grid.coordinates = read_values(3 * count, read_keyword());
    }
    else if (keyword == "cells")
      parse_cells();
    else if (polydata_types.count(keyword) != 0)
    {
      parse_cells();
      grid.cell_types.resize(grid.end_offsets.size(), polydata_types.at(keyword));
    }
    else if (keyword == "cell_types")
      grid.cell_types = read_values(scanner.read_count(), "int");
    else if (keyword == "cell_data" || keyword == "point_data")
    {
      is_cell_data = keyword == "cell_data";
      tuple_count = scanner.read_count();
      if (scanner.peek_token().empty() && is_cell_data && !grid.is_from_meshio)
        throw MeshError("CELL_DATA has no array, so the file is truncated.");
    }
    else if (keyword == "field")
      parse_field();
    else
      parse_attribute(keyword);
  }

  void parse_cells()
  {
    const std::size_t count = scanner.read_count();
    const std::size_t size = scanner.read_count();
    const auto start = static_cast<double>(grid.connectivity.size());
    if (is_next("OFFSETS")) // from version 5
    {
      scanner.read_token();
      const std::vector<double> offsets = read_values(count, read_keyword());
      if (offsets.empty() || offsets.front() != 0 || read_keyword() != "connectivity")
        throw MeshError("expected OFFSETS that start with 0, and then CONNECTIVITY.");
      for (std::size_t k = 1; k < count; ++k)
        grid.end_offsets.push_back(start + offsets[k]);
      const std::vector<double> nodes = read_values(size, read_keyword());
      grid.connectivity.insert(grid.connectivity.end(), nodes.begin(), nodes.end());
      return;
    }
    const std::vector<double> values = read_values(size, "int");
    auto next = values.begin();
    for (std::size_t cell = 0; cell < count; ++cell)
    {
      if (next == values.end() || !(*next >= 0 && *next < static_cast<double>(values.end() - next)))
        throw MeshError(fmt::format("the node count of element {} does not fit the {} values of CELLS.", cell, size));
      const auto end = next + 1 + static_cast<std::ptrdiff_t>(*next);
      grid.connectivity.insert(grid.connectivity.end(), next + 1, end);
      grid.end_offsets.push_back(static_cast<double>(grid.connectivity.size()));
      next = end;
    }
    if (next != values.end())
      throw MeshError(fmt::format("CELLS has more values than its {} cells use.", count));
  }

  void
  parse_array(const std::string &name, const std::size_t components, const std::size_t tuples, const std::string &type)
  {
    if (type == "string")
      return skip_strings(components * tuples);
    std::vector<double> values = read_values(components * tuples, type);
    if (is_cell_data && components == 1)
      grid.cell_arrays[boost::replace_all_copy(name, "%20", " ")] = {std::move(values), VtkScalarType(type).is_integer};
  }

  /// An ASCII string is a line. A binary one follows its length, whose first two bits give the size of that length.
  void skip_strings(const std::size_t count)
  {
    scanner.read_line();
    for (std::size_t k = 0; k < count; ++k)
      if (is_binary)
      {
        const auto first = static_cast<unsigned char>(scanner.read_bytes(1).front());
        std::size_t length = first & 0x3FU;
        for (const unsigned char byte : scanner.read_bytes((8U >> (first >> 6U)) - 1))
          length = length << 8U | byte;
        scanner.read_bytes(length);
      }
      else
        scanner.read_line();
    skip_metadata();
  }

  void parse_field()
  {
    scanner.read_token();
    for (std::size_t remaining = scanner.read_count(); remaining > 0; --remaining)
      if (const std::string name(scanner.read_token()); name != "NULL_ARRAY")
      {
        const std::size_t components = scanner.read_count();
        const std::size_t tuples = scanner.read_count();
        parse_array(name, components, tuples, read_keyword());
      }
  }

  void parse_attribute(const std::string &keyword)
  {
    static const std::map<std::string, std::size_t> component_counts{
        {"scalars", 1},  {"vectors", 3},    {"normals", 3},      {"tensors", 9},
        {"tensors6", 6}, {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    const bool is_colour = keyword == "color_scalars" || keyword == "lookup_table";
    if (component_counts.count(keyword) == 0 && !is_colour && keyword != "texture_coordinates")
      throw MeshError(fmt::format("expected a VTK keyword, but found '{:.40}'. Check the preceding count.", keyword));
    const std::string name(scanner.read_token());
    if (component_counts.count(keyword) == 0)
    {
      const std::size_t count = scanner.read_count() * (keyword == "lookup_table" ? 4 : tuple_count);
      read_values(count, is_colour ? "unsigned_char" : read_keyword());
      return;
    }
    const std::string type = read_keyword();
    if (keyword != "scalars") // never the ids of groups
      return parse_array("vtk" + name, component_counts.at(keyword), tuple_count, type);
    const std::size_t components = is_next("LOOKUP_TABLE") ? 1 : scanner.read_count();
    if (read_keyword() != "lookup_table")
      throw MeshError("expected LOOKUP_TABLE after SCALARS.");
    scanner.read_token();
    parse_array(name, components, tuple_count, type);
  }

  MeshScanner &scanner;
  bool is_binary = false;
  bool is_cell_data = false;
  std::size_t tuple_count = 0; ///< of the current CELL_DATA or POINT_DATA
};
} // namespace

ElementList read_vtk(const std::filesystem::path &file, const std::string &id_array)
{
  const bool is_binary = std::regex_search(read_mesh_bytes(file, 1024), std::regex(R"(\nBINARY\s)", std::regex::icase));
  MeshScanner scanner(is_binary ? read_mesh_bytes(file) : read_mesh_text(file));
  LegacyVtkParser parser(scanner);
  scanner.run_parser(file, [&] { parser.parse(); });
  return convert_vtk_grid(parser.grid, id_array);
}
} // namespace dealpinn
