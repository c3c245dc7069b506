#include "tests/program.h"

#include "fe_reference/base/table.h"
#include "fe_reference/physics/plate.h"

namespace dealpinn
{
namespace
{
TEST_F(Program, LearnsThePlatesSurrogateAndPredictsWithABound)
{
  ASSERT_EQ(run(file("plate_surrogate") + "--output out"), 0) << read("printed");
  const json surrogate = results("out")["surrogate"];
  EXPECT_LT(distance(surrogate.at("kernel").get<Stencil>(), five_point_stencil), 1e-6);
  EXPECT_LT(get_result("/surrogate/mape"), 3e-4);
  EXPECT_GE(get_result("/surrogate/bound/least_over_error"), 1);
  EXPECT_LT(get_result("/surrogate/bound/median_over_error"), 10);
  EXPECT_EQ(read_vtu("out/surrogate.vtu").at("cell_count"), 63 * 63);

  // The second plate is T = 1000 + 63 (x + 2 y), which the five-point equations hold exactly.
  write("plates.csv", "Top;Bottom;Left;Right\n7;7;7;7\n1126 | 1189;1000|1031,5|1063;1000|1126;1063|1189\n");
  ASSERT_EQ(run("predict out/model.pt plates.csv --output fields.csv"), 0) << read("printed");
  const Table table(scratch_directory / "fields.csv", {"plate", "i", "j", "T", "error_bound"});
  ASSERT_EQ(table.rows().size(), 2U * 64 * 64);
  for (const Table::Row &row : table.rows())
  {
    const auto cell = [&](const std::size_t column) { return table.required_number(row, column); };
    ASSERT_NEAR(cell(3), cell(0) == 0 ? 7 : 1000 + cell(1) + 2 * cell(2), cell(4));
    ASSERT_LT(cell(4), 0.01);
  }
  write("bad.csv", "left,right,bottom,top\n1,2,3,4\n1,2,,4\n");
  EXPECT_EQ(run("predict out/model.pt bad.csv"), 2);
  EXPECT_THAT(read("printed"), testing::StartsWith("bad.csv:3:"));
}

TEST_F(Program, OpensAStoredSurrogate)
{
  write("plates.csv", "left,right,bottom,top\n0,7,0|7,0|7\n");
  ASSERT_EQ(
      run("predict '" + (source / "tests/data/surrogate_format_2.pt").string() + "' plates.csv --output fields.csv"), 0)
      << read("printed");
  const Table table(scratch_directory / "fields.csv", {"i", "T"});
  ASSERT_EQ(table.rows().size(), 64U);
  for (const Table::Row &row : table.rows())
    EXPECT_NEAR(table.required_number(row, 3), table.required_number(row, 1), 1e-3);
}

TEST_F(Program, LearnsFromTheUsersOwnFields)
{
  const std::string small =
      file("plate_profiles") +
      "--set 'Surrogate/Plate size=12' --set 'Surrogate/Training plates=80' --set 'Surrogate/Test plates=2' ";
  ASSERT_EQ(
      run(small + "--set Material/Anisotropy=4,1 --set Surrogate/Tolerance=1e-9 --output out", DEALPINN_MPIEXEC " 2"),
      0)
      << read("printed");
  write("plates.csv", "left,right,bottom,top\n1|9|2,2,3,4\n5,1|0|7|3,8,0\n");
  ASSERT_EQ(run("predict out/model.pt plates.csv --output fields.csv"), 0) << read("printed");
  ASSERT_EQ(run(small + "--set 'Surrogate/Kernel/File names=fields.csv' --output own"), 0) << read("printed");
  EXPECT_NEAR(get_result("/surrogate/kernel/1/0", "own"), -0.4, 1e-6);

  write("holed.csv", "i,j,T\n0,0,1\n1,0,1\n2,0,1\n0,1,1\n2,1,1\n0,2,1\n1,2,1\n2,2,1\n");
  EXPECT_EQ(run(small + "--set 'Surrogate/Kernel/File names=holed.csv' --output holed"), 2);
  EXPECT_THAT(read("printed"), testing::AllOf(testing::HasSubstr("holed.csv:6:"), testing::HasSubstr("i = 1, j = 1")));
}
} // namespace
} // namespace dealpinn
