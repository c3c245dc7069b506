#include "tests/program.h"

#include <csignal>

namespace dealpinn
{
namespace
{
using testing::HasSubstr;

class Resumption : public Program
{
public:
  /// Runs with a checkpoint after each step, and raises a signal after `step_count` of them. Returns the exit status.
  int interrupt(const std::string &arguments, const int signal_number, const unsigned step_count) const
  {
    // The `exit` makes the shell wait for the program, so that SIGKILL gives an exit status.
    return run(arguments + resuming + "; exit $?",
               inject_signal(signal_number, "FAULT_AT_CHECKPOINT=" + std::to_string(step_count)));
  }

  /// A SIGKILL and a SIGTERM, each after `step_count` steps, must change neither the exit status nor the results at
  /// `pointers`.
  void expect_equal_results(const std::string &arguments,
                            const unsigned step_count,
                            const std::vector<std::string> &pointers = {"/pinn/errors", "/pinn/verdict"},
                            const std::string &run_directory = "") const
  {
    const int exit_status = run(arguments + " --output whole");
    const json expected = results("whole/" + run_directory);
    ASSERT_EQ(interrupt(arguments, SIGKILL, step_count), 128 + SIGKILL) << read("printed");
    ASSERT_EQ(interrupt(arguments, SIGTERM, step_count), 1) << read("printed");
    EXPECT_EQ(results("broken/" + run_directory).at("failure_kind"), "interruption");
    ASSERT_EQ(run(arguments + resuming), exit_status) << read("printed");
    EXPECT_THAT(read("printed"), HasSubstr("Resuming"));
    for (const std::string &pointer : pointers)
      EXPECT_EQ(results("broken/" + run_directory).at(json::json_pointer(pointer)),
                expected.at(json::json_pointer(pointer)));
    EXPECT_FALSE(std::filesystem::exists(scratch_directory / "broken" / run_directory / "checkpoint.cbor"));
  }

  const std::string resuming = " --set 'Checkpoint interval=0' --output broken --resume";
  const std::string small =
      get_short_training("calender_identify") + "--set PINN/Network/Width=10 --set PINN/Collocation/Points=300 ";
};

TEST_F(Resumption, GaussNewtonInAStudy)
{
  expect_equal_results(small +
                           "--set 'PINN/Maximum steps=45' --set Study/Seeds=3 --set 'PINN/Loss weights=balanced' --set "
                           "'PINN/Collocation/Redraw interval=7'",
                       17, {"/pinn/errors", "/pinn/verdict"}, "run_seed3/");
}

TEST_F(Resumption, AdamAndThenLbfgs)
{
  // The first signal comes in Adam's second period, and the second during L-BFGS.
  expect_equal_results(small + "--set 'PINN/Maximum steps=80' --set PINN/Optimiser=Adam,L-BFGS --set "
                               "'PINN/Adam/Learning rates=1e-2,1e-3' --set PINN/Adam/Steps=10,20",
                       25);
}

TEST_F(Resumption, TheSurrogate)
{
  expect_equal_results(file("plate_surrogate") +
                           "--set 'Surrogate/Plate size=8' --set Surrogate/Supervision=kernel,labels "
                           "--set 'Surrogate/Training plates=80'",
                       50, {"/surrogate/max_error", "/surrogate/baseline/max_error"});
}

TEST_F(Resumption, ACheckpointOfFormat1GoesOnToTheEnd)
{
  std::filesystem::create_directory(scratch_directory / "old");
  std::filesystem::copy(source / "tests/data/checkpoint_format_1.cbor", scratch_directory / "old/checkpoint.cbor");
  write("old/.dealpinn-files", "checkpoint.cbor open\n");
  ASSERT_EQ(run("'" + (source / "tests/data/checkpoint_format_1.prm").string() + "' --output old --resume"), 0)
      << read("printed");
  EXPECT_THAT(read("printed"), HasSubstr("Resuming"));
  EXPECT_EQ(results("old")["pinn"]["iterations"], 100);
  EXPECT_LT(error("old", "T"), 5e-4);
}

TEST_F(Resumption, AnotherProblemOrACutOffFileIsRefusedAndLosesNothing)
{
  const std::string endless = small + "--set 'PINN/Maximum steps=1000' ";
  ASSERT_EQ(interrupt(endless, SIGTERM, 2), 1);
  EXPECT_THAT(read("printed"), HasSubstr("--resume"));
  const std::string saved = read("broken/checkpoint.cbor");
  EXPECT_EQ(run(endless + "--set Material/Density=900" + resuming), 2);
  EXPECT_THAT(read("printed"), HasSubstr("set Density = 1000"));
  EXPECT_EQ(read("broken/checkpoint.cbor"), saved);

  // A limit on the size of files stands in for a full disk.
  EXPECT_EQ(run(endless + resuming, "trap '' XFSZ; ulimit -f 1000;"), 1) << read("printed");
  EXPECT_THAT(read("printed"), HasSubstr("checkpoint.cbor can't be written"));
  EXPECT_EQ(read("broken/checkpoint.cbor"), saved);

  write("broken/checkpoint.cbor", saved.substr(0, saved.size() / 2));
  EXPECT_EQ(run(endless + resuming), 2);
  EXPECT_THAT(read("printed"), HasSubstr("not a whole checkpoint"));
}
} // namespace
} // namespace dealpinn
