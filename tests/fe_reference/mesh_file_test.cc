#include "tests/cases.h"
#include "tests/scratch.h"

#include "plugin/output/vtu.h"

namespace dealpinn
{
namespace
{
double volume_of(const NodalMesh &mesh)
{
  double volume = 0; // by the divergence theorem, so that the normals count too
  for (const Boundary &boundary : mesh.boundaries)
    for (const BoundaryNode &node : boundary.nodes)
      volume += dot(mesh.points[node.node], node.normal) * node.area / mesh.dim;
  return volume;
}

class MeshFiles : public Scratch
{
public:
  std::filesystem::path
  mesh_with_gmsh(const std::string &script, const std::string &options, const std::string &name = "own.msh") const
  {
    const std::string command = "gmsh -v 0 " + options + " '" + write("own.geo", script).string() + "' -o '" +
                                (scratch_directory / name).string() + "'";
    EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(concurrency-mt-unsafe): one thread
    return scratch_directory / name;
  }

  /// Format 2.2, on the nodes of [0, 2] × [0, 1].
  std::filesystem::path by_hand(const std::vector<std::string> &elements,
                                const std::string &last_node = "6 2 1 0") const
  {
    std::string text =
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n1 7 \"Hot side\"\n1 8 \"seam\"\n$EndPhysicalNames\n"
        "$Nodes\n6\n1 0 0 0\n2 1 0 0\n3 2 0 0\n4 0 1 0\n5 1 1 0\n" +
        last_node + "\n$EndNodes\n$Elements\n" + std::to_string(elements.size()) + "\n";
    for (std::size_t k = 0; k < elements.size(); ++k)
      text += std::to_string(k + 1) + " " + elements[k] + "\n";
    return write("hand.msh", text + "$EndElements\n");
  }

  /// A harmonic function, solved from its boundary values.
  static double harmonic_error(const Mesh &mesh)
  {
    const ExactField exact = [](const Point &p) { return std::exp(p[0]) * std::cos(p[1]) + p[2]; };
    return relative_error(
        mesh.nodes, solve(conduction_problem(mesh.geometry->boundary_names(), exact), mesh).fields.at(Field::T), exact);
  }

  const std::string disk = "SetFactory(\"OpenCASCADE\"); Disk(1) = {0, 0, 0, 1}; Mesh.CharacteristicLengthMax = 0.3;\n";
  const std::string left = "3 2 1 1 1 2 5 4";
  const std::string right = "3 2 1 1 2 3 6 5";
};

TEST_F(MeshFiles, AllOfGmshsFormatsAndShapesGiveTheDisk)
{
  const std::string groups = "Physical Curve(\"rim\", 5) = {1}; Physical Surface(1) = {1};\n";
  for (const char *shape : {"", "Recombine Surface{1}; Mesh.SubdivisionAlgorithm = 1;",
                            "Recombine Surface{1}; Mesh.RecombinationAlgorithm = 0;",
                            "Recombine Surface{1}; Mesh.SecondOrderIncomplete = 1;"})
    for (const std::string options :
         {"-format msh22", "-format msh22 -bin -order 2", "-format msh41 -order 2", "-format msh41 -bin"})
    {
      SCOPED_TRACE(shape + options);
      const Mesh mesh(mesh_file(mesh_with_gmsh(disk + groups + shape + "\n", "-2 " + options), {"Refinements=1"}));
      EXPECT_EQ(mesh.geometry->boundary_names(), std::vector<std::string>{"rim"});
      EXPECT_EQ(mesh.geometry->boundary_id(0), 5U);
      EXPECT_NEAR(volume_of(mesh.nodes), M_PI, options.find("order") != std::string::npos ? 2e-4 : 0.05);
      EXPECT_LT(harmonic_error(mesh), 2e-4);
    }
}

TEST_F(MeshFiles, SecondOrderCellsStayCurvedInOtherFormats)
{
  for (const char *name : {"disk.unv", "disk.vtk", "disk.inp"})
    for (const char *shape : {"", "Recombine Surface{1}; Mesh.SecondOrderIncomplete = 1;\n"})
    {
      SCOPED_TRACE(std::string(name) + shape);
      EXPECT_NEAR(volume_of(Mesh(mesh_file(mesh_with_gmsh(disk + shape, "-2 -order 2", name))).nodes), M_PI, 2e-4);
    }
}

TEST_F(MeshFiles, CurvedTetrahedraAndHexahedraGiveTheCylinder)
{
  for (const char *solid :
       {"Extrude{0, 0, 1}{Surface{1};}",
        "Recombine Surface{1}; Extrude{0, 0, 1}{Surface{1}; Layers{2}; Recombine;} Mesh.RecombinationAlgorithm = 3;"})
    for (const char *refinements : {"Refinements=0", "Refinements=1"})
    {
      SCOPED_TRACE(std::string(solid) + refinements);
      const Mesh mesh(mesh_file(
          mesh_with_gmsh(disk + "Mesh.CharacteristicLengthMax = 0.5;" + solid + "\n", "-3 -order 2"), {refinements}));
      EXPECT_NEAR(volume_of(mesh.nodes), M_PI, 2e-3);
      EXPECT_LT(harmonic_error(mesh), 2e-3);
      std::ostringstream vtu;
      write_vtu(vtu, mesh.nodes, {{"volume", &mesh.nodes.volumes}});
      EXPECT_THAT(vtu.str(), testing::HasSubstr("NumberOfPoints=\"" + std::to_string(mesh.nodes.points.size()) + '"'));
    }
}

TEST_F(MeshFiles, FlowThroughTetrahedraIsPoiseuilles)
{
  const Mesh mesh(mesh_file(mesh_with_gmsh(
      "SetFactory(\"OpenCASCADE\"); Cylinder(1) = {0, 0, 0, 1, 1, 1, 1}; Mesh.CharacteristicLengthMax = 0.4;\n"
      "Physical Surface(1) = {3}; Physical Surface(2) = {2}; Physical Surface(3) = {1}; Physical Volume(1) = {1};\n",
      "-3 -order 2")));
  ThermalFlow problem = power_law_problem(1, 1);
  problem.boundaries.pop_back();
  problem.boundaries[0].flow = FlowCondition::flow_rate;
  problem.boundaries[0].flow_rate = M_PI / 8;
  problem.boundaries[1].flow = FlowCondition::pressure;
  EXPECT_NEAR(solve(problem, mesh).boundaries[0].mean_pressure, std::sqrt(3), 0.01);
}

TEST_F(MeshFiles, TrianglesRefineLocally)
{
  const Mesh given(mesh_file(mesh_with_gmsh(disk, "-2 -order 2")));
  const ExactField exact = [](const Point &p) { return std::log(distance(p, {1.1, 0, 0})); };
  const ThermalFlow problem = conduction_problem({"0"}, exact);
  const MeshSolution adapted = solve_adaptively(problem, given, {3, 0.2});
  EXPECT_LT(relative_error(adapted.mesh->nodes, adapted.reference.fields.at(Field::T), exact),
            relative_error(given.nodes, solve(problem, given).fields.at(Field::T), exact) / 20);
}

TEST_F(MeshFiles, InvertedAndDoubledCellsAndInteriorLinesAreMended)
{
  const std::filesystem::path file =
      by_hand({"1 2 7 1 1 4", "1 2 8 2 2 5", left, "3 2 1 2 2 5 6 3", "3 2 2 1 1 2 5 4"});
  write("hand.msh.opt", "Printf(\"\") > \"" + (scratch_directory / "ran").string() + "\";\n");
  const Mesh mesh(mesh_file(file, {"Length unit=mm", "Merge regions=true"}));
  EXPECT_EQ(mesh.geometry->boundary_names(), (std::vector<std::string>{"0", "Hot side"}));
  EXPECT_NEAR(volume_of(mesh.nodes), 2e-6, 1e-18);
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "ran")) << "a file of options is a script";
}

