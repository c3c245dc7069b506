#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/base/small_matrix.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/fitting/parameter_fit.h"
#include "fe_reference/fitting/placement.h"
#include "pinn/settings.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
/// A coarse mesh of a shipped case, its solution, and some of its parameters as unknowns.
struct Case
{
  Case(const std::string &name, const std::string &unknowns, std::vector<std::string> changes)
      : plan(shipped(
            name,
            (changes.insert(changes.end(), {"Steps=reference,sensors,fit", "PINN/Unknown parameters=" + unknowns}),
             changes))),
        mesh(plan.geometry), truth(solve(get_flow(plan), mesh).fields),
        family(select_unknowns(plan.get_options<PinnSettings>().equations.unknowns, get_flow(plan), {}))
  {
  }

  Measurements measure(const std::vector<Point> &points, const unsigned seed) const
  {
    const Truth read = [&](const Field &field, const Point &point)
    { return mesh.locator.nearest(point).interpolate(truth.at(field)); };
    return read_sensors(read, points, plan.get_options<SensorSettings>(), seed);
  }

  Estimates fit(const unsigned seed = 1) const
  {
    return fit_parameters(family, mesh, measure(place_sensors(plan.get_options<SensorSettings>(), mesh, 1), seed))
        .estimates;
  }

  RunPlan plan;
  Mesh mesh;
  NodalFields truth;
  InverseProblem family;
};

const std::vector<std::string> coarse_calender{"Geometry/Calender/Cells=24,6", "Sensors/Layout=random",
                                               "Sensors/Count=20"};

void expect_sensitivities_of_whole_solves(const Case &die)
{
  const NodalFields base = solve(*die.family.make_problem_at({0, 0, 0}), die.mesh).fields;
  const Sensitivities found = find_sensitivities(die.family, {0, 0, 0}, die.mesh, base).value();
  for (std::size_t k = 0; k < 3; ++k)
  {
    std::vector<double> step(3);
    step[k] = 1e-4;
    const NodalFields moved = solve(*die.family.make_problem_at(step), die.mesh).fields;
    for (const Field &field : {Field::p, Field::T})
    {
      std::vector<double> miss = moved.at(field);
      for (std::size_t node = 0; node < miss.size(); ++node)
        miss[node] = (miss[node] - base.at(field)[node]) / 1e-4 - found.slopes[k].at(field)[node];
      EXPECT_LT(root_mean_square(miss) / root_mean_square(found.slopes[k].at(field)), 0.01) << k << field.name;
    }
  }
}

TEST(Fitting, SensitivitiesAreTheChangeOfWholeSolves)
{
  expect_sensitivities_of_whole_solves(
      Case("die", "Index=0.3, Flow rate=2e-4, wall/Temperature=373.15", {"Geometry/File/Refinements=0"}));
}

TEST(Fitting, SensitivitiesIncludeTheActiveLimiter)
{
  const Case die("die", "Index=0.3, Flow rate=5e-3, wall/Temperature=340",
                 {"Geometry/File/Refinements=0", "Material/Heating factor=0"});
  expect_sensitivities_of_whole_solves(die);
}

TEST(Fitting, RefinesItsMeshForTheFittedProblem)
{
  const Case die("die", "Flow rate=4e-4", {"Geometry/File/Refinements=0", "Sensors/Count=10"});
  const Measurements measurements = die.measure(place_sensors(die.plan.get_options<SensorSettings>(), die.mesh, 1), 1);
  const ParameterFit fit = fit_parameters(die.family, die.mesh, measurements, {1e-3, 8000});
  ASSERT_NE(fit.mesh.get(), &die.mesh);
  EXPECT_EQ(fit.fields.at(Field::T).size(), fit.mesh->nodes.points.size());
  EXPECT_NEAR(fit.estimates.values[0] / get_flow(die.plan).boundaries[0].flow_rate, 1, 0.02);
}

TEST(Fitting, FindsParametersFromFarGuesses)
{
  const Estimates estimates =
      Case("second_calender", "Thermal conductivity=30, Consistency=1e4, Heat transfer coefficient=500",
           coarse_calender)
          .fit();
  EXPECT_NEAR(estimates.values[0] / 5, 1, 1e-3);
  EXPECT_NEAR(estimates.values[1] / 1e5, 1, 1e-3);
  EXPECT_NEAR(estimates.values[2] / 2000, 1, 1e-3);
  EXPECT_TRUE(estimates.inseparable_pairs().empty());
}

TEST(Fitting, NamesWhatTheDataCannotSeparate)
{
  for (const char *unknowns : {"Density=1500, Heat capacity=900, Thermal conductivity=8",
                               "Consistency=2e5, Reference temperature=380, Thermal conductivity=8"})
  {
    const Estimates estimates = Case("second_calender", unknowns, coarse_calender).fit();
    EXPECT_EQ(estimates.inseparable_pairs(), (std::vector<std::pair<std::size_t, std::size_t>>{{0, 1}})) << unknowns;
    EXPECT_EQ(estimates.is_determined, (std::vector{false, false, true}));
    EXPECT_NEAR(estimates.values[2], 5, 0.01);
  }
}

const std::vector<std::string> heated_plate{"Geometry/Plate/Cells=6,6", "Material/Heat source=2e5",
                                            "Sensors/Layout=random", "Sensors/Count=8",
                                            "Sensors/Temperature noise=0.2"};

TEST(Fitting, StandardErrorsAreTheScatterOfNoisyRepeats)
{
  const Case plate("plate", "Thermal conductivity=50, left/Temperature=20", heated_plate);
  std::vector<double> scores;
  for (unsigned seed = 1; seed <= 200; ++seed)
  {
    const Estimates estimates = plate.fit(seed);
    scores.push_back((estimates.values[0] - 20) / estimates.standard_errors[0]);
  }
  EXPECT_NEAR(root_mean_square(scores), 1, 0.15);
}

