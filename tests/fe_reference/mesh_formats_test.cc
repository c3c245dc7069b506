#include "tests/scratch.h"

#include "fe_reference/geometry/mesh_groups.h"
#include "fe_reference/geometry/mesh_readers.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>

#include <numeric>
#include <random>

namespace dealpinn
{
namespace
{
using Names = std::vector<std::string>;

/// For each boundary's name, the lower and the upper corner of its bounding box.
using Extents = std::map<std::string, std::string>;

class MeshFormats : public Scratch
{
public:
  static Extents
  read_extents(const std::filesystem::path &file, const Names &requested = {}, const std::string &array = "")
  {
    try
    {
      const ElementList list = read_mesh_file(file, "", 2, array);
      const DrawnMesh mesh = make_drawn_mesh(list, 1);
      const MeshBoundaries boundaries = assign_boundaries(list, mesh, requested);
      require_single_region(list, mesh.shapes.dim);
      return compute_extents(list, boundaries);
    }
    catch (const MeshError &error)
    {
      throw InputError(error.what());
    }
  }

  static Extents compute_extents(const ElementList &list, const MeshBoundaries &boundaries)
  {
    std::vector<Point> lower(boundaries.names.size(), {HUGE_VAL, HUGE_VAL, HUGE_VAL});
    std::vector<Point> upper(lower.size(), {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL});
    for (const auto &[vertices, index] : boundaries.index_of_face)
      for (const std::size_t vertex : vertices)
        for (unsigned axis = 0; axis < 3; ++axis)
        {
          const double coordinate = std::round(1e6 * list.points[vertex][axis]) / 1e6 + 0.0; // -0 becomes 0
          lower[index][axis] = std::min(lower[index][axis], coordinate);
          upper[index][axis] = std::max(upper[index][axis], coordinate);
        }
    Extents extents;
    for (std::size_t k = 0; k < lower.size(); ++k)
      extents[boundaries.names[k]] = fmt::format("{:g} to {:g}", fmt::join(lower[k], " "), fmt::join(upper[k], " "));
    return extents;
  }

  /// The greatest distance of a node from its position in a straight cell. Permuted second-order nodes make it large.
  static double compute_curvature(const std::filesystem::path &file)
  {
    const NodalMesh mesh = make_drawn_mesh(read_mesh_file(file, "", 2, ""), 1).shapes;
    const CellShape &shape = mesh.shape();
    double max_distance = 0;
    for (const std::vector<unsigned> &cell : mesh.cells)
      for (std::size_t node = 0; node < cell.size(); ++node)
      {
        Point offset = mesh.points[cell[node]];
        const std::vector<double> weights = shape.linear_weights(shape.nodes[node]);
        for (std::size_t v = 0; v < weights.size(); ++v)
          offset = add_scaled(offset, -weights[v], mesh.points[cell[shape.vertices[v]]]);
        max_distance = std::max(max_distance, norm(offset));
      }
    return max_distance;
  }

  /// Of the ends and the sides of the box [0, 2] × [0, 1] × [0, depth].
  static Extents get_box_extents(const Names &names, const unsigned depth = 0)
  {
    return {{names[0], fmt::format("0 0 0 to 0 1 {}", depth)},
            {names[1], fmt::format("2 0 0 to 2 1 {}", depth)},
            {names[2], fmt::format("0 0 0 to 2 1 {}", depth)}};
  }

  /// Runs a script that meshes that box and saves it in each format.
  void export_box(const unsigned dim, const std::string &options) const
  {
    const std::string script = fmt::format(
        "SetFactory(\"OpenCASCADE\"); {0}\n"
        "Physical {1}(\"hot\", 11) = {{{2}}}; Physical {1}(\"cold\", 12) = {{2}}; Physical {1}(\"sides\", 13) = "
        "{{{3}}};\n"
        "Transfinite Curve{{:}} = 3; Transfinite Surface{{:}}; {4}\nMesh {5};\n"
        "Save \"box.msh\"; Save \"box.unv\"; Save \"box.vtk\"; Save \"box.inp\";\n"
        "Mesh.SaveGroupsOfNodes = 1; Save \"nodes.unv\"; Save \"nodes.inp\"; Mesh.Binary = 1; Save \"binary.vtk\";\n",
        dim == 2 ? "Rectangle(1) = {0, 0, 0, 2, 1}; Physical Surface(1) = {1};"
                 : "Box(1) = {0, 0, 0, 2, 1, 1}; Physical Volume(1) = {1}; Transfinite Volume{1};",
        dim == 2 ? "Curve" : "Surface", dim == 2 ? 4 : 1, dim == 2 ? "1, 3" : "3:6", options, dim);
    const std::string command = "gmsh -v 0 '" + write("box.geo", script).string() + "' -";
    ASSERT_EQ(std::system(command.c_str()), 0); // NOLINT(concurrency-mt-unsafe): one thread
  }

