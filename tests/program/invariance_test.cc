#include "tests/program.h"

#include <fmt/format.h>

#include <cmath>

// Fits and networks do not depend on initial guesses, offsets, constant fields, node numbers or the rank count.
namespace dealpinn
{
namespace
{
class Invariance : public Program
{
public:
  static std::string set_entry(const std::string &assignment) { return " --set '" + assignment + "' "; }
  static std::string set_guess(const std::string &guess) { return set_entry("PINN/Unknown parameters=" + guess); }

  void expect_small_errors(const std::vector<std::string> &fields, const double max_error) const
  {
    for (const std::string &field : fields)
      EXPECT_LT(get_result("/pinn/errors/" + field + "/rms_over_range"), max_error) << field;
  }

  const std::string small_network =
      set_entry("PINN/Network/Depth=2") + set_entry("PINN/Network/Width=10") + set_entry("PINN/Collocation/Points=200");
};

TEST_F(Invariance, FitFindsAFluxFromAFarGuess)
{
  ASSERT_EQ(run_case("fit_flux_far_guess"), 0) << read("printed");
  EXPECT_NEAR(get_result("/fit/parameters/Heat flux/value"), 20000, 200);
}

TEST_F(Invariance, FitDeterminesAFluxFromASmallGuess)
{
  ASSERT_EQ(run_case("fit_not_determined_by_guess"), 0) << read("printed");
  EXPECT_NEAR(get_result("/fit/parameters/Heat flux/value"), 2000, 20);
  EXPECT_NEAR(get_result("/fit/parameters/Heat flux/standard_error"), 0.6 * 15 / std::sqrt(0.022), 0.1); // σ λ / √Σx²
  EXPECT_EQ(results("out")["fit"]["parameters"]["Heat flux"]["determined"], true);
}

TEST_F(Invariance, PinnHasTheExactStandardError)
{
  // In a slender bar the remaining PDE residual would add to the error.
  ASSERT_EQ(run_case("fit_not_determined_by_guess", set_entry("Steps=pinn") + set_entry("PINN/Task=identify") +
                                                        set_entry("Geometry/Plate/Height=0.2") + small_network),
            0)
      << read("printed");
  EXPECT_NEAR(get_result("/pinn/parameters/Heat flux/value"), 2000, 20);
  EXPECT_NEAR(get_result("/pinn/parameters/Heat flux/standard_error"), 0.6 * 15 / std::sqrt(0.022), 3);
  EXPECT_EQ(results("out")["pinn"]["parameters"]["Heat flux"]["determined"], true);
}

TEST_F(Invariance, PinnFindsAFluxFromAFarGuess)
{
  ASSERT_EQ(run_case("pinn_flux_far_guess"), 0) << read("printed");
  EXPECT_NEAR(get_result("/pinn/parameters/Heat flux/value"), 5000, 50);
}

TEST_F(Invariance, PinnFindsParametersFromAnyGuess)
{
  for (const auto &[name, guess, expected] :
       {std::tuple("Heat flux", 0.0, 5000.0), std::tuple("Heat flux", -1e9, 5000.0),
        std::tuple("Thermal conductivity", 1e-4, 15.0), std::tuple("Thermal conductivity", 1e6, 15.0)})
  {
    ASSERT_EQ(run_case("pinn_flux_far_guess", set_guess(fmt::format("{}={}", name, guess)) + small_network), 0)
        << read("printed");
    EXPECT_NEAR(get_result(fmt::format("/pinn/parameters/{}/value", name)) / expected, 1, 0.01) << guess;
  }
}

TEST_F(Invariance, LbfgsReachesTheMinimum)
{
  ASSERT_EQ(run_case("lbfgs_stops_early"), 0) << read("printed");
  EXPECT_NEAR(get_result("/pinn/parameters/Heat flux/value"), 5000, 50);
  EXPECT_NE(results("out")["pinn"]["stopped_by"], "convergence") << "its loss plateaus above 1e-10";
}

TEST_F(Invariance, PinnSolvesAtAnAbsolutePressure)
{
  ASSERT_EQ(run_case("pinn_absolute_pressure"), 0) << read("printed");
  expect_small_errors({"ux", "p"}, 1e-3);
}

TEST_F(Invariance, PinnAcceptsAConstantTemperature)
{
  ASSERT_EQ(run_case("pinn_constant_field"), 0) << read("printed");
  EXPECT_EQ(results("out")["pinn"]["verdict"]["result"], "good");
  EXPECT_NEAR(get_result("/pinn/peak_temperature"), 350, 1e-3);
  expect_small_errors({"T"}, 1e-3);
}

TEST_F(Invariance, PinnAcceptsTheConstantPressureOfCouetteFlow)
{
  ASSERT_EQ(run_case("pinn_absolute_pressure", set_entry("Boundary conditions/left/Pressure=101325") +
                                                   set_entry("Boundary conditions/top/Flow=moving wall") +
                                                   set_entry("Boundary conditions/top/Speed=0.1") + small_network),
            0)
      << read("printed");
  EXPECT_EQ(results("out")["pinn"]["verdict"]["result"], "good");
  expect_small_errors({"ux", "uy", "p"}, 0.01);
}

TEST_F(Invariance, ARetryNeverRaisesTheLoss)
{
  const std::string arguments = set_entry("PINN/Network/Width=1") + set_entry("PINN/Network/Depth=1") +
                                set_entry("PINN/Collocation/Points=100") + set_entry("PINN/Maximum steps=1000");
  double previous_loss = HUGE_VAL;
  for (const unsigned n_retries : {0, 1, 2})
  {
    ASSERT_EQ(run_case("pinn_absolute_pressure", arguments + set_entry(fmt::format("PINN/Retries={}", n_retries))), 1);
    EXPECT_EQ(get_result("/pinn/retries"), n_retries);
    EXPECT_LE(get_result("/pinn/loss"), previous_loss);
    previous_loss = get_result("/pinn/loss");
  }
}

TEST_F(Invariance, UncertaintiesAndBalancedWeightsDoNotDependOnTheRankCount)
{
  const std::string arguments = tiny() + small_network + set_entry("PINN/Loss weights=balanced") + "--threads 1 ";
  ASSERT_EQ(run(arguments + "--output one"), 0) << read("printed");
  ASSERT_EQ(run(arguments + "--output two", DEALPINN_MPIEXEC " 2"), 0) << read("printed");
  for (const char *pointer : {"/pinn/loss", "/pinn/verdict/uncertainties/T", "/pinn/verdict/uncertainties/p"})
    EXPECT_NEAR(get_result(pointer, "two") / get_result(pointer, "one"), 1, 1e-4) << pointer;
}

/// An MSH 2.2 file of the sector 1 ≤ r ≤ 2, 0 ≤ φ ≤ 270°, whose first node is at one end of the inner arc.
std::string make_sector_mesh()
{
  const unsigned n_radial = 4;
  const unsigned n_angular = 18;
  const auto get_node = [&](const unsigned i, const unsigned j) { return j * (n_radial + 1) + i + 1; };
  std::string nodes;
  for (unsigned j = 0; j <= n_angular; ++j)
    for (unsigned i = 0; i <= n_radial; ++i)
    {
      const double radius = 1 + 1.0 * i / n_radial;
      const double angle = 1.5 * M_PI * j / n_angular;
      nodes += fmt::format("{} {} {} 0\n", get_node(i, j), radius * std::cos(angle), radius * std::sin(angle));
    }
  std::string elements;
  unsigned element_count = 0;
  const auto add_element = [&](const unsigned group, const std::vector<unsigned> &vertices)
  {
    elements +=
        fmt::format("{0} {1} 2 {2} {2} {3}\n", ++element_count, vertices.size() - 1, group, fmt::join(vertices, " "));
  };
  for (unsigned j = 0; j < n_angular; ++j)
    for (const unsigned i : {0U, n_radial})
      add_element(i == 0 ? 1 : 2, {get_node(i, j), get_node(i, j + 1)});
  for (unsigned i = 0; i < n_radial; ++i)
    for (const unsigned j : {0U, n_angular})
      add_element(3, {get_node(i, j), get_node(i + 1, j)});
  for (unsigned j = 0; j < n_angular; ++j)
    for (unsigned i = 0; i < n_radial; ++i)
      add_element(4, {get_node(i, j), get_node(i + 1, j), get_node(i + 1, j + 1), get_node(i, j + 1)});
  return fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n4\n1 1 \"inlet\"\n1 2 \"outlet\"\n"
                     "1 3 \"wall\"\n2 4 \"fluid\"\n$EndPhysicalNames\n$Nodes\n{}\n{}$EndNodes\n$Elements\n{}\n{}"
                     "$EndElements\n",
                     get_node(n_radial, n_angular), nodes, element_count, elements);
}

TEST_F(Invariance, AFlowRateEntersThroughAnArcOf270Degrees)
{
  write("sector.msh", make_sector_mesh());
  write("sector.prm", "set Steps = reference, pinn\nset Equations = flow\n");
  std::string arguments = "sector.prm --threads 1 --output out" + small_network;
  for (const char *assignment :
       {"Geometry/Model name=file", "Geometry/File/File name=sector.msh", "Material/Viscosity model=newtonian",
        "Material/Newtonian/Viscosity=1", "Boundary conditions/inlet/Flow=flow rate",
        "Boundary conditions/inlet/Flow rate=1", "Boundary conditions/outlet/Flow=pressure",
        "Boundary conditions/wall/Flow=no slip", "PINN/Task=forward", "PINN/Maximum steps=60", "PINN/Tolerance=1e9"})
    arguments += set_entry(assignment);
  ASSERT_EQ(run(arguments), 0) << read("printed");
  // A relative error below 1 implies a positive correlation with the reference, which a reversed flow does not have.
  EXPECT_LT(get_result("/pinn/errors/ux/relative_l2"), 1);
  EXPECT_LT(get_result("/pinn/errors/uy/relative_l2"), 1);
}
} // namespace
} // namespace dealpinn
