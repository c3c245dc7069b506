#include "fe_reference/geometry/mesh_readers.h"

#include "fe_reference/base/text.h"
#include "fe_reference/geometry/mesh_scanner.h"

#include <boost/algorithm/string/predicate.hpp>

namespace dealpinn
{
ElementList read_mesh_file(const std::filesystem::path &file,
                           const std::string &format,
                           const unsigned dim,
                           const std::string &id_array)
{
  if (std::filesystem::file_size(file) == 0)
    throw MeshError("the file is empty.");
  std::string name = canonical(format.empty() ? file.extension().string().erase(0, 1) : format);
  if (name == "inp")
    name = boost::starts_with(MeshScanner(read_mesh_text(file)).peek_token(), "*") ? "abaqus" : "ucd";
  if (boost::starts_with(name, "msh") || name == "gmsh" || name == "geo")
    return read_gmsh(file);
  if (name == "unv")
    return read_unv(file);
  if (name == "abaqus")
    return read_abaqus(file);
  if (name == "ucd" || name == "avs")
    return read_ucd(file);
  if (name == "vtk")
    return read_vtk(file, id_array);
  if (name == "vtu" && !boost::contains(read_mesh_bytes(file), "<dealiiData")) // a serialised triangulation
    return read_vtu(file, id_array);
  return read_with_grid_in(file, name, dim);
}
} // namespace dealpinn
