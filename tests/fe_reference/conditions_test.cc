#include "tests/cases.h"

#include "fe_reference/flow/newton.h"
#include "fe_reference/flow/path_integrals.h"
#include "plugin/comparison.h"
#include "tests/scratch.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/boundary_values.h"
#include "fe_reference/flow/free_outlet.h"

namespace dealpinn
{
namespace
{
Reference solve(const RunPlan &plan)
{
  return solve_adaptively(*plan.problem, Mesh(plan.geometry), plan.get_options<Adaptivity>()).reference;
}

TEST(LinearSystems, MultigridGivesWhatTheFactorsGive)
{
  const std::vector<std::string> heated_pipe{"Geometry/Pipe/Refinements=2",
                                             "Equations=flow and heat",
                                             "Exact solution/T=400",
                                             "Material/Thermal conductivity=0.2",
                                             "Boundary conditions/inlet/Heat=fixed temperature",
                                             "Boundary conditions/inlet/Temperature=400"};
  for (const RunPlan &plan : {shipped("pipe", heated_pipe), shipped("cavity", {"Geometry/Generator/Refinements=4"}),
                              shipped("die", {"Geometry/File/Refinements=0"})})
  {
    const Mesh mesh(plan.geometry);
    std::vector<NodalFields> solutions;
    for (const bool uses_multigrid : {false, true})
    {
      unsigned n_steps = 0;
      solutions.push_back(
          solve_by_newton(get_flow(plan), mesh, {{}, 1e-6, nullptr, {}, uses_multigrid}, n_steps).value().fields);
    }
    for (const auto &[field, error] : compare(solutions[1], solutions[0], {}).errors)
      EXPECT_LT(error.rms_over_range, 1e-5) << field.name;
  }
}

TEST(LinearSystems, MultigridTakesAsManyIterationsOnAFinerMesh)
{
  std::vector<double> iterations;
  for (const char *refinements : {"1", "2"})
  {
    const RunPlan plan = shipped("screw_channel", {std::string("Geometry/Generator/Refinements=") + refinements});
    NewtonOptions options;
    options.uses_multigrid = true;
    unsigned n_steps = 0;
    iterations.push_back(
        solve_by_newton(get_flow(plan), Mesh(plan.geometry), options, n_steps).value().linear_iterations);
  }
  EXPECT_LT(iterations[1], 1.3 * iterations[0]);
}

TEST(Conditions, AGivenFlowRateWithNavierSlipHasTheExactPressure)
{
  // Q = 2 h³ G / (3 η) + 2 h² G / β for a pressure gradient G.
  ThermalFlow problem = power_law_problem(3, 1);
  problem.boundaries[0].flow = FlowCondition::flow_rate;
  problem.boundaries[0].flow_rate = 0.7;
  problem.boundaries[1].flow = FlowCondition::pressure;
  for (const unsigned wall : {2, 3})
  {
    problem.boundaries[wall].flow = FlowCondition::navier_slip;
    problem.boundaries[wall].slip_coefficient = 20;
  }
  const Reference reference = solve(problem, Mesh(rectangle(2, 0.5, 1)));
  const double gradient = 0.7 / (0.25 / 9 + 0.5 / 20);
  EXPECT_NEAR(reference.boundaries[0].mean_pressure, 2 * gradient, 1e-9);
  EXPECT_NEAR(reference.boundaries[1].flow_rate, 0.7, 1e-12);
  EXPECT_NEAR(reference.boundaries[3].force[0], gradient, 1e-9);
}

TEST(Conditions, AFilmUnderGravityAndATraction)
{
  ThermalFlow problem = power_law_problem(2, 1);
  problem.body_force[0] = 8;
  problem.boundaries[0].flow = problem.boundaries[1].flow = FlowCondition::pressure;
  problem.boundaries[3].flow = FlowCondition::traction;
  problem.boundaries[3].traction[0] = 3;
  const Mesh mesh(rectangle(1, 0.5, 1));
  const auto exact = [](const Point &p) { return (11 * (p[1] + 0.5) - 4 * std::pow(p[1] + 0.5, 2)) / 2; };
  EXPECT_LT(relative_error(mesh.nodes, solve(problem, mesh).fields.at(Field::ux), exact), 1e-10);
}

TEST(Conditions, SlipOnACurvedWall)
{
  // Between r = 1, which turns at speed 1, and r = 2, where u = A r + B / r has the shear stress -2 η B / r² = -β u.
  Input input;
  for (const char *entry :
       {"Steps=reference", "Equations=flow", "Geometry/Model name=generator", "Geometry/Generator/Name=hyper_shell",
        "Geometry/Generator/Arguments=0,0 : 1 : 2 : 8 : true", "Geometry/Generator/Refinements=3",
        "Material/Viscosity model=newtonian", "Material/Newtonian/Viscosity=1", "Boundary conditions/0/Flow=velocity",
        "Boundary conditions/0/Velocity=-y; x", "Boundary conditions/1/Flow=Navier slip",
        "Boundary conditions/1/Slip coefficient=1"})
    input.set(entry);
  const RunPlan plan = read_run_plan(input);
  const Mesh mesh(plan.geometry);
  const auto exact = [](const Point &p) { return p[0] / dot(p, p); }; // A = 0, B = 1
  EXPECT_LT(relative_error(mesh.nodes, solve(get_flow(plan), mesh).fields.at(Field::uy), exact), 1e-4);
}

TEST(Conditions, AMovingLidDoesNotLeakAtItsCorners)
{
  ThermalFlow problem = power_law_problem(1, 1);

  problem.boundaries[2].flow = FlowCondition::moving_wall;
  problem.boundaries[2].speed = 1;
  const Mesh mesh(rectangle(1, 0.5, 1));

  NodalMesh nodes = mesh.nodes;
  std::swap(problem.boundaries[0], problem.boundaries[2]);
  std::swap(nodes.boundaries[0], nodes.boundaries[2]);
  EXPECT_NO_THROW(check_on_mesh(problem, nodes));
  EXPECT_EQ(norm(find_velocity_constraints(problem, nodes).at(0).value), 0);
}

TEST(Conditions, FormulasAndWallsAreCheckedOnTheMesh)
{
  const Mesh mesh(rectangle(1, 0.5, 1));
  ThermalFlow problem = HeatedCouette().problem();
  problem.boundaries[2].temperature.formula = [](const Point &p) { return 300 - 200 * p[0]; };
  EXPECT_THAT([&] { check_on_mesh(problem, mesh.nodes); }, refuses("bottom/Temperature", "not °C"));
  problem.boundaries[0] = problem.boundaries[3];
  EXPECT_THAT([&] { check_on_mesh(problem, mesh.nodes); }, refuses("can't slide"));
}

TEST(Published, DragAndLiftOfAConfinedCylinder)
{
  const Point force = solve(shipped("cylinder", {"Geometry/File/Refinements=1"})).boundaries[3].force;
  EXPECT_NEAR(500 * force[0], 5.57954, 1e-3);
  EXPECT_NEAR(500 * force[1], 0.010619, 1e-4);
}

TEST(Laws, EachHasItsFormulaAndSolvesInTheDie)
{
  const auto viscosity = [](const char *name, const Values<double> &values) {
    return BoundLaw{&viscosity_models().at(name), values}(3).value;
  };
  EXPECT_NEAR(viscosity("carreau-yasuda", {{10, 1, 2, 0.5, 2}}), 1 + 9 * std::pow(37, -0.25), 1e-12);
  EXPECT_NEAR(viscosity("cross", {{10, 1, 2, 0.5}}), 1 + 9 / (1 + std::sqrt(6)), 1e-12);
  EXPECT_NEAR(viscosity("herschel-bulkley", {{6, 2, 0.5, 1}}), 2 * (1 - std::exp(-3)) + 2 / std::sqrt(3), 1e-12);
  EXPECT_NEAR((BoundLaw{&temperature_models().at("wlf"), {{8, 100, 400}}}(500).value), 1e-4, 1e-16);
  for (const auto &[law, factor] : {std::pair("newtonian", "none"), std::pair("power law", "exponential"),
                                    std::pair("cross", "wlf"), std::pair("herschel-bulkley", "arrhenius")})
  {
    const Reference reference =
        solve(shipped("die", {"Geometry/File/Refinements=0", std::string("Material/Viscosity model=") + law,
                              std::string("Material/Temperature model=") + factor}));
    EXPECT_NEAR(reference.boundaries[0].power / reference.dissipated_power, 1, 1e-6) << law;
  }
}

TEST(RealRubber, StaysAboveItsColdestBoundaryOnACoarseMeshAndOnAnAdaptedOne)
{
  std::vector<double> outlet_temperatures;
  for (const char *rounds : {"0", "1", "2"})
  {
    const Reference reference = solve(shipped(
        "real_rubber", {"Geometry/Calender/Cells=120,20", std::string("Reference/Adaptive refinements=") + rounds}));
    const std::vector<double> &temperature = reference.fields.at(Field::T);
    EXPECT_GT(minimum(temperature), 353.15 - 0.1);
    outlet_temperatures.push_back(reference.boundaries[1].mixed_temperature);
  }
  // The limiter is of first order in the inlet's layer, which only the adapted meshes resolve.
  EXPECT_NEAR(outlet_temperatures[0], outlet_temperatures[2], 0.4);
  EXPECT_NEAR(outlet_temperatures[1], outlet_temperatures[2], 0.2);
}

TEST(RealRubber, AJumpInTemperatureOnACoarseMeshLeavesNoUndershoot)
{
  const Reference reference = solve(
      shipped("die", {"Geometry/File/Refinements=0", "Material/Thermal conductivity=0.02",
                      "Boundary conditions/wall/Temperature=450", "Boundary conditions/inlet/Heat=fixed temperature"}));
  const std::vector<double> &temperature = reference.fields.at(Field::T);
  EXPECT_GT(minimum(temperature), 373.15 - 0.1);
}

TEST(History, ResidenceTimeIsThatOfPoiseuilleFlowAndScorchFollowsIt)
{
  ThermalFlow problem = power_law_problem(1, 1);
  problem.boundaries[0].flow = FlowCondition::flow_rate;
  problem.boundaries[0].flow_rate = 1;
  problem.boundaries[1].flow = FlowCondition::pressure;
  const Mesh mesh(rectangle(3, 0.5, 4));
  NodalFields fields = solve(problem, mesh).fields;
  fields[Field::T].assign(mesh.nodes.points.size(), 410);
  const auto history = compute_path_integrals(problem, mesh, fields, {60, 400, 8e4});
  EXPECT_NEAR(mesh.locator.find({1.5, 0.25, 0}).value().interpolate(history.at("residence_time").values), 1.5 / 1.125,
              2e-3);
  EXPECT_NEAR(history.at("residence_time").outflows.at("right").mean, 3, 1e-9);
  EXPECT_NEAR(history.at("scorch").outflows.at("right").mean / history.at("residence_time").outflows.at("right").mean,
              std::exp(8e4 / 8.314462618 * (1 / 400.0 - 1 / 410.0)) / 60, 1e-9);
}

TEST(FreeOutlet, IsWhereLubricationTheoryHasIt)
{
  // For a Newtonian fluid and an endless bank, the sheet is 1 + x² / (R gap) = 1.226 gaps thick.
  const RunPlan plan = shipped("calender", {"Equations=flow", "Steps=reference", "Material/Viscosity model=newtonian",
                                            "Geometry/Calender/Outlet position=", "Geometry/Calender/Gap=1e-4",
                                            "Geometry/Calender/Cells=120,8"});
  EXPECT_NEAR(Mesh(settle_outlet(*plan.problem, plan.geometry, get_world_ranks())).nodes.upper[0] / std::sqrt(0.25e-4),
              std::sqrt(0.226), 0.003);
}

TEST(Conditions, AFluidAtRestHasTheHydrostaticPressure)
{
  const Mesh mesh(rectangle(1, 0.5, 4));
  for (const double consistency : {1e-3, 1e3})
    for (const double index : {1.0, 0.3})
    {
      ThermalFlow problem = power_law_problem(consistency, index);
      problem.body_force = {0, -9810};
      EXPECT_LT(relative_error(mesh.nodes, solve(problem, mesh).fields.at(Field::p),
                               [](const Point &point) { return -9810 * point[1]; }),
                1e-9);
    }
}
} // namespace
} // namespace dealpinn
