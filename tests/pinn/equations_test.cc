#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/base/statistics.h"
#include "pinn/flow/flow_curve.h"
#include "pinn/flow/flow_formulation.h"
#include "pinn/generic/sample_region.h"
#include "pinn/loss/data_set.h"

namespace dealpinn
{
namespace
{
/// Compares the derivatives of each kind of block by all weights and unknowns with central differences.
void expect_exact_derivatives(const Problem &stated, const Mesh &mesh, const PinnSettings &settings)
{
  const FlowFormulation formulation(
      select_unknowns(settings.equations.unknowns, stated, settings.equations.paper_scales), mesh,
      {BoundaryKnowledge::conditions, {}, {}}, settings);
  const Equations &equations = formulation.equations;
  const MeshSampler &sampler = formulation.domain.sampler;
  const Model model = formulation.make_model(1);

  Random random(4, Stream::collocation);
  const Field field = equations->problem.with_flow ? Field::uy : Field::T;
  const DataSet data(formulation, {{sampler.nodes[5].point, MeasurementKind::sensor, {{field, {0.1}}}}},
                     MeasurementKind::sensor, field, 1);
  ResidualBlocks blocks{
      make_interior_block(equations, sampler.draw_interior(Distribution::uniform, 20, 0, random), {1, 3}),
      data.make_block(1, 0, random)};
  for (std::size_t b = 0; b < sampler.boundaries.size(); ++b)
    blocks.push_back(make_condition_block(equations, b, draw_subset(sampler.boundaries[b], 5, random)));
  if (equations->stream_function)
    blocks.insert(blocks.end(), {make_streamline_block(equations, sampler.boundaries[2]),
                                 make_flow_rate_block(equations, 0, 1, {1e-4}, sampler.nodes[0])});
  const auto problem = LeastSquares::make(model, equations->n_unknowns(), {});
  problem->set_blocks(blocks, {});

  std::vector<double> theta = model.parameters;
  theta.resize(theta.size() + equations->n_unknowns(), 0.2);
  std::vector<double> factors = problem->residuals(theta.data());
  std::generate(factors.begin(), factors.end(), [&] { return random.normal(); });
  std::vector<double> gradient(theta.size());
  problem->multiply_transposed(theta.data(), &factors, gradient.data());
  for (std::size_t i = 0; i < theta.size(); ++i)
  {
    const auto value_at = [&](const double shift)
    {
      std::vector<double> shifted = theta;
      shifted[i] += shift;
      return std::inner_product(factors.begin(), factors.end(), problem->residuals(shifted.data()).begin(), 0.0);
    };
    ASSERT_NEAR((value_at(1e-5) - value_at(-1e-5)) / 2e-5, gradient[i],
                1e-5 * (std::abs(gradient[i]) + 1e-2 * root_mean_square(gradient)))
        << i;
  }
}

struct Variant
{
  const char *file;
  std::vector<std::string> changes;
};

class ResidualDerivatives : public testing::TestWithParam<Variant>
{
};

TEST_P(ResidualDerivatives, AgreeWithCentralDifferences)
{
  std::vector<std::string> changes{"Geometry/Calender/Cells=12,4", "Geometry/Pipe/Refinements=1", "PINN/Task=identify",
                                   "PINN/Network/Width=6"};
  changes.insert(changes.end(), GetParam().changes.begin(), GetParam().changes.end());
  const RunPlan plan = shipped(GetParam().file, changes);
  expect_exact_derivatives(*plan.problem, Mesh(plan.geometry), plan.get_options<PinnSettings>());
}

const std::string all_unknown = "PINN/Unknown parameters=Density=900, Heat capacity=1500, Thermal conductivity=9, "
                                "Heating factor=0.5, Consistency=3e5, Index=0.5, "
                                "Activation energy=9000, Reference temperature=380, top roll/Speed=0.2, Heat transfer "
                                "coefficient=500, inlet/Temperature=360";
const std::string pipe_unknown = "PINN/Unknown parameters=Index=0.4, Pressure=1e5";

INSTANTIATE_TEST_SUITE_P(
    All,
    ResidualDerivatives,
    testing::Values(
        Variant{"second_calender", {all_unknown}},
        Variant{"second_calender", {all_unknown, "PINN/Formulation=velocity"}},
        Variant{"calender", {"PINN/Unknown parameters=1/Pe=0.01, Br/Pe=0.3", "PINN/Method=paper"}},
        Variant{"die",
                {"Geometry/File/Refinements=0", "Inertia=true", "Boundary conditions/wall/Flow=Navier slip",
                 "Boundary conditions/wall/Slip coefficient=1e7",
                 "PINN/Unknown parameters=Slip coefficient=1e8, Flow rate=1e-4, Relaxation time=2, Density=500"}},
        Variant{"plate",
                {"Steps=reference, sensors, pinn", "Geometry/Plate/Cells=4,4", "Material/Anisotropy=1,3,1,0.5,0,0",
                 "Boundary conditions/left/Heat=flux", "Boundary conditions/left/Heat flux=1e3",
                 "PINN/Unknown parameters=Thermal conductivity=5, Heat flux=300, Heat source=1e4"}},
        Variant{"pipe", {pipe_unknown}},
        Variant{"pipe", {pipe_unknown, "PINN/Formulation=velocity"}}));

struct Radiation
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters()
  {
    return {{temperature_entry, 300, positive, "Of the surroundings, in K."},
            {"Heat transfer coefficient", 1, positive, "For a small temperature difference, in W/m²/K."}};
  }

