#include "tests/program.h"

namespace dealpinn
{
namespace
{
using CustomRun = Program;

TEST_F(CustomRun, TheNetworkSolvesANonlinearEquationAndPredicts)
{
  ASSERT_EQ(run(file("custom_diffusion") + "--output out"), 0) << read("printed");
  EXPECT_LT(get_result("/pinn/errors/u/relative_l2"), 1e-5);
  EXPECT_LT(get_result("/reference/errors/u/relative_l2"), 1e-5);
  EXPECT_EQ(results("out").at("/pinn/verdict/result"_json_pointer), "good");
  write("points.csv", "x,y\n0.25,0.5\n");
  ASSERT_EQ(run("predict out/model.pt points.csv"), 0) << read("printed");
  ASSERT_THAT(read("printed"), testing::StartsWith("x,y,u\n0.25,0.5,"));
  EXPECT_NEAR(std::stod(read("printed").substr(15)), std::sin(1.75), 1e-4);
}

TEST_F(CustomRun, TheFitAndTheNetworkFindACoefficientOfTwoFields)
{
  ASSERT_EQ(run(file("custom_reactor") + "--set 'Probes/Points=0.25; 0.5' --set PINN/Network/Depth=3 --set "
                                         "PINN/Network/Width=10 --set PINN/Collocation/Points=300 --output out"),
            0)
      << read("printed");
  for (const std::string stage : {"fit", "pinn"})
  {
    const double standard_error = get_result("/" + stage + "/parameters/k/standard_error");
    EXPECT_NEAR(get_result("/" + stage + "/parameters/k/value"), 4, 2 * standard_error) << stage;
    EXPECT_LT(standard_error, 0.1) << stage;
    EXPECT_THAT(read("out/" + stage + "_probes.csv"), testing::StartsWith("x,a,b,a_uncertainty,b_uncertainty\n0.25,"));
    EXPECT_NO_THROW(read_vtu("out/" + stage + ".vtu"));
  }
}

TEST_F(CustomRun, OptimalSensorsBeatRandomOnes)
{
  ASSERT_EQ(run(file("custom_reactor") + "--set Steps=reference,sensors,fit --set Sensors/Layout=optimal --output out"),
            0)
      << read("printed");
  EXPECT_LT(get_result("/placement/optimal/parameters/k/standard_error"),
            get_result("/placement/compared/parameters/k/standard_error"));
  EXPECT_NEAR(get_result("/fit/parameters/k/standard_error") /
                  get_result("/placement/optimal/parameters/k/standard_error"),
              1, 0.1);
}

TEST_F(CustomRun, PeriodicAndOneDimensionalReferencesAreTheSameOnSeveralRanks)
{
  const std::string periodic =
      file("custom_diffusion") +
      "--set 'Boundary conditions/left/u/Type=periodic' --set 'Boundary conditions/right/u/Type=periodic' "
      "--set 'Boundary conditions/bottom/u/Type=periodic' --set 'Boundary conditions/top/u/Type=periodic' "
      "--set 'Fields/u/Source=1 - u + 9 * sin(2 * pi * (x + y))' ";
  for (const auto &[arguments, key] :
       {std::pair(periodic, "u"), std::pair(file("custom_reactor") + "--set 'PINN/Unknown parameters=' ", "a")})
  {
    ASSERT_EQ(run(arguments + "--set Steps=reference --output one"), 0) << read("printed");
    ASSERT_EQ(run(arguments + "--set Steps=reference --output two", DEALPINN_MPIEXEC " 2"), 0) << read("printed");
    for (const std::string &pointer : {std::string("/reference/fields/") + key + "/minimum",
                                       std::string("/reference/boundaries/left/") + key + "/flux"})
      EXPECT_NEAR(get_result(pointer, "two"), get_result(pointer, "one"), 1e-9) << pointer;
  }
}
} // namespace
} // namespace dealpinn
