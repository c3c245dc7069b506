#include "fe_reference/base/random.h"
#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/fitting/flow_curve_file.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
class FlowCurves : public Scratch
{
public:
  /// The die's material, fitted to a table.
  RunPlan fit(const std::string &content, std::vector<std::string> changes = {}) const
  {
    changes.push_back("Material/Flow curve/File name=" + write("curve.csv", content).string());
    return shipped("die", changes);
  }
};

TEST_F(FlowCurves, EachLawIsFoundAgainFromItsDefaults)
{
  const std::vector<std::tuple<std::string, Values<double>, std::string, Values<double>>> cases{
      {"newtonian", {{0.02}}, "exponential", {{0.05, 393.15}}},
      {"power law", {{3e3, 0.55}}, "arrhenius", {{4e4, 393.15}}},
      {"carreau-yasuda", {{800, 0, 0.03, 0.45, 0.8}}, "wlf", {{4, 150, 393.15}}},
      {"cross", {{5e7, 0, 20, 0.15}}, "arrhenius", {{2e4, 393.15}}},
      {"herschel-bulkley", {{250, 30, 0.6, 100}}, "arrhenius", {{1e4, 393.15}}}};
  for (const auto &[law, values, factor, factor_values] : cases)
  {
    Material truth;
    truth.viscosity = {&viscosity_models().at(law), values};
    truth.temperature_factor = {&temperature_models().at(factor), factor_values};
    std::string table = "Sample 4\nShear Rate [1/s];Viscosity [mPa·s];Probe (°C)\n";
    for (const double celsius : {80, 100, 140})
      for (int k = -4; k <= 12; ++k)
        table += fmt::format("{};{};{}\n", std::pow(2, k),
                             1e3 * viscosity_at(truth, {std::pow(2, k), 0, celsius + 273.15}), celsius);
    const Material found =
        get_flow(fit(table, {"Material/Viscosity model=" + law, "Material/Temperature model=" + factor})).material;
    for (unsigned k = 0; k < max_law_parameters; ++k)
    {
      EXPECT_NEAR(found.viscosity.values.at(k), values.at(k), 1e-4 * values.at(k)) << law;
      EXPECT_NEAR(found.temperature_factor.values.at(k), factor_values.at(k), 1e-4 * factor_values.at(k)) << law;
    }
  }
}

TEST_F(FlowCurves, AYieldStressIsFoundAtAnyScaleAndFromAnyGuess)
{
  for (unsigned seed = 0; seed < 40; ++seed)
  {
    Random random(seed, Stream::probes);
    const auto draw_power = [&](const double lowest, const double highest)
    { return std::pow(10.0, lowest + (highest - lowest) * random.uniform()); };
    const double yield_stress = draw_power(-2, 6);
    const double consistency = yield_stress * draw_power(-2, 0.5);
    const double index = 0.3 + 0.7 * random.uniform();
    const double min_rate = draw_power(-5, -1);
    FlowCurve curve;
    for (unsigned k = 0; k <= 30; ++k)
    {
      const double rate = min_rate * std::pow(1e3 / min_rate, k / 30.0);
      const double stress = (yield_stress + consistency * std::pow(rate, index)) * (1 + 0.003 * random.normal());
      curve.push_back({rate, stress / rate, {}});
    }
    Material material;
    material.viscosity = {&viscosity_models().at("herschel-bulkley"),
                          {{draw_power(-10, 10), draw_power(-10, 10), 0.3, 100}}};
    material.temperature_factor = {&temperature_models().at("none"), {}};
    fit_flow_curve(curve, {}, material);
    EXPECT_NEAR(material.viscosity.values[0] / yield_stress, 1, 0.05) << seed;
    EXPECT_NEAR(material.viscosity.values[2], index, 0.03) << seed;
    EXPECT_NEAR(viscosity_at(material, curve[0]) / curve[0].viscosity, 1, 0.02) << seed;
  }
}