TEST_F(MeshFiles, SuffixOrFormatSelectsTheReader)
{
  const Mesh mesh(
      mesh_file(write("own.inp", "4 2 0 0 0\n1 0 0 0\n2 3 0 0\n3 3 1 0\n4 0 1 0\n1 0 quad 1 2 3 4\n2 4 line 1 2\n")));
  EXPECT_EQ(mesh.geometry->boundary_names(), (std::vector<std::string>{"0", "4"}));
  EXPECT_NEAR(volume_of(mesh.nodes), 3, 1e-12);
  const Mesh abaqus(mesh_file(
      write("job.inp", "*NODE\n1, 0, 0\n2, 2, 0\n3, 2, 1\n4, 0, 1\n*ELEMENT, TYPE=CPS4, ELSET=EB1\n1, 1, 2, 3, 4\n"),
      {"Format=abaqus"}));
  EXPECT_NEAR(volume_of(abaqus.nodes), 2, 1e-12);
  const std::string tecplot = "VARIABLES = \"X\", \"Y\"\nZONE I=2, J=2, F=POINT\n0 0\n4 0\n0 1\n4 1\n";
  EXPECT_NEAR(volume_of(Mesh(mesh_file(write("grid.txt", tecplot), {"Format=tecplot"})).nodes), 4, 1e-12);
  EXPECT_THAT([&] { mesh_file(write("own.xyz", "1")); }, refuses("own.xyz", "Format"));
}

TEST_F(MeshFiles, MistakesNameTheCause)
{
  EXPECT_THAT([&] { mesh_file(by_hand({left, right}, "6 2 1 1")); }, refuses("hand.msh", "only surface cells"));
  EXPECT_THAT([&] { mesh_file(by_hand({left}), {"Dimension=3"}); }, refuses("hand.msh", "no volume elements"));
  EXPECT_THAT([&] { mesh_file(by_hand({left, "3 2 1 1 2 3 5 6"})); }, refuses("element 2", "twisted"));
  EXPECT_THAT([&] { mesh_file(by_hand({left, "2 2 1 1 2 5 6"}, "6 0.5 0.5 0")); }, refuses("overlap"));
  EXPECT_THAT([&] { mesh_file(by_hand({left, "2 2 1 1 2 3 5", "2 2 1 1 2 6 5"})); }, refuses("2 and 3 overlap"));
  EXPECT_THAT([&] { mesh_file(by_hand({"2 2 1 1 1 2 4", "2 2 1 1 3 6 5"})); }, refuses("several pieces"));
  EXPECT_THAT([&] { mesh_file(by_hand({"1 2 7 1 1 4"})); }, refuses("no cells", "Physical Surface"));
  EXPECT_THAT([&] { mesh_file(by_hand({"1 2 7 1 1 4", "1 2 8 2 1 4", left})); }, refuses("'Hot side' and 'seam'"));
  EXPECT_THAT([&] { mesh_file(write("script.msh", disk)); }, refuses("script.msh:1:", "not a Gmsh mesh"));
  EXPECT_THAT([&] { mesh_file(write("cut.msh", read(source / "meshes/die.msh").substr(0, 3000))); },
              refuses("cut.msh", "can't be read"));
  EXPECT_THAT([&] { mesh_file(mesh_with_gmsh(disk + "Extrude{0, 0, 1}{Surface{1}; Layers{1}; Recombine;}\n", "-3")); },
              refuses("Prisms", "all tetrahedra"));
}
} // namespace
} // namespace dealpinn
