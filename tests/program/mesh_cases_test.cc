#include "tests/program.h"

namespace dealpinn
{
namespace
{
using testing::AllOf;
using testing::HasSubstr;

/// Conduction problems with an exact heat flow: λ ΔT A / L between two ends, or the source times the volume.
class MeshCases : public Program
{
public:
  void expect_heat_flow(const std::string &name,
                        const std::string &boundary,
                        const double expected,
                        const std::string &arguments = "") const
  {
    ASSERT_EQ(run_case(name, arguments), 0) << name << ": " << read("printed");
    EXPECT_NEAR(get_result("/reference/boundaries/" + boundary + "/heat_flow"), expected, 1e-5 * expected) << name;
  }

  std::string get_refusal(const std::string &name) const
  {
    EXPECT_EQ(run_case(name), 2) << name;
    return read("printed");
  }
};

TEST_F(MeshCases, GroupNamed0ExcludesUngroupedFaces)
{
  EXPECT_THAT(get_refusal("gmsh_group_named_0"), HasSubstr("unnamed"));
  expect_heat_flow("gmsh_group_named_0", "1", 400, "--set 'Boundary conditions/unnamed/Heat=insulated'");
}

TEST_F(MeshCases, SeveralRegionsNeedMergeRegions)
{
  EXPECT_THAT(get_refusal("two_regions_one_material"),
              AllOf(HasSubstr("'steel'"), HasSubstr("'insulation'"), HasSubstr("Merge regions")));
  expect_heat_flow("two_regions_one_material", "cold", 2000, "--set 'Geometry/File/Merge regions=true'");
}

TEST_F(MeshCases, InvalidVtkFilesAreRefused)
{
  EXPECT_THAT(get_refusal("tilted_plane_mesh"), AllOf(HasSubstr("plate.vtk"), HasSubstr("constant z")));
  EXPECT_THAT(get_refusal("vtk_node_out_of_range"), AllOf(HasSubstr("plate.vtk"), HasSubstr("node 180")));
}

TEST_F(MeshCases, AbaqusFilesGiveTheExactHeatFlow)
{
  expect_heat_flow("abaqus_3d_instance_shift", "2", 4);
  expect_heat_flow("abaqus_3d_named_surfaces", "Cold", 8);
  expect_heat_flow("abaqus_3d_read_as_2d", "0", 8);
  expect_heat_flow("abaqus_from_gmsh", "cold", 400);
}

TEST_F(MeshCases, AbaqusSurfacesWithEqualDigitsStayApart)
{
  EXPECT_THAT(get_refusal("abaqus_3d_surfaces_merged"),
              AllOf(HasSubstr("Surf-1"), HasSubstr("Surf-2"), HasSubstr("Clamp-1")));
}

TEST_F(MeshCases, MshVtkAndUnvFilesGiveTheExactHeatFlow)
{
  expect_heat_flow("msh41_crlf", "cold", 400);
  expect_heat_flow("msh22_from_meshio", "cold", 400);
  expect_heat_flow("vtk_from_gmsh", "2", 400);
  expect_heat_flow("vtk_version_5", "0", 400);
  expect_heat_flow("unv_from_salome", "cold", 400);
}
} // namespace
} // namespace dealpinn
