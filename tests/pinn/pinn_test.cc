#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/problem/generic_problem.h"
#include "fe_reference/sensors/virtual_sensors.h"
#include "pinn/loss/data_set.h"
#include "pinn/pinn.h"
#include "plugin/comparison.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
/// Small networks on heated Couette flow, compared with its exact solution.
class CouettePinn : public testing::Test
{
public:
  CouettePinn()
  {
    settings.task = Task::forward;
    settings.depth = 3;
    settings.width = 12;
    settings.n_points = 400;
    settings.training.max_steps = 600;
  }

  Pinn train(const Problem &problem, const Measurements &measurements = {}, const std::uint32_t seed = 1) const
  {
    return train_pinn(problem, mesh, measurements, settings, seed, mesh.ranks);
  }

  Measurements measure() const
  {
    SensorSettings sensors;
    sensors.layout = "random";
    sensors.count = 40;
    return read_sensors([&](const Field &, const Point &point) { return couette.temperature(point); },
                        place_sensors(sensors, mesh, 1), sensors, 1);
  }

  void expect_exact(const Pinn &pinn) const
  {
    const NodalFields fields = pinn.evaluate_fields(mesh.nodes.points);
    EXPECT_LT(relative_error(mesh.nodes, fields.at(Field::ux), [&](const Point &p) { return couette.velocity(p); }),
              1e-3);
    EXPECT_LT(relative_error(mesh.nodes, fields.at(Field::T), [&](const Point &p) { return couette.temperature(p); }),
              2e-4);
  }

  const HeatedCouette couette{};
  const Mesh mesh{rectangle(0.004, couette.half_height, 3)};
  PinnSettings settings;
};

TEST_F(CouettePinn, SolvesInBothFormulationsAndOnAllDistributions)
{
  for (const auto &[formulation, distribution] :
       {std::pair(FlowVariables::stress, Distribution::mesh), std::pair(FlowVariables::velocity, Distribution::uniform),
        std::pair(FlowVariables::stress, Distribution::adaptive)})
  {
    settings.equations.formulation = formulation;
    settings.distribution = distribution;
    expect_exact(train(couette.problem()));
  }
}

TEST_F(CouettePinn, IdentifiesAMaterialAndABoundaryParameterWithoutSeeingThem)
{
  settings.task = Task::identify;
  settings.separate_temperature = true;
  settings.equations.unknowns = {{"Thermal conductivity", 20}, {"bottom/Temperature", 430}};
  const Pinn pinn = train(couette.problem(), measure());
  EXPECT_NEAR(pinn.estimates.values[0], couette.conductivity, 0.005);
  EXPECT_NEAR(pinn.estimates.values[1], couette.wall_temperature, 0.05);
  expect_exact(pinn);

  settings.training.max_steps = 5;
  ThermalFlow other = couette.problem();
  other.material.conductivity = 77;
  other.boundaries[2].temperature = 300;
  EXPECT_EQ(train(other, measure()).model.parameters, train(couette.problem(), measure()).model.parameters);
}

TEST_F(CouettePinn, DependsOnTheSeedAlone)
{
  settings.training.max_steps = 30;
  const std::vector<double> first = train(couette.problem()).model.parameters;
  EXPECT_EQ(train(couette.problem()).model.parameters, first);
  EXPECT_EQ(train(couette.problem(), measure()).model.parameters, first) << "the forward task sees no sensors";
  EXPECT_NE(train(couette.problem(), {}, 2).model.parameters, first);
}

TEST(ConductionPinn, SolvesARodWithASourceAndAConvectiveEnd)
{
  const Mesh mesh(geometry_models().at("interval")());
  ThermalFlow problem = conduction_problem({"left", "right"}, [](const Point &) { return 300; });
  problem.material.conductivity = 2;
  problem.heat_source = 400.0;
  problem.boundaries[1].heat = &heat_conditions().at("convection");
  problem.boundaries[1].heat_coefficients["Heat transfer coefficient"] = 2.0;
  PinnSettings settings(Task::forward);
  settings.depth = 2;
  settings.width = 10;
  settings.n_points = 100;

  const Pinn pinn = train_pinn(problem, mesh, {}, settings, 1, mesh.ranks);
  EXPECT_EQ(pinn.verdict.kind, Verdict::Kind::good) << pinn.verdict.explanation;
  EXPECT_LT(relative_error(mesh.nodes, pinn.evaluate_fields(mesh.nodes.points).at(Field::T),
                           [](const Point &point) { return 300 + 150 * point[0] - 100 * point[0] * point[0]; }),
            1e-4);
}

