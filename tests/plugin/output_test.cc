#include "tests/scratch.h"

#include "pinn/training/resource_limits.h"
#include "plugin/output/csv.h"
#include "plugin/output/output_directory.h"
#include "plugin/report/page.h"

namespace dealpinn
{
namespace
{
class Output : public Scratch
{
public:
  void run(const std::string &content, const std::vector<std::filesystem::path> &inputs = {}) const
  {
    OutputDirectory(scratch_directory, {"result.txt"}, inputs)
        .write("result.txt", [&](std::ostream &out) { out << content; });
  }
};

TEST_F(Output, ReplacesOnlyItsOwnUnchangedFiles)
{
  write("result.txt", "mine");
  EXPECT_THAT([&] { run("first"); }, refuses("did not write"));
  EXPECT_EQ(read("result.txt"), "mine");

  std::filesystem::remove(scratch_directory / "result.txt");
  run("first");
  run("second");
  EXPECT_THAT([&] { run("third", {scratch_directory / "." / "result.txt"}); }, refuses("one of its inputs"));
  EXPECT_EQ(read("result.txt"), "second");
  write("result.txt", "edited");
  EXPECT_THAT([&] { run("third"); }, refuses("was changed"));
}

TEST_F(Output, IsLockedDuringARun)
{
  {
    const OutputDirectory other(scratch_directory, {}, {});
    EXPECT_THAT([&] { run("first"); }, refuses("another run"));
  }
  run("first");
  EXPECT_EQ(read("result.txt"), "first");
}

TEST_F(Output, AFailedWriteLeavesTheEarlierFile)
{
  write("result.txt", "earlier");
  EXPECT_THROW(
      write_atomically(scratch_directory / "result.txt", [](std::ostream &out) { out.setstate(std::ios::badbit); }),
      std::runtime_error);
  EXPECT_THROW(
      write_atomically(scratch_directory / "result.txt", [](std::ostream &) { throw std::runtime_error("no plot"); }),
      std::runtime_error);
  EXPECT_EQ(read("result.txt"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch_directory), {}), 1);
}

TEST_F(Output, UsersTextStaysText)
{
  const std::string text = "<b>\"it's\" `touch " + (scratch_directory / "ran").string() + "`";
  std::ostringstream html;
  Page page(html, text);
  page.table({text, {{text}, {text}}});
  page.figure({{{text, text, text, {{text, {0, 1}, {1, 2}}}}}, 1, 600, 300}, text);
  EXPECT_THAT(html.str(), testing::Not(testing::HasSubstr("<b>")));
  EXPECT_THAT(html.str(), testing::HasSubstr("base64,iVBORw0KGgo"));
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "ran"));
  EXPECT_EQ(csv_cell("=1+\"a\",b"), "\"'=1+\"\"a\"\",b\"");
  EXPECT_EQ(csv_cell("-0.5"), "-0.5");
}

using Cgroup = Scratch;

TEST_F(Cgroup, Version2GivesTheLowestLimitsOfAllAncestors)
{
  write("mount/job/memory.max", "2147483648\n");
  write("mount/job/cpu.max", "max 100000\n");
  write("mount/job/step/memory.max", "4294967296\n");
  write("mount/job/step/cpu.max", "150000 100000\n");
  write("mount/other/memory.max", "max\n");
  const CgroupLimits limits = read_cgroup_limits(write("cgroup", "0::/job/step\n"), scratch_directory / "mount");
  EXPECT_EQ(limits.memory_bytes, 2147483648.0);
  EXPECT_EQ(limits.cpu_count, 1.5);
  const CgroupLimits unlimited = read_cgroup_limits(write("cgroup", "0::/other\n"), scratch_directory / "mount");
  EXPECT_FALSE(unlimited.memory_bytes || unlimited.cpu_count);
}

TEST_F(Cgroup, Version1GivesTheLimitsOfAContainerThatMountsItsGroupAsTheRoot)
{
  const std::filesystem::path membership =
      write("cgroup", "5:cpuset:/a\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n");
  write("mount/memory/memory.limit_in_bytes", "1073741824\n");
  write("mount/cpu/cpu.cfs_period_us", "50000\n");
  write("mount/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_FALSE(read_cgroup_limits(membership, scratch_directory / "mount").cpu_count);
  write("mount/cpu/cpu.cfs_quota_us", "200000\n");
  const CgroupLimits limits = read_cgroup_limits(membership, scratch_directory / "mount");
  EXPECT_EQ(limits.memory_bytes, 1073741824.0);
  EXPECT_EQ(limits.cpu_count, 4.0);
}
} // namespace
} // namespace dealpinn
