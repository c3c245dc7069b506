#include "tests/program.h"

// The shipped cases on users' kinds of mesh, with step limits for a test.
namespace dealpinn
{
namespace
{
TEST_F(Program, SolvesThePlateWithFourHoles)
{
  ASSERT_EQ(run(file("four_holes") + "--set Geometry/File/Refinements=2 --output out"), 0) << read("printed");
  EXPECT_LT(get_result("/pinn/errors/T/relative_l2"), 1e-5);
  write("points.csv", "x [mm],y [mm]\n500,0\n300,300\n");
  ASSERT_EQ(run("predict out/model.pt points.csv"), 0) << read("printed");
  EXPECT_THAT(read("printed"), testing::ContainsRegex("0.5,0,(0.9999|1.0000)[0-9]*\n0.3,0.3,\n"));
}

TEST_F(Program, ReconstructsAndIdentifiesInConduction)
{
  const std::string plate = file("plate") +
                            "--set Steps=reference,sensors,pinn --set Sensors/Layout=random --set Sensors/Count=30 "
                            "--set 'PINN/Maximum steps=200' "
                            "--set 'Material/Heat source=2e5' --set Geometry/Plate/Cells=32,32 --output out ";
  ASSERT_EQ(run(plate + "--set PINN/Task=reconstruct"), 0) << read("printed");
  EXPECT_LT(error("out", "T"), 1e-3);
  ASSERT_EQ(
      run(plate +
          "--set PINN/Task=identify --set 'PINN/Unknown parameters=Thermal conductivity=100, top/Temperature=90'"),
      0)
      << read("printed");
  const json parameters = results("out")["pinn"]["parameters"];
  ASSERT_EQ(parameters.size(), 2U);
  for (const json &parameter : parameters)
    EXPECT_LT(parameter.at("relative_error").get<double>(), 2e-3);
}

TEST_F(Program, ReconstructsTheDieFromAFittedFlowCurveAndALog)
{
  const std::string die =
      file("die_from_data") +
      "--set Geometry/File/Refinements=0 --set 'PINN/Maximum steps=5' --set PINN/Tolerance=1e9 --output out";
  ASSERT_EQ(run(die), 0) << read("printed");
  EXPECT_NEAR(get_result("/flow_curve/parameters/Index"), 0.3, 0.02);
  EXPECT_GT(get_result("/flow_curve/volume_outside"), 0);
  EXPECT_LT(get_result("/reference/misfit/T/max"), 0.1);
}

TEST_F(Program, SimplicesAndAdaptedMeshesGiveTheSameOnSeveralRanks)
{
  for (const std::string &arguments :
       {file("cylinder") + "--set Geometry/File/Refinements=0 --set 'Reference/Adaptive refinements=1'",
        file("die") +
            "--set Steps=reference --set Geometry/File/Refinements=0 --set 'Reference/Adaptive refinements=2'"})
  {
    const std::string adapted_only = arguments + " --set Reference/Tolerance= --set 'Reference/Maximum nodes=1'";
    ASSERT_EQ(run(adapted_only + " --output one"), 0) << read("printed");
    ASSERT_EQ(run(adapted_only + " --output three", DEALPINN_MPIEXEC " 3"), 0) << read("printed");
    for (const char *pointer :
         {"/reference/nodes", "/reference/dissipated_power", "/reference/boundaries/wall/force/0"})
      EXPECT_NEAR(get_result(pointer, "three") / get_result(pointer, "one"), 1, 1e-7) << pointer;
    EXPECT_EQ(read_vtu("three/reference.vtu").at("point_count"), get_result("/reference/nodes", "one"));
  }
}
} // namespace
} // namespace dealpinn
