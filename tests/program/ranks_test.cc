#include "tests/program.h"

namespace dealpinn
{
namespace
{
class SeveralRanks : public Program
{
public:
  /// Compares the exit status, the verdict and the numbers at `pointers` on one, two and three ranks.
  void expect_equal_results(const std::string &arguments,
                            const int exit_status,
                            const std::vector<std::string> &pointers,
                            const std::vector<std::string> &run_directories = {""}) const
  {
    ASSERT_EQ(run(arguments + " --output 1"), exit_status) << read("printed");
    for (const std::string rank_count : {"2", "3"})
    {
      ASSERT_EQ(run((arguments + " --output ").append(rank_count), DEALPINN_MPIEXEC " " + rank_count), exit_status)
          << read("printed");
      for (const std::string &name : run_directories)
      {
        const json::json_pointer verdict("/pinn/verdict/result");
        EXPECT_EQ(results(rank_count + name).value(verdict, "none"), results("1" + name).value(verdict, "none"));
        for (const std::string &pointer : pointers)
        {
          // The inverse of JᵀJ amplifies the rounding errors of the sums over the ranks.
          const bool is_posterior =
              pointer.find("standard_error") != std::string::npos || pointer.find("uncertainties") != std::string::npos;
          EXPECT_NEAR(get_result(pointer, rank_count + name) / get_result(pointer, "1" + name), 1,
                      is_posterior ? 1e-4 : 1e-6)
              << pointer << " on " << rank_count;
        }
      }
    }
  }
};

TEST_F(SeveralRanks, GiveTheSameReferenceFitAndNetwork)
{
  expect_equal_results(get_short_training("calender_identify") +
                           "--set Geometry/Calender/Cells=80,16 --set Steps=reference,sensors,fit,pinn",
                       1,
                       {"/reference/peak_pressure", "/reference/boundaries/top roll/force/1", "/fit/peak_temperature",
                        "/pinn/loss", "/pinn/parameters/Thermal conductivity/value",
                        "/pinn/parameters/Thermal conductivity/standard_error"});
}

TEST_F(SeveralRanks, TrainTheSamePatchesAndWriteWholeFields)
{
  expect_equal_results(get_short_training("calender_accurate") +
                           "--set 'PINN/Network/Patch width=6' --set PINN/Collocation/Points=400",
                       1,
                       {"/pinn/loss", "/pinn/errors/T/rms_over_range", "/pinn/verdict/uncertainties/T",
                        "/pinn/verdict/residual", "/pinn/verdict/imbalances/force"});
  for (const std::string name : {"/reference.vtu", "/pinn.vtu"})
    for (const std::string rank_count : {"1", "3"})
    {
      const json vtu = read_vtu(rank_count + name);
      EXPECT_EQ(vtu.at("cell_count"), 80 * 16);
      EXPECT_EQ(vtu.at("point_count"), 81 * 17);
      EXPECT_TRUE(vtu.at("maxima").contains(name == "/pinn.vtu" ? "velocity_reference" : "velocity"));
      EXPECT_NEAR(vtu.at("maxima").at(name == "/pinn.vtu" ? "T_reference" : "T").get<double>(),
                  get_result("/reference/peak_temperature", "1"), 1e-4);
    }
}

TEST_F(SeveralRanks, WriteIntoADirectoryWithALongName)
{
  const std::string name(240, 'a');
  ASSERT_EQ(run(tiny() + "--set Steps=reference --output " + name, DEALPINN_MPIEXEC " 2"), 0) << read("printed");
  EXPECT_THAT(read(name + "/reference.vtu"), testing::HasSubstr("</VTKFile>"));
}

TEST_F(SeveralRanks, GiveTheSameFlowByMultigrid)
{
  expect_equal_results(file("pipe") + "--set Steps=reference --set Reference/Tolerance=", 0,
                       {"/reference/dissipated_power", "/reference/boundaries/wall/force/2"});
  EXPECT_GT(get_result("/reference/linear_iterations", "3"), 10);
  EXPECT_LT(get_result("/reference/linear_iterations", "3"), 80);
  EXPECT_EQ(read_vtu("3/reference.vtu").at("cell_type"), "hexahedron");
}

TEST_F(SeveralRanks, RefineToTheSameMesh)
{
  expect_equal_results(
      file("plate") + "--set Steps=reference --set Geometry/Plate/Cells=16,16 --set Reference/Tolerance=1e-3", 0,
      {"/reference/nodes", "/reference/automatic_refinements",
       "/reference/discretisation_errors/boundaries/left/mixed_temperature"});
}

TEST_F(SeveralRanks, ShareTheRunsOfAStudy)
{
  expect_equal_results(get_short_training() + "--set Study/Seeds=1,2 --set PINN/Network/Width=8", 1, {"/pinn/loss"},
                       {"/run_seed1", "/run_seed2"});
  EXPECT_EQ(count_printed("Run "), 2);
  EXPECT_THAT(read("3/study.csv"), testing::HasSubstr("rms_over_range"));
}

TEST_F(SeveralRanks, EndWithOneMessageWhetherAllFailOrOne)
{
  EXPECT_EQ(run(tiny() + "--set Material/Density=-1", DEALPINN_MPIEXEC " 3"), 2);
  EXPECT_EQ(count_printed("Material/Density"), 1) << read("printed");
  write("blocker", "");
  EXPECT_EQ(run(tiny() + "--output blocker/out", DEALPINN_MPIEXEC " 3"), 2);
  EXPECT_EQ(count_printed("can't be the output directory"), 1) << read("printed");
}
} // namespace
} // namespace dealpinn
