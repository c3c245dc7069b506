#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/random.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/boundary_values.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
/// Smooth fields on [0, 1] × [-1/2, 1/2] whose shear rate is nowhere zero. The sources that make them a solution
/// come from central differences, which share nothing with the solver.
struct Manufactured
{
  static double velocity(const unsigned i, const Point &p)
  {
    return i == 0 ? 3 * p[1] + 0.3 * std::sin(2 * p[0]) * std::cos(2 * p[1])
                  : -0.3 * std::cos(2 * p[0]) * std::sin(2 * p[1]);
  }
  static double pressure(const Point &p) { return std::cos(2 * p[0]) * std::exp(p[1]); }
  static double temperature(const Point &p)
  {
    return 400 + 40 * std::sin(M_PI * p[0]) * std::cos(M_PI * p[1]) * std::exp(p[0] / 2);
  }

  static ExactField derivative(const ExactField &f, const unsigned axis)
  {
    Point direction{};
    direction.at(axis) = 1;
    return [=](const Point &p)
    { return (f(add_scaled(p, 1e-4, direction)) - f(add_scaled(p, -1e-4, direction))) / 2e-4; };
  }

  static ExactField component(const unsigned i)
  {
    return [i](const Point &p) { return velocity(i, p); };
  }

  static double rate(const unsigned i, const unsigned j, const Point &p)
  {
    return derivative(component(i), j)(p) + derivative(component(j), i)(p);
  }
  static double squared_rate(const Point &p) { return std::pow(rate(0, 0, p), 2) + std::pow(rate(0, 1, p), 2); }

  static double viscosity(const Point &p)
  {
    return 2 * std::pow(squared_rate(p) + 1e-4, -0.25) *
           std::exp(20000 / 8.314462618 * (1 / temperature(p) - 1 / 400.0));
  }

  static ThermalFlow problem()
  {
    ThermalFlow problem = power_law_problem(2, 0.5);
    problem.with_heat = true;
    problem.material.density = 0.5;
    problem.material.heat_capacity = 1;
    problem.material.conductivity = 0.1;
    problem.material.temperature_factor = {&temperature_models().at("arrhenius"), {{20000, 400}}};
    for (FlowBoundary &condition : problem.boundaries)
    {
      condition.flow = FlowCondition::velocity;
      condition.velocity = {Quantity(component(0)), Quantity(component(1))};
      condition.heat = &heat_conditions().at("fixed temperature");
      condition.temperature = 400;
    }
    problem.with_inertia = true;
    for (unsigned i = 0; i < 2; ++i)
      problem.body_force.at(i).formula = [i](const Point &p)
      {
        double force = derivative(pressure, i)(p);
        for (unsigned j = 0; j < 2; ++j)
          force += 0.5 * velocity(j, p) * derivative(component(i), j)(p) -
                   derivative([=](const Point &q) { return viscosity(q) * rate(i, j, q); }, j)(p);
        return force;
      };
    problem.heat_source.formula = [](const Point &p)
    {
      double source = -viscosity(p) * squared_rate(p);
      for (unsigned i = 0; i < 2; ++i)
        source +=
            0.5 * velocity(i, p) * derivative(temperature, i)(p) - 0.1 * derivative(derivative(temperature, i), i)(p);
      return source;
    };
    return problem;
  }
};

/// The RMS error at random points, since the nodes converge faster than the rest.
std::map<Field, double> manufactured_errors(const unsigned n_refinements)
{
  const Mesh mesh(rectangle(1, 0.5, n_refinements));
  const Reference reference = solve(Manufactured::problem(), mesh);
  const std::map<Field, ExactField> exact{{Field::ux, Manufactured::component(0)},
                                          {Field::uy, Manufactured::component(1)},
                                          {Field::p, Manufactured::pressure},
                                          {Field::T, Manufactured::temperature}};
  std::map<Field, double> errors;
  for (const auto &[field, truth] : exact)
  {
    Random random(1, Stream::collocation);
    std::vector<double> differences(4000);
    for (double &difference : differences)
    {
      const Point point{random.uniform(), random.uniform() - 0.5, 0};
      difference = mesh.locator.find(point).value().interpolate(reference.fields.at(field)) - truth(point);
    }
    errors[field] = field == Field::p ? standard_deviation(differences) : root_mean_square(differences);
  }
  return errors;
}

