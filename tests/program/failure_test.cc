#include "tests/program.h"

#include <fmt/format.h>

#include <csignal>

// Interruptions, full disks and errors on one rank. tests/library_mocks.cc injects the faults.
namespace dealpinn
{
namespace
{
using testing::HasSubstr;

class FailedRun : public Program
{
public:
  void expect_failure(const std::string &kind, const std::string &cause, const std::string &output = "out") const
  {
    const json record = results(output);
    EXPECT_EQ(record.at("status"), "failed");
    EXPECT_EQ(record.at("failure_kind"), kind);
    EXPECT_THAT(record.at("failure").get<std::string>(), HasSubstr(cause));
  }

  void expect_one_error_line(const std::string &text) const
  {
    const std::string errors = read("errors");
    EXPECT_THAT(errors, HasSubstr(text));
    EXPECT_EQ(std::count(errors.begin(), errors.end(), '\n'), 1) << errors;
  }

  const std::string conduction = get_case_file("run_write_error_message") + "--threads 1 --output out ";
  const std::string flow =
      file("calender") + "--set Steps=reference --set Geometry/Calender/Cells=12,4 --threads 1 --output out ";
  const std::string training = get_case_file("run_checkpoint_overwritten") + "--threads 1 --output out ";
};

TEST_F(FailedRun, StartsWithoutResumeKeepEveryCheckpoint)
{
  const std::string first = training + "--set 'Checkpoint interval=0' --set 'PINN/Maximum steps=30' ";
  ASSERT_EQ(run(first, inject_signal(SIGTERM, "FAULT_AT_CHECKPOINT=20")), 1) << read("printed");
  expect_failure("interruption", "--resume");
  const std::string saved = read("out/checkpoint.cbor");
  ASSERT_FALSE(saved.empty());

  ASSERT_EQ(run(first, inject_signal(SIGINT, "FAULT_AT_CHECKPOINT=2")), 1) << read("printed");
  EXPECT_THAT(read("printed"), HasSubstr("kept as checkpoint.1.cbor"));
  const std::string less_advanced = read("out/checkpoint.cbor");
  ASSERT_EQ(run(training + "--set 'PINN/Maximum steps=2'"), 1) << read("printed");
  expect_failure("solve", "Maximum steps");
  EXPECT_EQ(read("out/checkpoint.1.cbor"), saved);
  EXPECT_EQ(read("out/checkpoint.2.cbor"), less_advanced);

  run(first + "--resume");
  EXPECT_THAT(read("printed"), HasSubstr("Resuming"));
  EXPECT_EQ(get_result("/pinn/iterations"), 30);
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "out/checkpoint.1.cbor"))
      << "the most advanced one is resumed";
  EXPECT_EQ(read("out/checkpoint.2.cbor"), less_advanced);
}

TEST_F(FailedRun, ASignalDuringTheReferenceIsRecorded)
{
  EXPECT_EQ(run(flow + "2> errors", inject_signal(SIGTERM, "FAULT_AT_FACTORISATION=1")), 1);
  expect_one_error_line("interrupted");
  expect_failure("interruption", "signal");
  EXPECT_EQ(run(flow, "trap '' HUP; " + inject_signal(SIGHUP, "FAULT_AT_FACTORISATION=1")), 0)
      << "as under nohup: " << read("printed");
}

TEST_F(FailedRun, SigtermToMpirunIsRecordedAndLeavesACheckpoint)
{
  const std::string endless =
      training +
      "--set PINN/Optimiser=Adam --set 'PINN/Maximum steps=1000000' "
      "--set PINN/Adam/Steps=1000000 --set 'PINN/Adam/Learning rates=1e-3' --set 'Checkpoint interval=1000' ";
  EXPECT_NE(run(endless + "& until grep -qs 'step  *0 ' out/log.txt || ! kill -0 $!; do sleep 0.05; done; "
                          "kill -TERM $!; wait $!",
                DEALPINN_MPIEXEC " 2"),
            0);
  expect_failure("interruption", "interrupted");
  EXPECT_GT(json::from_cbor(read("out/checkpoint.cbor")).at("trainings").at("pinn").at("step").get<int>(), 0);
}

TEST_F(FailedRun, AFileSizeLimitGivesOneLine)
{
  for (const std::string trap : {"trap '' XFSZ; ", ""})
  {
    EXPECT_EQ(run(conduction + "2> errors", trap + "ulimit -f 32;"), 1);
    expect_one_error_line("out/reference.vtu can't be written: File too large");
    expect_failure("error", "reference.vtu");
    EXPECT_FALSE(std::filesystem::exists(scratch_directory / "out/reference.vtu"));
  }
}

TEST_F(FailedRun, AFullDiskGivesOneLineAndDoesNotBlockTheNextRun)
{
  const std::string small = conduction + "--set Geometry/Plate/Cells=4,4 ";
  for (const int first_failing_call : {3, 8, 13})
  {
    SCOPED_TRACE(first_failing_call);
    std::filesystem::remove_all(scratch_directory / "out");
    EXPECT_EQ(run(small + "2> errors", preload_mocks(fmt::format("FAULT_FROM_FSYNC={}", first_failing_call))), 1);
    expect_one_error_line("can't be written: No space left on device");
    EXPECT_EQ(results("out").at("status"), "failed");
  }
  EXPECT_EQ(run(small), 0) << read("printed");
}

TEST_F(FailedRun, AnErrorOnOneRankEndsAll)
{
  const std::string command = " '" DEALPINN_PROGRAM "' " + flow;
  const std::string faulty_command = " env " + preload_mocks("FAULT_AT_FACTORISATION=1") + command;
  EXPECT_EQ(shell("timeout 200 " DEALPINN_MPIEXEC " 1" + command + ": -n 1" + faulty_command), 1) << read("printed");
  EXPECT_EQ(count_printed("dealpinn: Out of memory"), 1) << read("printed");
  expect_failure("error", "Out of memory");
}

TEST_F(FailedRun, AnErrorOnAllRanksOfATeamDoesNotEndTheStudy)
{
  // Each of the two teams has two runs, and only its first factorisation fails.
  EXPECT_EQ(run(flow + "--set Study/Seeds=1,2,3,4",
                preload_mocks("FAULT_AT_FACTORISATION=1") + " timeout 200 " DEALPINN_MPIEXEC " 2"),
            1);
  expect_failure("error", "Out of memory", "out/run_seed2");
  EXPECT_EQ(results("out/run_seed4").at("status"), "done");
  EXPECT_THAT(read("out/report.html"), HasSubstr("Out of memory"));
}

TEST_F(FailedRun, AMissingGnuplotLosesOnlyTheReport)
{
  EXPECT_EQ(run(conduction + "2> errors", "PATH=/nonexistent"), 1);
  expect_one_error_line("gnuplot");
  expect_failure("report", "gnuplot");
  EXPECT_NEAR(get_result("/reference/peak_temperature"), 350, 1e-6);
}

TEST_F(Program, KeepsOmpNumThreadsAndWarnsOfAFileSystemWithoutLocks)
{
  ASSERT_EQ(run(get_case_file("run_write_error_message") + "--set Geometry/Plate/Cells=4,4 --output out",
                preload_mocks("FAULT_FLOCK=1 OMP_NUM_THREADS=3")),
            0)
      << read("printed");
  EXPECT_THAT(read("printed"), HasSubstr("Threads for each rank: 3."));
  EXPECT_THAT(read("printed"), HasSubstr("out can't be locked"));
}
} // namespace
} // namespace dealpinn
