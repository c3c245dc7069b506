#include "tests/cases.h"

#include "fe_reference/base/statistics.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
void expect_balances_close(const ThermalFlow &problem, const Reference &reference, const double heat_tolerance)
{
  BoundaryBalance sum;
  for (const BoundaryBalance &boundary : reference.boundaries)
  {
    sum.flow_rate += boundary.flow_rate;
    sum.force = add_scaled(sum.force, 1, boundary.force);
    sum.power += boundary.power;
    sum.heat_flow += boundary.heat_flow +
                     problem.material.volumetric_heat_capacity() * boundary.flow_rate * boundary.mixed_temperature;
  }
  EXPECT_LT(std::abs(sum.flow_rate), 1e-9 * reference.boundaries[1].flow_rate);
  EXPECT_LT(norm(sum.force), 1e-7 * norm(reference.boundaries[3].force));
  EXPECT_NEAR(sum.power / reference.dissipated_power, 1, 1e-6);
  EXPECT_NEAR(sum.heat_flow / reference.dissipated_power, 1, heat_tolerance);
}

/// Of an independent code, FEniCSx, on a mesh of the same size.
struct Published
{
  const char *file;
  double flow_rate, peak_pressure, peak_temperature, outlet_temperature, power, roll_force, inflow_temperature;
};

class CalenderValues : public testing::TestWithParam<Published>
{
};

TEST_P(CalenderValues, AgreeWithFenicsx)
{
  const Published &expected = GetParam();
  const RunPlan plan = shipped(expected.file);
  const Mesh mesh(plan.geometry);
  const Reference reference = solve(get_flow(plan), mesh);
  const auto rise = [&](const double temperature) { return temperature - expected.inflow_temperature; };
  EXPECT_GE(mesh.nodes.points.size(), 35000U);
  EXPECT_NEAR(reference.boundaries[1].flow_rate / expected.flow_rate, 1, 1e-4);
  EXPECT_NEAR(maximum(reference.fields.at(Field::p)) / expected.peak_pressure, 1, 1e-3);
  EXPECT_NEAR(rise(maximum(reference.fields.at(Field::T))) / rise(expected.peak_temperature), 1, 1e-3);
  EXPECT_NEAR(rise(reference.boundaries[1].mixed_temperature) / rise(expected.outlet_temperature), 1, 1e-3);
  EXPECT_NEAR(reference.dissipated_power / expected.power, 1, 1e-3);
  EXPECT_NEAR(reference.boundaries[3].force[1] / expected.roll_force, 1, 1e-3);
  expect_balances_close(get_flow(plan), reference, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(
    Cases,
    CalenderValues,
    testing::Values(Published{"calender", 3.17625e-4, 26.722e6, 471.725, 471.683, 36372, 568652, 393.15},
                    Published{"second_calender", 4.01044e-4, 15.730e6, 390.574, 386.004, 13040, 345305, 373.15}));

class CalenderNewton : public testing::TestWithParam<std::tuple<std::string, std::string, std::string>>
{
};

TEST_P(CalenderNewton, ConvergesFromRest)
{
  const auto &[index, speed, heat] = GetParam();
  std::vector<std::string> changes{"Geometry/Calender/Cells=60,10", "Material/Power law/Index=" + index,
                                   "Boundary conditions/top roll/Speed=" + speed};
  for (const std::string roll : {"Boundary conditions/top roll/", "Boundary conditions/bottom roll/"})
    changes.insert(changes.end(), {(roll + "Heat=").append(heat), roll + "Temperature=353.15",
                                   roll + "Heat transfer coefficient=2000"});
  const RunPlan plan = shipped("calender", changes);
  const Reference reference = solve(get_flow(plan), Mesh(plan.geometry));
  EXPECT_LT(reference.n_newton_steps, 40U);
  expect_balances_close(get_flow(plan), reference, 5e-3);
}

INSTANTIATE_TEST_SUITE_P(Range,
                         CalenderNewton,
                         testing::Combine(testing::Values("0.15", "0.5", "1", "1.5"),
                                          testing::Values("0.5", "0.8"),
                                          testing::Values("insulated", "convection", "fixed temperature")));
} // namespace
} // namespace dealpinn