TEST(Fitting, EstimatesDoNotDependOnTheInitialGuess)
{
  Random random(1, Stream::probes);
  for (const auto &[name, value, is_signed] :
       {std::tuple("Heat source", 2e5, true), std::tuple("Thermal conductivity", 20.0, false)})
  {
    const Estimates expected = Case("plate", fmt::format("{}={}", name, value), heated_plate).fit();
    for (unsigned repetition = 0; repetition < 12; ++repetition)
    {
      const double sign = is_signed ? repetition % 3 - 1.0 : 1;
      const std::string guess = fmt::format("{}={}", name, sign * value * std::pow(10, 16 * random.uniform() - 8));
      const Estimates estimates = Case("plate", guess, heated_plate).fit();
      EXPECT_NEAR(estimates.values[0] / expected.values[0], 1, 1e-3) << guess;
      EXPECT_NEAR(estimates.standard_errors[0] / expected.standard_errors[0], 1, 0.02) << guess;
      EXPECT_TRUE(estimates.is_determined[0]) << guess;
    }
  }
}

TEST(Fitting, FindsAFlowRateFromAGuessOfZeroOrTheWrongSign)
{
  for (const std::string guess : {"0", "-1e-3"})
    EXPECT_NEAR(Case("die", "Flow rate=" + guess, {"Geometry/File/Refinements=0"}).fit().values[0] / 2e-4, 1, 0.01)
        << guess;
}

TEST(SmallMatrix, InversePivotsAndIsNanForASingularMatrix)
{
  SmallMatrix matrix(2, 2, 2);
  EXPECT_TRUE(std::isnan(shifted_inverse(matrix, 0)(0, 0)));
  EXPECT_EQ(rows_of(shifted_inverse(matrix, -2)), (std::vector<std::vector<double>>{{0, 0.5}, {0.5, 0}}));
}

TEST(Fitting, AModelThatCannotFitIsAnError)
{
  Case plate("plate", "Thermal conductivity=50", heated_plate);
  for (double &temperature : plate.truth[Field::T])
    temperature *= -1;
  EXPECT_THROW(plate.fit(), SolveError);
}

TEST(Fitting, FailedSolvesAreNoConvergence)
{
  Case plate("plate", "Thermal conductivity=50", heated_plate);
  struct FailingProblem : ThermalFlow
  {
    explicit FailingProblem(const ThermalFlow &flow) : ThermalFlow(flow) {}

    std::shared_ptr<const Problem> replace_parameters(const ParameterValues &values) const override
    {
      ThermalFlow problem = dynamic_cast<const ThermalFlow &>(*ThermalFlow::replace_parameters(values));
      problem.heat_source = problem.material.conductivity < 49.95 ? std::nan("") : problem.heat_source.constant.value;
      return std::make_shared<ThermalFlow>(problem);
    }
  };
  plate.family.initial_problem = std::make_shared<FailingProblem>(get_flow(plate.plan));
  EXPECT_THAT([&] { plate.fit(); }, testing::ThrowsMessage<SolveError>(testing::HasSubstr("did not converge")));
}

TEST(Placement, BeatsEveryRandomLayoutAndKeepsToItsRegion)
{
  std::vector<std::string> changes = heated_plate;
  changes.insert(changes.end(), {"Sensors/Allowed region=x > 0.02", "Sensors/Least spacing=0.01", "Sensors/Count=4"});
  const Case plate("plate", "Thermal conductivity=20, top/Temperature=60", changes);
  const SensorPlanner planner(plate.family, plate.mesh, plate.truth, plate.plan.get_options<SensorSettings>());
  const std::vector<unsigned> allowed = allowed_nodes(plate.plan.get_options<SensorSettings>(), plate.mesh.nodes);
  const std::vector<Point> best = planner.place(allowed);
  const auto variance = [&](const std::vector<Point> &points)
  {
    const std::vector<double> errors = planner.expect(points).standard_errors;
    return std::hypot(errors[0] / 20, errors[1] / 60);
  };
  for (const Point &point : best)
  {
    EXPECT_GT(point[0], 0.02);
    EXPECT_EQ(
        std::count_if(best.begin(), best.end(), [&](const Point &other) { return distance(point, other) < 0.01; }), 1);
  }
  for (unsigned seed = 1; seed <= 50; ++seed)
    EXPECT_LT(variance(best), variance(place_sensors(plate.plan.get_options<SensorSettings>(), plate.mesh, seed)));
  EXPECT_NEAR(fit_parameters(plate.family, plate.mesh, plate.measure(best, 1)).estimates.standard_errors[0] /
                  planner.expect(best).standard_errors[0],
              1, 0.1);
}

TEST(Placement, ExpectsTheErrorsOfTheFitWithANoiseLevelAndAFloatingPressure)
{
  const Case cavity("cavity", "Viscosity=0.01",
                    {"Geometry/Generator/Refinements=3", "Sensors/Fields=p", "Sensors/Noise level=0.01"});
  const std::vector<Point> points{{0.7, 0.9, 0}, {0.8, 0.9, 0}, {0.9, 0.9, 0}, {0.9, 0.8, 0}};
  const SensorPlanner planner(cavity.family, cavity.mesh, cavity.truth, cavity.plan.get_options<SensorSettings>());
  EXPECT_NEAR(fit_parameters(cavity.family, cavity.mesh, cavity.measure(points, 1)).estimates.standard_errors[0] /
                  planner.expect(points).standard_errors[0],
              1, 0.05);
}
} // namespace
} // namespace dealpinn