TEST(ExactSolutions, ManufacturedOneConvergesWithTheOrdersOfTheElements)
{
  const std::map<Field, double> fine = manufactured_errors(4);
  for (const auto &[field, coarse] : manufactured_errors(3))
    EXPECT_NEAR(std::log2(coarse / fine.at(field)), field == Field::p ? 2 : 3, 0.15) << field.name;
}

class Poiseuille : public testing::TestWithParam<double>
{
};

TEST_P(Poiseuille, HasThePowerLawProfileAndItsWallForce)
{
  const double index = GetParam();
  const double length = 0.02;
  const double h = 0.002;
  const double wall_stress = 2e4 * std::pow(100, index);
  ThermalFlow problem = power_law_problem(2e4, index);
  problem.boundaries[0].flow = problem.boundaries[1].flow = FlowCondition::pressure;
  problem.boundaries[0].pressure = wall_stress * length / h;
  const Mesh mesh(rectangle(length, h, 4));
  const Reference reference = solve(problem, mesh);

  const double top_speed = 100 * h * index / (index + 1);
  const auto velocity = [&](const Point &p) { return top_speed * (1 - std::pow(std::abs(p[1]) / h, 1 + 1 / index)); };
  EXPECT_LT(relative_error(mesh.nodes, reference.fields.at(Field::ux), velocity), 3e-4);
  EXPECT_LT(relative_error(mesh.nodes, reference.fields.at(Field::p),
                           [&](const Point &p) { return wall_stress * (length - p[0]) / h; }),
            1e-6);
  EXPECT_NEAR(reference.boundaries[1].flow_rate / (2 * h * top_speed * (index + 1) / (2 * index + 1)), 1, 3e-4);
  EXPECT_NEAR(reference.boundaries[3].force[0] / (wall_stress * length), 1, 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Indices, Poiseuille, testing::Values(0.2, 1.0, 1.5));

TEST(ExactSolutions, CouetteFlowWithViscousHeating)
{
  const HeatedCouette couette;
  const Mesh mesh(rectangle(0.004, couette.half_height, 3));
  const Reference reference = solve(couette.problem(), mesh);
  EXPECT_LT(
      relative_error(mesh.nodes, reference.fields.at(Field::ux), [&](const Point &p) { return couette.velocity(p); }),
      1e-5);
  EXPECT_LT(
      relative_error(mesh.nodes, reference.fields.at(Field::T), [&](const Point &p) { return couette.temperature(p); }),
      1e-6);
  EXPECT_GT(maximum(reference.fields.at(Field::T)), 440);
  EXPECT_NEAR(reference.boundaries[2].heat_flow / reference.boundaries[3].power, 0.5, 1e-6);
}

TEST(ExactSolutions, PipeFlowConvergesIn3D)
{
  std::vector<double> errors;
  for (const char *refinements : {"1", "2"})
  {
    const RunPlan plan = shipped("pipe", {std::string("Geometry/Pipe/Refinements=") + refinements, "Sensors/Count=10"});
    const Mesh mesh(plan.geometry);
    const Reference reference = solve(get_flow(plan), mesh);
    errors.push_back(relative_error(mesh.nodes, reference.fields.at(Field::uz), plan.exact_solution.at(Field::uz)));
    EXPECT_NEAR(reference.boundaries[1].flow_rate / (3e-5 / 4), 1, 0.02);
    EXPECT_LT(relative_error(mesh.nodes, reference.fields.at(Field::p), plan.exact_solution.at(Field::p)), 0.03);
  }
  EXPECT_LT(errors[1], 2e-3);
  EXPECT_LT(errors[1], errors[0] / 4);
}

TEST(ExactSolutions, InflowIntoAClosedBoxIsAnError)
{
  ThermalFlow problem = power_law_problem(1, 1);
  problem.boundaries[0].flow = FlowCondition::velocity;
  problem.boundaries[0].velocity[0] = 1;
  EXPECT_THAT([&] { check_on_mesh(problem, Mesh(rectangle(1, 0.5, 1)).nodes); }, refuses("net inflow"));
}

TEST(ExactSolutions, ThermalRunawayIsAnError)
{
  // Past a critical pressure drop, a fluid that thins with heat has no steady state.
  ThermalFlow problem = HeatedCouette().problem();
  problem.boundaries[3].speed = 0;
  problem.boundaries[0].pressure = 1e8;
  EXPECT_THROW(solve(problem, Mesh(rectangle(0.004, 1e-3, 1))), SolveError);
}
} // namespace
} // namespace dealpinn