TEST_F(FlowCurves, AStatedRegularisationTimeIsKeptAndHidesNoYieldStress)
{
  std::string table = "shear rate,stress\n";
  for (int k = -4; k <= 3; ++k)
    table += fmt::format("{},{}\n", std::pow(10, k), 22 + 4 * std::pow(10, k / 2.0));
  const Material material = get_flow(fit(table, {"Material/Viscosity model=herschel-bulkley",
                                                 "Material/Herschel-bulkley/Regularisation time=50"}))
                                .material;
  EXPECT_NEAR(material.viscosity.values[0], 22, 0.01);
  EXPECT_EQ(material.viscosity.values[3], 50);
}

TEST_F(FlowCurves, ExportsGiveTheSteadyCorrectedCurve)
{
  for (const char *content :
       {"Apparent shear rate,Apparent viscosity,Shear rate (true),Wall shear stress\n0.7,9,1,8\n7,3,10,20\n",
        "rate,apparent viscosity,valid\n1,8,1\n5,9,0\n7,-9999,1\n10,2,1\n",
        "rate,viscosity\n1,12\n1,9\n1,8\nrate,viscosity\n10,4\n10,3\n10,2\n",
        "rate,viscosity [cP]\n1,8000\n\ntime,torque\n1,5\n2,6\n\nstress,rate\n20,10\n"})
  {
    const FlowCurve curve = read_flow_curve({write("curve.csv", content)});
    ASSERT_EQ(curve.size(), 2U) << content;
    EXPECT_EQ(std::tuple(curve[0].shear_rate, curve[0].viscosity, curve[1].shear_rate, curve[1].viscosity),
              std::tuple(1.0, 8.0, 10.0, 2.0))
        << content;
  }
  const FlowCurve wide = read_flow_curve({write("curve.csv", "rate;eta at 20 °C [cP];eta (cP, 50 °C)\n1;8;4\n")});
  EXPECT_DOUBLE_EQ(wide.at(0).temperature.value(), 293.15);
  EXPECT_DOUBLE_EQ(wide.at(1).temperature.value(), 323.15);
  EXPECT_DOUBLE_EQ(wide.at(1).viscosity, 0.004);
}

TEST_F(FlowCurves, MistakesNameTheLineAndTheCause)
{
  EXPECT_THAT([&] { fit("shear rate,viscosity,T\n1,100,80\n"); }, refuses("curve.csv:2:", "°C"));
  EXPECT_THAT([&] { fit("shear rate,viscosity\n1,100\n0,100\n"); }, refuses("curve.csv:3:", "greater than 0"));
  EXPECT_THAT([&] { fit("shear rate,viscosity\n1,100\n2,80\n"); }, refuses("too few"));
  EXPECT_THAT([&] { fit("apparent shear rate,apparent viscosity\n1,100\n"); }, refuses("curve.csv:1:", "Rabinowitsch"));
  EXPECT_THAT([&] { fit("shear rate,stress,viscosity\n2,4,2000\n"); }, refuses("curve.csv:2:", "units"));
  EXPECT_THAT([&] { fit("shear rate,viscosity,Tmelt\n1,100,373\n1,70,393\n"); },
              refuses("curve.csv:3:", "two temperatures"));
  EXPECT_THAT([&] { fit("shear rate,viscosity\n1,100\n", {"Material/Flow curve/Fitted parameters=Colour"}); },
              refuses("Relaxation time"));
}

TEST_F(FlowCurves, TheShareOutsideIsThatOfTheProfile)
{
  // The shear rate is 2 |y|, so below 0.5 lie half of the volume and an eighth of the power.
  const Mesh mesh(rectangle(1, 0.5, 5));
  NodalFields fields{{Field::uy, std::vector<double>(mesh.nodes.points.size())}};
  for (const Point &point : mesh.nodes.points)
    fields[Field::ux].push_back(point[1] * point[1]);
  const Extrapolation outside =
      find_extrapolation({{0.5, 1, {}}, {10, 1, {}}}, power_law_problem(1, 1).material, mesh.nodes, fields);
  EXPECT_NEAR(outside.volume, 0.5, 0.01);
  EXPECT_NEAR(outside.power, 0.125, 0.01);
}
} // namespace
} // namespace dealpinn