TEST(PinnSettings, FlowOptionsAreRefusedForAGenericProblem)
{
  const auto validate = [](const std::function<void(PinnSettings &)> &change)
  {
    PinnSettings settings;
    change(settings);
    validate_pinn_settings(settings, GenericProblem(), 2, false);
  };
  EXPECT_NO_THROW(validate([](PinnSettings &) {}));
  EXPECT_THAT([&] { validate([](PinnSettings &settings) { settings.equations.scaling = Scaling::paper; }); },
              refuses("Scaling = local"));
  EXPECT_THAT([&] { validate([](PinnSettings &settings) { settings.equations.energy_only = true; }); },
              refuses("Equations = energy"));
  EXPECT_THAT([&] { validate([](PinnSettings &settings) { settings.resolves_corners = true; }); }, refuses("corners"));
}

TEST(Comparison, HasTheStatedNorms)
{
  const NodalFields truth{{Field::ux, {0, 0, 0, 0}}, {Field::uy, {0, 0, 0, 10}}, {Field::p, {1, 1, 1, 5}}};
  NodalFields fields{{Field::ux, {1, 1, 1, 1}}, {Field::p, {1, 1, 1, 1}}};
  const FieldError error = compare(fields, truth, {}).errors.at(Field::p);
  EXPECT_DOUBLE_EQ(error.rms_over_range, 0.5);
  EXPECT_DOUBLE_EQ(error.l2_over_range, 1);
  EXPECT_DOUBLE_EQ(error.relative_l2, 4 / std::sqrt(28));
  EXPECT_DOUBLE_EQ(error.max, 4);
  EXPECT_DOUBLE_EQ(compare(fields, truth, {}).errors.at(Field::ux).rms_over_range, 0.1);
  EXPECT_DOUBLE_EQ(compare(fields, truth, {Field::p}).errors.at(Field::p).max, 3);
}

TEST(Comparison, MeasuresAConstantFieldAgainstItsScale)
{
  const NodalFields truth{{Field::ux, {2, 2}}, {Field::p, {1e5, 1e5 + 1e-9}}, {Field::T, {350, 350}}};
  const NodalFields fields{{Field::ux, {2.5, 2.5}}, {Field::p, {1e5 + 1, 1e5 + 1}}, {Field::T, {350.5, 350.5}}};
  const std::map<Field, FieldError> errors = compare(fields, truth, {}, 10).errors;
  EXPECT_NEAR(errors.at(Field::ux).rms_over_range, 0.25, 1e-9);
  EXPECT_NEAR(errors.at(Field::p).rms_over_range, 0.1, 1e-9);
  EXPECT_NEAR(errors.at(Field::T).rms_over_range, 0.5, 1e-9);
}

TEST(TrainingData, OnlyFewAndCoarseReadingsCountMore)
{
  const auto weight = [](const unsigned count, const double sigma)
  {
    Measurements sensors;
    for (unsigned i = 0; i < count; ++i)
      sensors.push_back({{}, MeasurementKind::sensor, {{Field::T, {350 + 30.0 * i / count, sigma}}}});
    return compute_noise_weight(select_training_data(PinnSettings(Task::identify), sensors));
  };
  EXPECT_GT(weight(30, 1), 2 * weight(500, 1));
  EXPECT_EQ(weight(30, 0.01), weight(500, 1));
}

TEST(Verdict, RefusesAFitThatGivesUpItsNoisySensors)
{
  Diagnosis diagnosis;
  diagnosis.uncertainties[Field::T] = {0.003, {}};
  diagnosis.noisy_misfit = 0.6;
  EXPECT_EQ(make_verdict(diagnosis, default_tolerance, false, 2).kind, Verdict::Kind::good);
  diagnosis.noisy_misfit = 1.3;
  EXPECT_EQ(make_verdict(diagnosis, default_tolerance, false, 2).kind, Verdict::Kind::bad);
}

TEST(Verdict, ABadVerdictListsItsUndeterminedFields)
{
  Diagnosis diagnosis;
  diagnosis.uncertainties = {{Field::p, {0.5, {}}}, {Field::T, {0.003, {}}}};
  diagnosis.imbalances["force"] = 0.2;
  const Verdict verdict = make_verdict(diagnosis, default_tolerance, false, 2);
  EXPECT_EQ(verdict.kind, Verdict::Kind::bad);
  EXPECT_EQ(verdict.undetermined_fields, std::vector{Field::p});
}
} // namespace
} // namespace dealpinn
