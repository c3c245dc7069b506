#include "tests/program.h"

namespace dealpinn
{
namespace
{
using testing::HasSubstr;
using ReferenceRun = Program;

constexpr const char *keep_mesh = "--set Reference/Tolerance= ";

TEST_F(ReferenceRun, TheHeatThatLeavesADieIsTheHeatReleased)
{
  ASSERT_EQ(run_case("solver_heat_imbalance", std::string(keep_mesh) + "--set 'Reference/Maximum nodes=1'"), 0)
      << read("printed");
  double heat = 0;
  for (const std::string name : {"inlet", "outlet", "wall"})
  {
    const std::string boundary = "/reference/boundaries/" + name;
    heat += get_result(boundary + "/heat_flow") +
            1296 * 1983 * get_result(boundary + "/flow_rate") * get_result(boundary + "/mixed_temperature");
  }
  EXPECT_NEAR(heat / get_result("/reference/dissipated_power"), 1, 1e-6);
}

TEST_F(ReferenceRun, WithoutHeatingThePeakIsTheInflowTemperature)
{
  ASSERT_EQ(run_case("solver_peak_temperature_overshoot", keep_mesh), 0) << read("printed");
  EXPECT_NEAR(get_result("/reference/peak_temperature"), 375.8, 0.05);
  EXPECT_NEAR(get_result("/reference/lowest_temperature"), 332.6, 0.05);
}

TEST_F(ReferenceRun, AWallsHeatFlowIsRefinedOrItsErrorIsStated)
{
  const std::string name = "solver_unreported_discretisation_error";
  const std::string heat_flow = "/boundaries/wall/heat_flow";
  ASSERT_EQ(run_case(name, keep_mesh), 0) << read("printed");
  const double n_nodes = get_result("/reference/nodes");
  EXPECT_LT(std::abs(get_result("/reference" + heat_flow) - 3215),
            get_result("/reference/discretisation_errors" + heat_flow));
  EXPECT_THAT(read("printed"), HasSubstr("± is the estimated discretisation error"));
  EXPECT_EQ(read("out/reference_refined.vtu"), "");

  ASSERT_EQ(run_case(name), 0) << read("printed");
  EXPECT_NEAR(get_result("/reference" + heat_flow), 3215, 32);
  EXPECT_LT(get_result("/reference/discretisation_errors" + heat_flow), 33);
  EXPECT_GT(get_result("/reference/nodes"), n_nodes);
  const auto get_point_count = [](const double count)
  { return "NumberOfPoints=\"" + std::to_string(std::lround(count)) + '"'; };
  EXPECT_THAT(read("out/reference.vtu"), HasSubstr(get_point_count(n_nodes)));
  EXPECT_THAT(read("out/reference_refined.vtu"), HasSubstr(get_point_count(get_result("/reference/nodes"))));
}

TEST_F(ReferenceRun, ANearlyBinghamFluidConverges)
{
  ASSERT_EQ(
      run_case("solver_yield_stress_no_convergence", std::string(keep_mesh) + "--set 'Reference/Maximum nodes=1'"), 0)
      << read("printed");
  // The viscosity falls with the heat, so the peak is below the 399.9 K of a fluid without that dependence.
  EXPECT_NEAR(get_result("/reference/peak_temperature"), 399, 0.8);
  EXPECT_LT(get_result("/reference/discretisation_errors/outlet_position"),
            0.1 * get_result("/reference/outlet_position"));
}

TEST_F(ReferenceRun, FreeSlipWallsWorkOnABoxAndOnARing)
{
  ASSERT_EQ(run_case("free_slip_box"), 0) << read("printed");
  EXPECT_NEAR(get_result("/reference/dissipated_power") * 16 * M_PI * M_PI, 1, 1e-4);
  ASSERT_EQ(run_case("free_slip_annulus"), 0) << read("printed");
  EXPECT_NEAR(get_result("/reference/dissipated_power") / 1.5948e-4, 1, 5e-4);
  EXPECT_EQ(run_case("free_slip_annulus", "--set 'Material/Body force=-y; x'"), 2);
  EXPECT_THAT(read("printed"), HasSubstr("free rotation"));
}

TEST_F(ReferenceRun, ADivergentHeatFlowIsMarked)
{
  ASSERT_EQ(run(file("plate") + "--set Steps=reference --output out"), 0) << read("printed");
  const json reference = results("out").at("reference");
  EXPECT_TRUE(reference.at("/discretisation_errors/boundaries/left/heat_flow"_json_pointer).is_null());
  EXPECT_TRUE(reference.at("singular_numbers").contains("boundaries.left.heat_flow"));
  EXPECT_THAT(read("printed"), HasSubstr("Singular, since the temperature jumps at (0, 0) m"));
}

TEST_F(ReferenceRun, AnInletNeedsAHeatCondition)
{
  std::string text = read(source / "tests/inputs/solver_heat_imbalance/case.prm");
  for (const std::string line :
       {"set Heat = inflow temperature", "set Temperature = 361.1", "set Flow rate = 0.004849"})
    text.erase(text.find(line), line.size());
  write("case.prm", text);
  write("die.msh", read(source / "meshes/die.msh"));
  for (const std::string flow :
       {"--set 'Boundary conditions/inlet/Flow=velocity' --set 'Boundary conditions/inlet/Velocity=0.1; 0'",
        "--set 'Boundary conditions/inlet/Flow=pressure' --set 'Boundary conditions/inlet/Pressure=1e6'"})
  {
    const std::string arguments = "case.prm --validate " + flow;
    EXPECT_EQ(run(arguments), 2);
    EXPECT_THAT(read("printed"), HasSubstr("fluid enters through 'inlet'"));
    EXPECT_EQ(run(arguments + " --set 'Boundary conditions/inlet/Heat=insulated'"), 0) << read("printed");
  }
}
} // namespace
} // namespace dealpinn