  static Expression get_data(const BoundaryState &state, const std::vector<Expression> &values)
  {
    return values[1] / (4 * call_function("pow", {values[0], 3})) *
           (call_function("pow", {state.value, 4}) - call_function("pow", {values[0], 4}));
  }
};

TEST(HeatConditions, ANonlinearOneHasExactDerivativesInTheNetworksResiduals)
{
  const HeatCondition radiation(BoundaryCondition::describe_model<Radiation>());
  ThermalFlow problem = conduction_problem({"left", "right", "bottom", "top"}, [](const Point &) { return 900; });
  problem.boundaries[3].heat = &radiation;
  problem.boundaries[3].temperature = 600;
  problem.boundaries[3].heat_coefficients["Heat transfer coefficient"] = 40.0;
  PinnSettings settings(Task::identify);
  settings.width = 6;
  settings.equations.unknowns = {{"Heat transfer coefficient", 25}, {"top/Temperature", 500}};
  expect_exact_derivatives(problem, Mesh(rectangle(1, 0.5, 2)), settings);
}

TEST(FlowCurve, FindsTheShearRateOverAllScales)
{
  Random random(6, Stream::collocation);
  const auto decades = [&](const double low, const double high)
  { return std::pow(10, low + (high - low) * random.uniform()); };
  for (unsigned trial = 0; trial < 2000; ++trial)
  {
    const BoundLaw law = power_law_problem(decades(-3, 8), 0.05 + 2 * random.uniform()).material.viscosity;
    const double rate = decades(-8, 5);
    const double slope = law(100).value * decades(-2, 2);
    EXPECT_NEAR(shear_rate_on_flow_curve(law, 0.01, slope, (law(std::hypot(rate, 0.01)).value + slope) * rate) / rate,
                1, 1e-9);
  }
}

TEST(Laws, CarryTheirDerivatives)
{
  const BoundLaw law = power_law_problem(3, 0.4).material.viscosity;
  const double viscosity = 3 * std::pow(5, -0.6);
  EXPECT_NEAR(law(5).value, viscosity, 1e-14);
  EXPECT_NEAR(law(5).slope, -0.6 * viscosity / 5, 1e-14);
  EXPECT_NEAR(law(5).curvature, 0.96 * viscosity / 25, 1e-14);
  EXPECT_NEAR(law.law->sensitivity(5, law.values, 1).value, std::log(5) * viscosity, 1e-14);
  EXPECT_NEAR(law.law->sensitivity(5, law.values, 0).slope, -0.2 * viscosity / 5, 1e-14);
}

TEST(Unknowns, StayInRangeAndKnowThePapersGroups)
{
  const ThermalFlow problem = get_thermal_flow(*shipped("calender").problem);
  EXPECT_NEAR(get_stated_value({"1/Pe", 1}, problem, {}), 0.004, 1e-12);
  EXPECT_NEAR(get_stated_value({"Br/Pe", 1}, problem, {}), 0.1196, 1e-4);
  const InverseProblem inverse = select_unknowns({{"consistency", 1e8}, {"Speed", 2}}, problem);
  const ThermalFlow &initial = get_thermal_flow(*inverse.initial_problem);
  EXPECT_GT(inverse.transforms[0].get_value(-50.0), 0);
  EXPECT_EQ(initial.material.viscosity.values[0], 1e8);
  EXPECT_EQ(initial.boundaries[2].speed.constant.value, 2);
  EXPECT_EQ(initial.boundaries[3].speed.constant.value, 2);
  EXPECT_THAT([&] { select_unknowns({{"Br/Pe", 1}, {"Density", 10}}, problem, {}); }, refuses("made of another"));
  EXPECT_THAT(
      [&] {
        select_unknowns({{"1/Pe", 1}, {"Thermal conductivity", 10}}, problem, {});
      },
      refuses("same parameter"));
}

TEST(Sampling, KnowsTheThicknessAndTheCorners)
{
  const RunPlan plan = shipped("calender", {"Geometry/Calender/Cells=60,10"});
  const Mesh mesh(plan.geometry);
  const FlowDomain domain(get_flow(plan), mesh);
  EXPECT_EQ(domain.corners.size(), 4U);
  for (const CollocationPoint &collocation : domain.sampler.nodes)
    if (collocation.corner_weight > 0.75) // the estimate falls short in the acute corners of the inlet
    {
      ASSERT_NEAR(collocation.half_thickness / mesh.geometry->roll_gap().value().half_height(collocation.point[0]), 1,
                  0.15);
    }
  const Mesh channel(rectangle(0.1, 0.003, 2));
  const FlowDomain channel_domain(HeatedCouette().problem(), channel);
  for (const CollocationPoint &collocation : channel_domain.sampler.nodes)
    ASSERT_NEAR(collocation.half_thickness, 0.003, 1e-10);

  // The part x > -0.02 holds 4.7% of the area, but many of the nodes.
  const auto get_fraction_near_nip = [](const std::vector<CollocationPoint> &drawn)
  {
    return static_cast<double>(std::count_if(drawn.begin(), drawn.end(),
                                             [](const CollocationPoint &collocation)
                                             { return collocation.point[0] > -0.02; })) /
           static_cast<double>(drawn.size());
  };
  Random random(1, Stream::collocation);
  EXPECT_NEAR(get_fraction_near_nip(domain.sampler.draw_interior(Distribution::uniform, 2000, 0, random)), 0.0467,
              0.005);
  EXPECT_NEAR(get_fraction_near_nip(domain.sampler.draw_interior(Distribution::mesh, 1000, 0, random)),
              get_fraction_near_nip(domain.sampler.nodes), 0.02);
}

TEST(Sampling, PatchesCoverTheCornersAndDrawMorePointsWithTheSameMean)
{
  const RunPlan plan = shipped("second_calender", {"Geometry/Calender/Cells=60,10"});
  const Mesh mesh(plan.geometry);
  const FlowDomain plain(get_flow(plan), mesh, true);
  const FlowDomain patched(get_flow(plan), mesh, true, true);
  for (const Corner &corner : patched.corners)
    EXPECT_TRUE(std::any_of(patched.patches.begin(), patched.patches.end(),
                            [&](const Patch &patch)
                            { return patch.window.value(mesh.nodes.points[corner.node]) > 0.5; }));

  // The fraction of the points in the last half millimetre, by their count and by their weight.
  const auto at_outlet = [&](const FlowDomain &domain)
  {
    Random random(1, Stream::collocation);
    const double count = 50000;
    std::pair<double, double> fractions;
    for (const CollocationPoint &collocation :
         domain.sampler.draw_interior(Distribution::adaptive, 50000, mesh.nodes.points.size(), random))
      if (collocation.point[0] > mesh.nodes.upper[0] - 5e-4)
        fractions = {fractions.first + 1 / count, fractions.second + collocation.importance_weight / count};
    return fractions;
  };
  EXPECT_GT(at_outlet(patched).first, 3 * at_outlet(plain).first);
  EXPECT_NEAR(at_outlet(patched).second / at_outlet(plain).second, 1, 0.05);
}

TEST(Sampling, DrawsInsideTheFacesOfABoundaryWithTheirNormals)
{
  const Mesh mesh(rectangle(2, 0.5, 2));
  Random random(1, Stream::boundary);
  std::vector<double> abscissas;
  SampleRegion top;
  for (const auto &[cell, face, boundary] : mesh.nodes.faces)
    if (boundary == 3)
      top.elements.push_back({std::make_shared<const NodalMesh>(mesh.nodes), cell, face});
  for (const CollocationPoint &collocation : top.draw_points(1000, random))
  {
    ASSERT_NEAR(collocation.point[1], 0.5, 1e-14);
    ASSERT_LT(distance(collocation.normal, {0, 1, 0}), 1e-14);
    abscissas.push_back(collocation.point[0]);
  }
  EXPECT_EQ(std::set(abscissas.begin(), abscissas.end()).size(), 1000U);
  EXPECT_NEAR(mean(abscissas), 1, 0.02);
  EXPECT_NEAR(standard_deviation(abscissas), 2 / std::sqrt(12), 0.02);
}
} // namespace
} // namespace dealpinn
