#include "tests/program.h"

namespace dealpinn
{
namespace
{
/// A copy of the launcher in the directory "a b", with a mock of /proc/cpuinfo and a binary that prints its input.
class Launcher : public Program
{
public:
  void SetUp() override
  {
    write("a b/libexec/dealpinn",
          "#!/bin/sh\nprintf '%s|' \"$GOMP_SPINCOUNT\" \"$OPENBLAS_CORETYPE\" \"$@\"; exit 7\n");
    ASSERT_EQ(shell("sed 's,/proc/cpuinfo,cpuinfo,' '" DEALPINN_PROGRAM "' > 'a b/dealpinn' && chmod -R +x 'a b'"), 0);
  }

  /// What the binary prints if `command` starts it in an empty environment.
  std::string launch(const std::string &command) const
  {
    EXPECT_EQ(shell("env -i PATH=/nonexistent " + command), 7) << read("printed");
    return read("printed");
  }
};

TEST_F(Launcher, PassesArgumentsThroughSymlinksAndThePath)
{
  ASSERT_EQ(shell("mkdir bin && ln -s '../a b/dealpinn' bin/first && ln -s first bin/second"), 0);
  EXPECT_EQ(launch("'a b/dealpinn' 'x y' '' '*'"), "2000||x y||*|");
  EXPECT_EQ(launch("PATH=\"$PWD/bin\" second x"), "2000||x|");
}

TEST_F(Launcher, ChoosesBlasKernelsOnlyForIntelAndKeepsTheUsersValues)
{
  for (const auto &[vendor, flags, expected] :
       {std::tuple("AuthenticAMD", "avx2 avx512vl", "2000||"), std::tuple("GenuineIntel", "sse2 avx", "2000||"),
        std::tuple("GenuineIntel", "avx avx2 avx512f", "2000|Haswell|"),
        std::tuple("GenuineIntel", "avx2 avx512vl", "2000|SkylakeX|")})
  {
    write("cpuinfo", std::string("processor\t: 0\nvendor_id\t: ") + vendor + "\nflags\t\t: fpu " + flags + "\n");
    EXPECT_EQ(launch("'a b/dealpinn'"), expected) << vendor << ": " << flags;
  }
  EXPECT_EQ(launch("GOMP_SPINCOUNT=5 OPENBLAS_CORETYPE=Zen 'a b/dealpinn'"), "5|Zen|");
  EXPECT_EQ(launch("OMP_WAIT_POLICY=active 'a b/dealpinn'"), "|SkylakeX|");
}

TEST_F(Launcher, LeavesOpenBlasWithKernelsForThisCpu)
{
  ASSERT_EQ(run("--version", "OPENBLAS_VERBOSE=2"), 0) << read("printed");
  const bool is_prescott = count_printed("Core: Prescott") > 0;
  EXPECT_FALSE(is_prescott && shell("grep -qw avx2 /proc/cpuinfo") == 0);
}
} // namespace
} // namespace dealpinn
