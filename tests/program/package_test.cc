#include "tests/program.h"

namespace dealpinn
{
namespace
{
TEST_F(Program, TheInstalledPackageRunsAndBuildsBothExamples)
{
  // It is moved after it is installed, as an unpacked archive is.
  ASSERT_EQ(shell("cmake --install '" DEALPINN_BUILD_DIR "' --prefix first && mv first prefix"), 0) << read("printed");
  ASSERT_EQ(shell("prefix/bin/dealpinn prefix/share/dealpinn/parameter_files/calender.prm --set "
                  "Geometry/Calender/Cells=40,8 --set 'PINN/Maximum steps=2' --set PINN/Tolerance=1e9"),
            0)
      << read("printed");
  ASSERT_EQ(
      shell(
          "for name in loaded_law own_equation; do cmake -G Ninja -S prefix/share/dealpinn/doc/examples/$name -B $name "
          "-DCMAKE_PREFIX_PATH=$PWD/prefix && cmake --build $name || exit 1; done"),
      0)
      << read("printed");

  // With the stress τ = G y, the shear rate is sinh(τ t / η₀) / t. Here G t / η₀ = 3000 / m, and the half-height is 1
  // mm.
  ASSERT_EQ(shell("prefix/bin/dealpinn loaded_law/channel.prm --output out"), 0) << read("printed");
  const double flow_rate = 2 * (3 * std::cosh(3) - std::sinh(3)) / 9e6;
  EXPECT_NEAR(results("out")["reference"]["flow_rate"].get<double>() / flow_rate, 1, 1e-4);

  ASSERT_EQ(shell("sed -i 's/\"eyring\"/\"cross\"/' prefix/share/dealpinn/doc/examples/loaded_law/eyring.cc && cmake "
                  "--build loaded_law && "
                  "sed -i 's/ [Ee]yring$/ cross/' loaded_law/channel.prm && prefix/bin/dealpinn loaded_law/channel.prm "
                  "--output renamed"),
            0)
      << read("printed");
  EXPECT_EQ(get_result("/reference/flow_rate", "renamed"), get_result("/reference/flow_rate")) << "it replaces ours";

  ASSERT_EQ(shell("own_equation/own_equation"), 0) << read("printed");
  std::string name;
  double constant = 0;
  double error = 1;
  std::istringstream(read("printed")) >> name >> constant >> name >> error;
  EXPECT_NEAR(constant, 20, 0.01);
  EXPECT_LT(error, 1e-3);
}
} // namespace
} // namespace dealpinn
