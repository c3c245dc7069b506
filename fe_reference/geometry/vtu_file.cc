#include "fe_reference/base/errors.h"
#include "fe_reference/geometry/mesh_readers.h"
#include "fe_reference/geometry/mesh_scanner.h"
#include "fe_reference/geometry/vtk_grid.h"

#include <boost/algorithm/string.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <fmt/format.h>
#include <zlib.h>

#include <sstream>

namespace dealpinn
{
namespace
{
using boost::property_tree::ptree;

std::string get_attribute(const ptree &node, const std::string &name, const std::string &fallback = "")
{
  return node.get("<xmlattr>." + name, fallback);
}

/// VTK encodes the header and the data of an array separately, so padding also occurs inside the text.
std::string decode_base64(const std::string_view text)
{
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<std::string::const_iterator>, 8, 6>;
  std::vector<std::string> runs;
  boost::split(runs, text, boost::is_any_of("="));
  std::string bytes;
  for (std::string &run : runs)
  {
    run.erase(std::remove_if(run.begin(), run.end(), boost::is_space()), run.end());
    const std::size_t byte_count = bytes.size() + run.size() * 3 / 4;
    run.append((4 - run.size() % 4) % 4, 'A');
    bytes.append(Decoder(run.cbegin()), Decoder(run.cend())).resize(byte_count);
  }
  return bytes;
}

class VtuParser
{
public:
  explicit VtuParser(std::string contents)
  {
    // Appended data may be raw bytes, which are not valid XML.
    if (const std::size_t tag = contents.find("<AppendedData"); tag != std::string::npos)
    {
      const std::size_t marker = contents.find('_', tag);
      const std::size_t end = contents.rfind("</AppendedData>");
      if (end == std::string::npos || marker > end)
        throw MeshError("AppendedData has no end, so the file is truncated.");
      appended = contents.substr(marker + 1, end - marker - 1);
      contents.erase(marker, end - marker);
    }
    // The XML parser recurses into each element.
    if (std::count(contents.begin(), contents.end(), '<') > 10'000)
      throw MeshError("the file has more than 10000 XML tags.");
    std::istringstream stream(contents);
    boost::property_tree::read_xml(stream, document);
    grid.is_from_meshio = boost::contains(contents.substr(0, 1024), "meshio");
  }

  VtkGrid parse()
  {
    const ptree &dataset = document.get_child("VTKFile.UnstructuredGrid");
    if (dataset.count("Piece") != 1)
      throw MeshError(
          fmt::format("the grid has {} pieces, but must have 1. ParaView's filter Clean to Grid joins them.",
                      dataset.count("Piece")));
    const ptree &piece = dataset.get_child("Piece");
    grid.coordinates = read_array(piece.get_child("Points.DataArray"));
    const std::map<std::string, std::vector<double> *> cell_arrays{
        {"connectivity", &grid.connectivity}, {"offsets", &grid.end_offsets}, {"types", &grid.cell_types}};
    for (const auto &[tag, array] : piece.get_child("Cells"))
      if (const auto entry = cell_arrays.find(get_attribute(array, "Name")); entry != cell_arrays.end())
        *entry->second = read_array(array);
    if (static_cast<std::int64_t>(grid.coordinates.size()) !=
            3 * parse_integer(get_attribute(piece, "NumberOfPoints")) ||
        static_cast<std::int64_t>(grid.cell_types.size()) != parse_integer(get_attribute(piece, "NumberOfCells")))
      throw MeshError("the sizes of the arrays do not match NumberOfPoints and NumberOfCells.");
    const ptree no_arrays;
    for (const auto &[tag, array] : piece.get_child("CellData", no_arrays))
      if (tag == "DataArray" && get_attribute(array, "NumberOfComponents", "1") == "1")
        grid.cell_arrays[get_attribute(array, "Name")] = {read_array(array),
                                                          VtkScalarType(get_attribute(array, "type")).is_integer};
    return std::move(grid);
  }

private:
  std::string get_file_attribute(const std::string &name, const std::string &fallback = "") const
  {
    return get_attribute(document.get_child("VTKFile"), name, fallback);
  }

  std::vector<double> read_array(const ptree &array) const
  {
    const std::string format = get_attribute(array, "format");
    if (format == "ascii")
    {
      std::vector<double> values;
      for (MeshScanner scanner(array.data()); !scanner.peek_token().empty();)
        values.push_back(parse_vtk_value(scanner.read_token()));
      return values;
    }
    MeshScanner scanner(format == "binary" ? decode_base64(array.data()) : get_appended_bytes(array));
    return VtkScalarType(get_attribute(array, "type")).decode_binary(read_payload(scanner), is_big_endian());
  }

  bool is_big_endian() const { return get_file_attribute("byte_order") == "BigEndian"; }

  /// From the array's offset to the end of the appended data.
  std::string get_appended_bytes(const ptree &array) const
  {
    const auto offset = static_cast<std::size_t>(parse_integer(boost::trim_copy(get_attribute(array, "offset"))));
    if (offset > appended.size())
      throw MeshError(fmt::format("the offset {} is outside the {} bytes of AppendedData.", offset, appended.size()));
    const std::string_view bytes = std::string_view(appended).substr(offset);
    return get_attribute(document.get_child("VTKFile.AppendedData"), "encoding") == "raw" ? std::string(bytes)
                                                                                          : decode_base64(bytes);
  }

  std::size_t read_size(MeshScanner &scanner) const
  {
    const VtkScalarType type(get_file_attribute("header_type", "UInt32"));
    const double size = type.decode_binary(scanner.read_bytes(type.byte_count), is_big_endian()).front();
    if (!(size >= 0 && size <= max_mesh_bytes))
      throw MeshError(fmt::format("an array states the size {}, but the limit is {} bytes.", size, max_mesh_bytes));
    return static_cast<std::size_t>(size);
  }

  /// Compressed data start with the block count, the size of a block and of the last one, and each compressed size.
  std::string read_payload(MeshScanner &scanner) const
  {
    const std::string compressor = get_file_attribute("compressor");
    if (compressor.empty())
      return std::string(scanner.read_bytes(read_size(scanner)));
    if (compressor != "vtkZLibDataCompressor")
      throw MeshError(fmt::format("the compressor is '{:.40}'. Save the file with zlib or none.", compressor));
    const std::size_t block_count = read_size(scanner);
    const std::size_t block_bytes = read_size(scanner);
    read_size(scanner);
    if (block_count * block_bytes > max_mesh_bytes)
      throw MeshError(fmt::format("a compressed array has more than {} bytes.", max_mesh_bytes));
    std::vector<std::size_t> compressed_sizes;
    while (compressed_sizes.size() < block_count)
      compressed_sizes.push_back(read_size(scanner));
    std::string payload;
    for (const std::size_t compressed_size : compressed_sizes)
    {
      const std::string_view block = scanner.read_bytes(compressed_size);
      const std::size_t start = payload.size();
      uLongf size = std::min(block_bytes, 1032 * block.size()); // zlib's greatest compression ratio
      payload.resize(start + size);
      if (uncompress(reinterpret_cast<Bytef *>(payload.data() + start), &size,
                     reinterpret_cast<const Bytef *>(block.data()), block.size()) != Z_OK)
        throw MeshError("a compressed array is corrupt.");
      payload.resize(start + size);
    }
    return payload;
  }

  ptree document;
  std::string appended;
  VtkGrid grid;
};
} // namespace

ElementList read_vtu(const std::filesystem::path &file, const std::string &id_array)
{
  std::string contents = read_mesh_bytes(file);
  if (!boost::contains(contents, "<AppendedData"))
    contents = read_mesh_text(file);
  try
  {
    return convert_vtk_grid(VtuParser(std::move(contents)).parse(), id_array);
  }
  catch (const boost::property_tree::xml_parser_error &error)
  {
    throw InputError(fmt::format("{}:{}: this is not valid XML: {}.", file.string(), error.line(), error.message()));
  }
  catch (const boost::property_tree::ptree_error &error)
  {
    throw MeshError(fmt::format("this is not a VTK unstructured grid: {}.", error.what()));
  }
  catch (const boost::archive::iterators::dataflow_exception &)
  {
    throw MeshError("an array is not valid Base64.");
  }
}
} // namespace dealpinn
