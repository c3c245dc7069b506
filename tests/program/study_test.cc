#include "tests/program.h"

#include "fe_reference/base/table.h"

#include <sys/resource.h>

namespace dealpinn
{
namespace
{
using testing::HasSubstr;

TEST_F(Program, StudySummarisesRefusedRunsAndSkipsFinishedOnes)
{
  const std::string study =
      get_short_training("calender_identify") + "--set 'Study/Vary=Sensors/Layout = lines | zone' --output out ";
  ASSERT_EQ(run(study + "--set Study/Seeds=1"), 1) << read("printed");
  const auto written = std::filesystem::last_write_time(scratch_directory / "out/run_zone_seed1/model.pt");
  ASSERT_EQ(run(study + "--set Study/Seeds=1,2"), 1) << read("printed");
  EXPECT_EQ(std::filesystem::last_write_time(scratch_directory / "out/run_zone_seed1/model.pt"), written);
  EXPECT_EQ(get_result("/reference/seconds", "out/run_lines_seed2"),
            get_result("/reference/seconds", "out/run_zone_seed2"))
      << "one solve serves both";

  const double first = results("out/run_zone_seed1")["pinn"]["loss"];
  const double second = results("out/run_zone_seed2")["pinn"]["loss"];
  const Table table(scratch_directory / "out/study.csv",
                    {"Sensors/Layout", "quantity", "runs", "mean", "deviation", "best"});
  const auto row =
      std::find_if(table.rows().begin(), table.rows().end(),
                   [](const Table::Row &entry) { return entry.cells[0] == "zone" && entry.cells[1] == "pinn.loss"; });
  ASSERT_NE(row, table.rows().end());
  EXPECT_DOUBLE_EQ(table.required_number(*row, 3), (first + second) / 2);
  EXPECT_NEAR(table.required_number(*row, 4), std::abs(first - second) / std::sqrt(2), 1e-12);
  EXPECT_DOUBLE_EQ(table.required_number(*row, 5), std::min(first, second));

  ASSERT_EQ(run(study + "--set Study/Seeds=1 --set Sensors/Count=100"), 1) << read("printed");
  EXPECT_NE(std::filesystem::last_write_time(scratch_directory / "out/run_zone_seed1/model.pt"), written)
      << "its input has changed";
}

TEST_F(Program, ABadCaseDoesNotEndAStudy)
{
  for (const std::string launcher : {"", DEALPINN_MPIEXEC " 2"})
  {
    std::filesystem::remove_all(scratch_directory / "out");
    ASSERT_EQ(run(get_case_file("run_study_aborted_by_one_case") + "--threads 1 --output out", launcher), 1)
        << read("printed");
    EXPECT_EQ(count_printed("run_0.5_seed1 has failed"), 1) << read("printed");
    EXPECT_EQ(results("out/run_0.5_seed1").at("failure_kind"), "input");
    for (const int width : {1, 2})
    {
      const std::string name = "out/run_" + std::to_string(width) + "_seed1";
      EXPECT_EQ(results(name).at("status"), "done");
      const Table sensors(scratch_directory / name / "sensors.csv", {"T"});
      EXPECT_NEAR(sensors.required_number(sensors.rows().at(0), sensors.find_column("T").value()),
                  300 + 50 * 0.8 / width, 1e-6);
      EXPECT_THAT(read("out/study.csv"), HasSubstr("\n" + std::to_string(width) + ",reference.peak_temperature,1,"));
    }
    EXPECT_THAT(read("out/report.html"), HasSubstr("outside"));
  }
}

/// The CPU time of all child processes that have ended.
double get_child_cpu_seconds()
{
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec) + 1e-6 * static_cast<double>(usage.ru_utime.tv_usec);
}

TEST_F(Program, TheStartOfAStudyIsLinearInItsSeedCount)
{
  const auto measure_validation = [&](const int seed_count)
  {
    const double start_seconds = get_child_cpu_seconds();
    EXPECT_EQ(run(get_case_file("run_study_seed_count_scaling") + "--validate --set Study/Seeds=$(seq -s, " +
                      std::to_string(seed_count) + ")",
                  "timeout 100"),
              0)
        << read("printed");
    return get_child_cpu_seconds() - start_seconds;
  };
  const double small_seconds = measure_validation(100);
  EXPECT_LT(measure_validation(10000), small_seconds + 5);
}

TEST_F(Program, ARunOfAStudyEqualsTheSingleRunWithItsSeed)
{
  const std::string sensors = get_case_file("run_study_seed_count_scaling") +
                              "--set Sensors/Layout=random --set Sensors/Points= --set Sensors/Count=5 ";
  ASSERT_EQ(run(sensors + "--set Study/Seeds=7,123 --output study"), 0) << read("printed");
  ASSERT_EQ(run(sensors + "--set Study/Seeds= --set 'Random seed=123' --output single"), 0) << read("printed");
  EXPECT_EQ(read("study/run_seed123/parameters.prm"), read("single/parameters.prm"));
  EXPECT_EQ(read("study/run_seed123/sensors.csv"), read("single/sensors.csv"));
  EXPECT_NE(read("study/run_seed7/sensors.csv"), read("single/sensors.csv"));
}

TEST_F(Program, AStudyKnowsItsDataByTheirContent)
{
  write("older.csv", "x,y,T\n0,0,410\n");
  write("data/a.csv", "x,y,T\n0,0,400\n");
  write("data/b.csv", "x,y,T\n0,0,hot\n");
  write("data/study.prm",
        "include " + (source / "parameter_files/calender.prm").string() +
            "\nset Steps = reference, sensors\nsubsection Study\nset Vary = Sensors/File name = a.csv | b.csv\nend\n"
            "subsection Sensors\nset Layout = file\nset File name = a.csv\nend\n");
  const std::string study = "data/study.prm --set Geometry/Calender/Cells=20,4 --output out";
  EXPECT_EQ(run(study + " --validate"), 2);
  EXPECT_THAT(read("printed"), HasSubstr("b.csv:2:"));

  write("data/b.csv", "x,y,T\n0,0,420\n");
  ASSERT_EQ(run(study), 0) << read("printed");
  std::filesystem::rename(scratch_directory / "older.csv", scratch_directory / "data/a.csv");
  ASSERT_EQ(run(study), 0) << read("printed");
  EXPECT_THAT(read("printed"), HasSubstr("run_b.csv_seed1 has finished before"));
  EXPECT_THAT(read("out/run_a.csv_seed1/sensors.csv"), HasSubstr("410"));
  EXPECT_EQ(run("out/parameters.prm --validate"), 0) << read("printed");
}

TEST_F(Program, TheBestSurrogateOfAStudyHasTheLowestLoss)
{
  ASSERT_EQ(run(file("plate_surrogate") + "--set 'Surrogate/Plate size=8' --set 'Surrogate/Training plates=80' --set "
                                          "Surrogate/Supervision=kernel,labels --set Study/Seeds=1,2,3 --output out"),
            0)
      << read("printed");
  std::map<double, std::string> seeds;
  for (const std::string seed : {"1", "2", "3"})
    seeds[results("out/run_seed" + seed)["surrogate"]["loss"]] = seed;
  const Table table(scratch_directory / "out/study.csv", {"quantity", "best_seed"});
  EXPECT_EQ(table.rows().front().cells.back(), seeds.begin()->second);
  EXPECT_THAT(read("out/report.html"), HasSubstr("The loss of each case"));
}

TEST_F(Program, AStudyReportsOnBoundariesWithAnyName)
{
  write("box.prm",
        "set Equations = heat conduction\nsubsection Geometry\nset Model name = generator\nsubsection Generator\n"
        "set Boundary names = +x, D\xFCse, D\xFCse, D\xFCse\nend\nend\nsubsection Boundary conditions\n"
        "subsection +x\nset Heat = flux\nset Heat flux = 10\nend\n"
        "subsection 1\nset Heat = fixed temperature\nset Temperature = 300\nend\nend\n");
  ASSERT_EQ(run("box.prm --set PINN/Task=identify --set 'PINN/Unknown parameters=+x/Heat flux=5' --set 'PINN/Maximum "
                "steps=3' "
                "--set PINN/Tolerance=1e9 --set Study/Seeds=1 --output out"),
            0)
      << read("printed");
  EXPECT_NEAR(get_result("/reference/boundaries/Düse/heat_flow", "out/run_seed1"), 10, 1e-8);
  EXPECT_THAT(read("out/report.html"), HasSubstr("+x/Heat flux over the training"));
}
} // namespace
} // namespace dealpinn
