#include "tests/program.h"

#include "fe_reference/base/table.h"

#include <fmt/format.h>

#include <random>

namespace dealpinn
{
namespace
{
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::StartsWith;

/// On the unit square, with 300 K at x = 0 and 350 K at x = 1.
class Probes : public Program
{
public:
  std::vector<double> read_column(const std::string &name, const std::string &column) const
  {
    const Table table(scratch_directory / name, {column});
    std::vector<double> values;
    for (const Table::Row &row : table.rows())
      values.push_back(table.required_number(row, table.find_column(column).value()));
    return values;
  }

  const std::string plate =
      get_case_file("run_write_error_message") + "--set Geometry/Plate/Cells=4,4 --threads 1 --output out ";
};

TEST_F(Probes, GiveTheExactSolutionInTheOrderOfTheFile)
{
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> coordinate(0, 1);
  std::string points = "x [mm],y [mm]\n1000,0\n1000,0\n";
  std::vector<double> expected{350, 350};
  for (int i = 0; i < 200; ++i)
  {
    const double x = coordinate(generator);
    points += fmt::format("{},{}\n", 1000 * x, 1000 * coordinate(generator));
    expected.push_back(300 + 50 * x + 10 * x * (1 - x));
  }
  write("points.csv", points);
  ASSERT_EQ(run(plate + "--set 'Probes/File name=points.csv' --set 'Material/Thermal conductivity=2' "
                        "--set 'Material/Heat source=40'",
                DEALPINN_MPIEXEC " 2"),
            0)
      << read("printed");
  EXPECT_THAT(read("out/reference_probes.csv"), StartsWith("x,y,T\n"));
  EXPECT_THAT(read_column("out/reference_probes.csv", "T"), Pointwise(DoubleNear(1e-6), expected));
}

TEST_F(Probes, RefuseAPointOutsideTheMeshBeforeAnyFileIsWritten)
{
  write("points.csv", "x,y\n0.5,0.5\n500,0.5\n");
  EXPECT_EQ(run(plate + "--set 'Probes/File name=points.csv'"), 2);
  EXPECT_THAT(read("printed"), testing::AllOf(HasSubstr("points.csv:3:"), HasSubstr("outside")));
  EXPECT_EQ(run(plate + "--set Probes/Points=0.5,0.5,0.5"), 2);
  EXPECT_THAT(read("printed"), HasSubstr("z coordinate"));
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "out"));
}

TEST_F(Probes, HaveTheUncertaintiesOfALinearRegression)
{
  ASSERT_EQ(run(plate + "--set Steps=reference,sensors,fit,pinn --set PINN/Task=identify --set Sensors/Layout=points "
                        "--set 'Sensors/Points=0.2,0.5; 0.4,0.3; 0.6,0.7; 0.8,0.5' "
                        "--set 'Sensors/Temperature noise=0.3' --set 'Probes/Points=0,0.5; 0.5,0.2; 0.9,0.9' "
                        "--set 'PINN/Unknown parameters=left/Temperature=310, right/Temperature=340' "
                        "--set PINN/Network/Width=8 --set PINN/Network/Depth=2 --set PINN/Collocation/Points=200 "
                        "--set 'PINN/Maximum steps=150'"),
            0)
      << read("printed");
  // The sensors have the mean position 0.5, and their squared distances from it sum to 0.2.
  const std::vector<double> positions = read_column("out/sensors.csv", "x");
  const std::vector<double> readings = read_column("out/sensors.csv", "T");
  std::vector<double> expected_values;
  std::vector<double> expected_deviations;
  for (const double x : {0.0, 0.5, 0.9})
  {
    double &value = expected_values.emplace_back();
    for (std::size_t i = 0; i < readings.size(); ++i)
      value += readings[i] * (0.25 + (x - 0.5) * (positions[i] - 0.5) / 0.2);
    expected_deviations.push_back(0.3 * std::sqrt(0.25 + (x - 0.5) * (x - 0.5) / 0.2));
  }
  EXPECT_THAT(read_column("out/fit_probes.csv", "T"), Pointwise(DoubleNear(0.01), expected_values));
  EXPECT_THAT(read_column("out/fit_probes.csv", "T_uncertainty"), Pointwise(DoubleNear(0.003), expected_deviations));

  EXPECT_THAT(read("out/pinn_probes.csv"), StartsWith("x,y,T,T_uncertainty\n"));
  EXPECT_THAT(read_column("out/pinn_probes.csv", "T"), Pointwise(DoubleNear(0.1), expected_values));
  EXPECT_NEAR(get_result("/pinn/parameters/left~1Temperature/standard_error") / expected_deviations[0], 1, 0.1);
  const std::vector<double> deviations = read_column("out/pinn_probes.csv", "T_uncertainty");
  for (std::size_t i = 0; i < expected_deviations.size(); ++i)
    EXPECT_NEAR(deviations.at(i) / expected_deviations[i], 1, 0.55)
        << "three deviations of an estimate from 16 samples";
  ASSERT_EQ(run("predict out/model.pt out/reference_probes.csv --output predicted.csv"), 0) << read("printed");
  EXPECT_THAT(read_column("out/pinn_probes.csv", "T"), Pointwise(DoubleNear(1e-9), read_column("predicted.csv", "T")));
}
} // namespace
} // namespace dealpinn
