#pragma once

#include "fe_reference/geometry/element_list.h"

#include <filesystem>

// A reader only translates its format; make_drawn_mesh validates the result. Each throws InputError or MeshError.
namespace dealpinn
{
/// Chooses the reader by `format` or, if that is empty, by the suffix. `dim` is for GridIn, and `id_array` for VTK.
ElementList
read_mesh_file(const std::filesystem::path &file, const std::string &format, unsigned dim, const std::string &id_array);

/// Gmsh's formats 2 and 4, text or binary, of any order.
ElementList read_gmsh(const std::filesystem::path &file);

/// I-DEAS universal files. Gmsh 4.8 drops Salome's groups (dataset 2467) and the length unit. GridIn 9.4 reads neither
/// simplices nor names.
ElementList read_unv(const std::filesystem::path &file);

/// Abaqus input files, with parts, instances, sets and surfaces. Gmsh has no reader. GridIn 9.4 reads no simplices,
/// takes an element's number for its index, keeps only the digits of a name, and ignores the placement of an instance.
ElementList read_abaqus(const std::filesystem::path &file);

/// AVS unstructured cell data. Gmsh has no reader. GridIn 9.4 reads no simplices, and drops z in 2D.
ElementList read_ucd(const std::filesystem::path &file);

/// Legacy VTK files up to version 5.1. `id_array` is the cell array of the group ids, or empty to detect it. Gmsh 4.8
/// drops all cell data and fails on version 5. GridIn 9.4 reads only version 3.0 in ASCII, and checks no node index.
ElementList read_vtk(const std::filesystem::path &file, const std::string &id_array);

/// VTK's XML unstructured grids. `id_array` is as for read_vtk. Gmsh has no reader, and GridIn reads only its own
/// files.
ElementList read_vtu(const std::filesystem::path &file, const std::string &id_array);

/// Any other format of deal.II's GridIn.
ElementList read_with_grid_in(const std::filesystem::path &file, const std::string &format, unsigned dim);

/// Runs a third-party reader in a child process, with limits on memory and CPU time that grow with the size of `file`.
/// Gmsh and GridIn trust the counts and indices in a file, so a corrupt one can crash them.
ElementList read_in_subprocess(const std::filesystem::path &file, const std::function<ElementList()> &read);
} // namespace dealpinn
