#include "tests/cases.h"
#include "tests/random_process.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/continuation.h"
#include "fe_reference/flow/free_outlet.h"
#include "fe_reference/geometry/mesh_levels.h"
#include "fe_reference/solvers/checked_reference.h"
#include "fe_reference/solvers/error_estimate.h"
#include "fe_reference/solvers/mesh_sequence.h"

#include <gmock/gmock.h>

namespace dealpinn
{
namespace
{
using testing::HasSubstr;

const ReportedNumber &find_number(const CheckedReference &checked, const std::string &name)
{
  for (const ReportedNumber &number : checked.numbers)
    if (number.get_name() == name)
      return number;
  throw std::out_of_range("There is no number " + name);
}

/// Plane Poiseuille flow of HeatedCouette's fluid, with b G² h⁴ / (η λ) = `load`.
ThermalFlow make_heated_channel(const double load)
{
  const HeatedCouette fluid;
  ThermalFlow problem = fluid.problem();
  problem.material.density = 1e4;
  problem.boundaries[3].speed = 0;
  problem.body_force[0] =
      std::sqrt(load * fluid.viscosity * fluid.conductivity / fluid.sensitivity) / std::pow(fluid.half_height, 2);
  return problem;
}

TEST(HeatTransport, ConservesHeatAndObeysTheMaximumPrincipleInRandomProcesses)
{
  for (unsigned seed = 2000; seed < 2008; ++seed)
  {
    const RunPlan plan = RandomProcess(seed).get_plan();
    const Mesh mesh(settle_outlet(*plan.problem, plan.geometry, get_world_ranks()));
    const Reference reference = solve(get_flow(plan), mesh);
    EXPECT_LT(get_heat_imbalance(get_flow(plan), reference), 1e-3) << seed;
    EXPECT_LT(get_bound_violation(get_flow(plan), mesh.nodes, reference.fields.at(Field::T)), 0.1) << seed;
  }
}

TEST(HeatTransport, ConservesHeatAcrossHangingNodes)
{
  const RunPlan plan = RandomProcess(1003).get_plan();
  const Mesh mesh(plan.geometry);
  EXPECT_LT(get_heat_imbalance(get_flow(plan), solve_adaptively(*plan.problem, mesh, {2, 0.1}).reference), 1e-6);
}

TEST(HeatTransport, TheLimiterConvergesAndHoldsOnAnAdaptedMesh)
{
  const RunPlan plan = RandomProcess(3001).get_plan();
  const Mesh mesh(plan.geometry);
  MeshSequence sequence(*plan.problem);
  const MeshSolution adapted = sequence.solve_levels(mesh, {1, 0.2}).back();
  EXPECT_LT(sequence.n_newton_steps, 40);
  EXPECT_LT(get_bound_violation(get_flow(plan), adapted.mesh->nodes, adapted.reference.fields.at(Field::T)), 0.1);
}

TEST(HeatTransport, ConservesHeatAtTheCornersOfASlipWall)
{
  const RunPlan plan = RandomProcess(3047).get_plan();
  EXPECT_LT(get_heat_imbalance(get_flow(plan), solve(get_flow(plan), Mesh(plan.geometry))), 1e-6);
}

TEST(HeatTransport, TheLimiterLeavesAWeakViscousHeatingWhole)
{
  // For a small load the centre is warmer than the walls by load / (12 b).
  const double load = 1e-3;
  const Reference reference = solve(make_heated_channel(load), Mesh(rectangle(0.004, 1e-3, 4)));
  EXPECT_NEAR((maximum(reference.fields.at(Field::T)) - 400) / (load / (12 * 0.02)), 1, 2e-3);
}

TEST(Continuation, FindsASteadyStateBelowTheCriticalLoadAndNamesTheRunawayAboveIt)
{
  // The critical load is 5.65, by shooting on θ'' + load y² exp(θ) = 0, which gives θ(0) = 0.489 for a load of 4.
  const Mesh fine_mesh(rectangle(0.004, 1e-3, 4));
  const Mesh mesh(rectangle(0.004, 1e-3, 2));
  EXPECT_NEAR(0.02 * (maximum(solve(make_heated_channel(4), fine_mesh).fields.at(Field::T)) - 400), 0.4891, 0.002);
  for (const double load : {6.5, 100.0})
    EXPECT_THAT([&] { solve(make_heated_channel(load), mesh); },
                testing::ThrowsMessage<ThermalRunaway>(
                    testing::AllOf(HasSubstr("no steady state: thermal runaway"), testing::Not(HasSubstr("mesh")))));
}

TEST(Continuation, SolvesWhatNewtonsMethodAloneDoesNot)
{
  const RunPlan plan = RandomProcess(1085).get_plan();
  const Mesh mesh(plan.geometry);
  unsigned n_steps = 0;
  NewtonOptions options;
  options.max_step_count = 3;
  EXPECT_FALSE(solve_by_newton(get_flow(plan), mesh, options, n_steps));
  const Reference continued = solve_with_continuation(get_flow(plan), mesh, options, n_steps);

  // It is a root of the steady equations: one plain step confirms it.
  options.start = continued.fields;
  EXPECT_NEAR(solve_by_newton(get_flow(plan), mesh, options, n_steps).value().dissipated_power /
                  continued.dissipated_power,
              1, 1e-6);
}

TEST(Continuation, TheLimitersBoundsAndTheTemperatureDoNotCycle)
{
  for (const unsigned seed : {34, 150})
  {
    const RunPlan plan = RandomProcess(seed).get_plan();
    EXPECT_LT(
        solve(get_flow(plan), Mesh(settle_outlet(*plan.problem, plan.geometry, get_world_ranks()))).n_newton_steps, 80)
        << seed;
  }
}

TEST(Reactions, ASymmetryPlaneBearsThePressureUpToItsEdges)
{
  ThermalFlow problem = power_law_problem(1, 1);
  problem.boundaries[2].flow = FlowCondition::symmetry;
  problem.boundaries[3].flow = FlowCondition::pressure;
  problem.boundaries[3].pressure = 7;
  const Reference reference = solve(problem, Mesh(rectangle(2, 0.5, 1)));
  EXPECT_NEAR(reference.boundaries[2].force[1], -14, 1e-9);
  EXPECT_NEAR(reference.boundaries[0].force[1], 0, 1e-9);
}

TEST(ErrorEstimate, CoversTheTrueErrorWithEachComparedLevel)
{
  HeatedCouette couette;
  couette.speed = 2;
  const ThermalFlow problem = couette.problem();
  const double rise = couette.temperature({}) - couette.wall_temperature;
  // 2 refinements leave too few cells for a coarser level, and a limit of one node excludes a finer one.
  for (const auto &[n_refinements, max_node_count] :
       {std::pair(4U, 100000U), std::pair(2U, 100000U), std::pair(2U, 1U)})
  {
    const Mesh mesh(rectangle(0.004, couette.half_height, n_refinements));
    const CheckedReference checked =
        solve_to_tolerance(problem, mesh, {}, {std::nullopt, max_node_count}, std::nullopt);
    EXPECT_EQ(checked.mesh.get(), &mesh);
    const ReportedNumber &peak = find_number(checked, "peak_temperature");
    EXPECT_LE(std::abs(peak.value - couette.temperature({})), 2 * peak.error) << n_refinements;
    EXPECT_LT(peak.error, (max_node_count == 1 ? 0.1 : 0.01) * rise) << n_refinements;
  }
}

TEST(ErrorEstimate, MarksTheNumbersThatAVelocityJumpMakesDivergent)
{
  ThermalFlow problem = power_law_problem(1, 1);
  problem.boundaries[3].flow = FlowCondition::moving_wall;
  problem.boundaries[3].speed = 1;
  const Mesh mesh(rectangle(1, 0.5, 4));
  const CheckedReference checked = solve_to_tolerance(problem, mesh, {}, {std::nullopt}, std::nullopt);
  for (const char *name : {"peak_pressure", "dissipated_power", "boundaries.top.force.0"})
  {
    EXPECT_TRUE(std::isnan(find_number(checked, name).error)) << name;
    EXPECT_NE(find_number(checked, name).singularity, "") << name;
  }
  EXPECT_EQ(find_number(checked, "boundaries.bottom.force.0").singularity, "");
  EXPECT_LT(get_relative_error(find_number(checked, "boundaries.bottom.force.0")), 0.01);
}

TEST(ErrorEstimate, MarksAPeakPressureOnlyWhereTheGivenVelocitiesAreIncompatible)
{
  for (const int exponent : {1, 2})
  {
    ThermalFlow problem = power_law_problem(1, 1);
    problem.boundaries[3].flow = FlowCondition::velocity;
    problem.boundaries[3].velocity[0] =
        Quantity([exponent](const Point &point) { return std::pow(4 * point[0] * (1 - point[0]), exponent); });
    const Mesh mesh(rectangle(1, 0.5, 4));
    const CheckedReference checked = solve_to_tolerance(problem, mesh, {}, {std::nullopt}, std::nullopt);
    EXPECT_EQ(std::isnan(find_number(checked, "peak_pressure").error), exponent == 1);
  }
}

TEST(ErrorControl, RefinesToTheToleranceOrNamesTheSizeLimit)
{
  // A steep source on a plate: T = exp(-r² / w²).
  constexpr double width = 0.05;
  const ExactField exact = [](const Point &p)
  { return std::exp(-(std::pow(p[0] - 0.5, 2) + p[1] * p[1]) / (width * width)); };
  ThermalFlow problem = conduction_problem({"left", "right", "bottom", "top"}, exact);
  problem.heat_source =
      Quantity([&](const Point &p)
               { return problem.material.conductivity * 4 / (width * width) * (1 + std::log(exact(p))) * exact(p); });
  const Mesh mesh(rectangle(1, 0.5, 4));
  const CheckedReference checked = solve_to_tolerance(problem, mesh, {}, {1e-3}, std::nullopt);
  EXPECT_EQ(checked.limit, "");
  EXPECT_GT(checked.n_refinements, 0);
  EXPECT_EQ(checked.user_mesh.get(), &mesh);
  EXPECT_NEAR(find_number(checked, "peak_temperature").value, 1, 1e-3);

  const CheckedReference limited = solve_to_tolerance(problem, mesh, {}, {1e-7, 6000}, std::nullopt);
  EXPECT_THAT(limited.limit, HasSubstr("Reference/Maximum nodes = 6000"));
  EXPECT_LE(limited.mesh->nodes.points.size(), 6000);
}

TEST(MeshLevels, CoarseningUndoesAUniformRefinementOfAnAdaptedMesh)
{
  const auto adapted = Mesh(rectangle(1, 0.5, 2)).refined({0, 7})->refined({1});
  const Mesh finer(adapted->geometry, {3, {}}, adapted->ranks);
  EXPECT_EQ(coarsen_uniformly(finer)->keys, Mesh(adapted->geometry).keys);
  EXPECT_EQ(coarsen_uniformly(*refine_uniformly(*adapted))->keys, adapted->keys);
}
} // namespace
} // namespace dealpinn