  /// A part of two quadrilaterals on [0, 2] × [0, 1], one instance of it, and `assembly`.
  std::filesystem::path write_abaqus(const std::string &assembly, const std::string &placement = "") const
  {
    return write("job.inp",
                 "*Heading\n*Part, name=Plate\n*Node\n1, 0., 0.\n2, 1., 0.\n3, 2., 0.\n4, 0., 1.\n5, 1., 1.\n"
                 "6, 2., 1.\n*Element, type=DC2D4\n102, 2, 3, 6, 5\n101, 1, 2, 5, 4\n*End Part\n"
                 "*Assembly, name=Assembly\n*Instance, name=Plate-1, part=Plate\n" +
                     placement + "*End Instance\n" + assembly + "*End Assembly\n");
  }

  const std::filesystem::path samples = source / "tests/data/meshes";
  const std::string rectangle = "0 0 0 to 2 1 0";
  const std::string left_edge = "0 0 0 to 0 1 0";
};

TEST_F(MeshFormats, GmshExportsKeepBoundariesAndNodeOrder)
{
  for (const unsigned dim : {2, 3})
    for (const std::string options :
         {"", "Mesh.ElementOrder = 2;", "Recombine Surface{:};", "Recombine Surface{:}; Mesh.ElementOrder = 2;",
          "Recombine Surface{:}; Mesh.ElementOrder = 2; Mesh.SecondOrderIncomplete = 1;"})
    {
      export_box(dim, options);
      for (const std::filesystem::path name :
           {"box.msh", "box.unv", "box.vtk", "box.inp", "nodes.unv", "nodes.inp", "binary.vtk"})
      {
        SCOPED_TRACE(fmt::format("{} in {}D, {}", name.string(), dim, options));
        const Names names = name.extension() == ".vtk" ? Names{"11", "12", "13"} : Names{"hot", "cold", "sides"};
        EXPECT_EQ(read_extents(scratch_directory / name, names), get_box_extents(names, dim - 2));
        EXPECT_LT(compute_curvature(scratch_directory / name), 1e-9);
      }
    }
}

TEST_F(MeshFormats, MeshioAndVtkExportsKeepBoundaries)
{
  for (const char *name : {"meshio.inp", "meshio_2.2_binary.msh", "meshio_4.1.msh"})
    EXPECT_EQ(read_extents(samples / name), get_box_extents({"hot end", "cold", "sides"})) << name;
  for (const char *name :
       {"meshio.avs", "meshio_4.2_binary.vtk", "meshio_5.1_binary.vtk", "meshio_zlib.vtu", "vtk_5.1_ascii.vtk",
        "vtk_5.1_binary.vtk", "vtk_ascii.vtu", "vtk_appended_raw.vtu", "vtk_appended_zlib.vtu"})
    EXPECT_EQ(read_extents(samples / name), get_box_extents({"11", "12", "13"})) << name;
}

TEST_F(MeshFormats, MeshioSetsKeepTheirNames)
{
  EXPECT_EQ(read_extents(samples / "meshio_sets.vtu").at("Line4"), left_edge);
  // A hyphen in the name of one set must not shift the names of the others.
  const std::string hyphenated = boost::replace_first_copy(read(samples / "meshio_sets.vtu"), "hot_end", "hot-end");
  EXPECT_EQ(read_extents(write("sets.vtu", hyphenated)).at("7"), left_edge);
}

TEST_F(MeshFormats, PhysicalTag0KeepsItsName)
{
  const std::filesystem::path file =
      write("zero.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n1 0 \"hot\"\n1 1 \"cold\"\n"
                        "$EndPhysicalNames\n$Nodes\n4\n1 0 0 0\n2 2 0 0\n3 2 1 0\n4 0 1 0\n$EndNodes\n"
                        "$Elements\n3\n1 1 2 0 0 1 4\n2 1 2 1 0 2 3\n3 3 2 0 0 1 2 3 4\n$EndElements\n");
  EXPECT_EQ(read_extents(file), get_box_extents({"hot", "cold", "0"}));
}

TEST_F(MeshFormats, ReversedEntitiesAndPhysicalPointsKeepBoundaries)
{
  export_box(2, "Physical Point(20) = {1}; Physical Curve(13) -= {1}; Physical Curve(13) += {-1};");
  EXPECT_EQ(read_extents(scratch_directory / "box.unv"), get_box_extents({"hot", "cold", "sides"}));
  EXPECT_THAT(read("box.vtk"), testing::HasSubstr("\n-13\n"));
  EXPECT_EQ(read_extents(scratch_directory / "box.vtk"), get_box_extents({"11", "12", "13"}));
}

TEST_F(MeshFormats, AmbiguousVtkArraysNeedAChoice)
{
  const std::filesystem::path file =
      write("two.vtk", "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n"
                       "0 0 0 2 0 0 2 1 0 0 1 0\nCELLS 2 8\n4 0 1 2 3\n2 0 3\nCELL_TYPES 2\n9 3\nCELL_DATA 2\n"
                       "FIELD FieldData 2\nzone 1 2 int\n1 5\nrank 1 2 int\n0 0\n");
  EXPECT_THAT([&] { read_extents(file); }, refuses("rank, zone", "Id array"));
  EXPECT_EQ(read_extents(file, {}, "zone"), (Extents{{"0", rectangle}, {"5", left_edge}}));
  EXPECT_EQ(read_extents(file, {}, "none"), (Extents{{"0", rectangle}}));
}

TEST_F(MeshFormats, AbaqusSurfacesDoNotDependOnNumbering)
{
  std::mt19937 generator(1);
  for (unsigned trial = 0; trial < 50; ++trial)
  {
    std::vector<unsigned> numbers(1000);
    std::iota(numbers.begin(), numbers.end(), 1);
    std::shuffle(numbers.begin(), numbers.end(), generator);
    std::string text = "*NODE\n";
    for (unsigned node = 0; node < 12; ++node)
      text += fmt::format("{}, {}, {}, {}\n", numbers[node], node % 3, node / 3 % 2, node / 6);
    // Two unit cubes in any order, each turned about z by a multiple of 90°. Unturned, S4 faces +x and S6 faces -x.
    const std::array<unsigned, 2> turns{static_cast<unsigned>(generator() % 4), static_cast<unsigned>(generator() % 4)};
    text += "*ELEMENT, TYPE=C3D8R\n";
    for (const unsigned cube : {trial % 2, 1 - trial % 2})
    {
      text += std::to_string(numbers[20 + cube]);
      for (unsigned v = 0; v < 8; ++v)
        text += fmt::format(", {}", numbers[cube + std::array{0, 1, 4, 3}[(v + turns[cube]) % 4] + v / 4 * 6]);
      text += '\n';
    }
    text += fmt::format("*SURFACE, NAME=Inlet\n{}, S{}\n*SURFACE, NAME=Outlet\n{}, S{}\n", numbers[20], 6 - turns[0],
                        numbers[21], 3 + (5 - turns[1]) % 4);
    EXPECT_EQ(read_extents(write("job.inp", text)), get_box_extents({"Inlet", "Outlet", "0"}, 1)) << text;
  }
}

TEST_F(MeshFormats, AbaqusInstancesAreTranslatedThenRotated)
{
  const Extents extents = read_extents(
      write_abaqus("*Surface, type=ELEMENT, name=End\nPlate-1.102, S2\n", "1., 0., 0.\n0., 0., 0., 0., 0., 1., 90.\n"));
  EXPECT_EQ(extents, (Extents{{"0", "-1 1 0 to 0 3 0"}, {"End", "-1 3 0 to 0 3 0"}}));
}

TEST_F(MeshFormats, AbaqusNodeSetsAreBoundariesOnRequest)
{
  const std::filesystem::path file = write_abaqus("*Nset, nset=Left, instance=Plate-1\n1, 4\n"
                                                  "*Elset, elset=Left, instance=Plate-1\n101,\n"
                                                  "*Nset, nset=Walls, instance=Plate-1, generate\n1, 6, 1\n"
                                                  "*Nset, nset=Bottom, instance=Plate-1, generate\n1, 3\n");
  EXPECT_EQ(read_extents(file), (Extents{{"0", rectangle}}));
  EXPECT_EQ(read_extents(file, {"left", "Bottom"}),
            (Extents{{"0", rectangle}, {"Left", left_edge}, {"Bottom", "0 0 0 to 2 0 0"}}));
  EXPECT_THAT([&] { read_extents(file, {"Walls"}); }, refuses("node set 'Walls'", "does not determine"));
}

TEST_F(MeshFormats, ConditionsDecideBetweenOverlappingGroups)
{
  const std::filesystem::path file = write_abaqus("*Surface, name=Ends\nPlate-1.101, S4\nPlate-1.102, S2\n"
                                                  "*Surface, name=Inlet\nPlate-1.101, S4\n"
                                                  "*Surface, name=Outlet\nPlate-1.102, S2\n");
  EXPECT_EQ(read_extents(file, {"Inlet", "Outlet"}), get_box_extents({"Inlet", "Outlet", "0"}));
  EXPECT_EQ(read_extents(file, {"Ends"}), (Extents{{"0", rectangle}, {"Ends", rectangle}}));
  EXPECT_THAT([&] { read_extents(file, {"Ends", "Inlet"}); }, refuses("'Ends' and 'Inlet'", "share a face"));
}

TEST_F(MeshFormats, AbaqusErrorsNameTheLineAndTheCause)
{
  const std::string sections = "*Elset, elset=A, instance=Plate-1\n101\n*Elset, elset=B, instance=Plate-1\n102\n"
                               "*Solid Section, elset=A, material=Steel\n*Solid Section, elset=B, material=";
  EXPECT_EQ(read_extents(write_abaqus(sections + "STEEL\n")), (Extents{{"0", rectangle}}));
  EXPECT_THAT([&] { read_extents(write_abaqus(sections + "Foam\n")); }, refuses("Steel", "Foam", "Merge regions"));
  for (const auto &[assembly, cause] : std::map<std::string, std::string>{
           {"*Surface, name=A\nPlate-1.103, S1\n", "job.inp:18: a group refers to element 103"},
           {"*Surface, name=A\nPlate-1.101, S5\n", "job.inp:18: element 101 has no face 'S5'"},
           {"*Element, type=CAX4\n", "job.inp:17: the element type CAX4 is axisymmetric"},
           {"*Ngen\n1, 9\n", "job.inp:17: '*Ngen' is not supported"},
           {"*Include, input=job.inp\n", "cycle"},
           {"*Instance, name=Plate-2, part=Plate\n2., 0., 0.\n*End Instance\n", "several pieces"}})
  {
    const std::filesystem::path file = write_abaqus(assembly);
    EXPECT_THAT([&] { read_extents(file); }, refuses(cause));
  }
}

TEST_F(MeshFormats, UnvStatesItsLengthUnit)
{
  const std::string text = read(source / "tests/inputs/unv_from_salome/plate.unv");
  EXPECT_EQ(read_unv(write("m.unv", text)).metres_per_unit, 1);
  EXPECT_DOUBLE_EQ(read_unv(write("mm.unv", boost::replace_first_copy(text, "E+00", "D+03"))).metres_per_unit, 1e-3);
}

TEST_F(MeshFormats, CorruptFilesGiveAMeshOrAnInputError)
{
  std::vector<std::filesystem::path> files{source / "tests/inputs/unv_from_salome/plate.unv",
                                           source / "tests/inputs/abaqus_3d_instance_shift/block.inp"};
  for (const char *name : {"meshio.avs", "meshio.inp", "meshio_4.1.msh", "meshio_2.2_binary.msh", "vtk_5.1_ascii.vtk",
                           "meshio_4.2_binary.vtk", "vtk_appended_raw.vtu", "vtk_appended_zlib.vtu"})
    files.push_back(samples / name);
  const Names replacements{"", "0", "7", "-1", "999", "2147483648", "1e300", "nan", "\n", ",", "\xFF"};
  std::mt19937 generator(1);
  for (const std::filesystem::path &file : files)
  {
    const unsigned trial_count = file.extension() == ".msh" ? 20 : 200; // Gmsh takes a process for each
    unsigned error_count = 0;
    for (unsigned trial = 0; trial < trial_count; ++trial)
    {
      std::string text = read(file);
      const std::size_t position = generator() % text.size();
      text.replace(position, trial % 5 == 0 ? text.size() : 1, replacements[generator() % replacements.size()]);
      try
      {
        EXPECT_FALSE(read_extents(write("corrupt" + file.extension().string(), text)).empty());
      }
      catch (const InputError &)
      {
        ++error_count;
      }
    }
    EXPECT_GT(error_count, trial_count / 5) << file;
  }
}
} // namespace
} // namespace dealpinn
