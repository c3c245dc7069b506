#include "tests/cases.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/flow/plate_solver.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
const std::vector<std::string> sides{"left", "right", "bottom", "top"};

/// The unit square with 1 on its top and 0 on the other edges.
double series(const double x, const double y)
{
  double sum = 0;
  for (int n = 1; n < 200; n += 2)
    sum += 4 / (n * M_PI) * std::sin(n * M_PI * x) * std::sinh(n * M_PI * y) / std::sinh(n * M_PI);
  return sum;
}

TEST(Conduction, AgreesWithTheSeriesAndClosesItsBalance)
{
  const Mesh mesh(rectangle(1, 0.5, 4));
  ThermalFlow problem = conduction_problem(sides, [](const Point &) { return 0; });
  problem.boundaries[3].temperature = 1;
  const Reference reference = solve(problem, mesh);
  for (const auto &[x, y] : {std::pair(0.5, 0.5), std::pair(0.2, 0.7), std::pair(0.9, 0.1)})
    EXPECT_NEAR(mesh.locator.find({x, y - 0.5, 0}).value().interpolate(reference.fields.at(Field::T)), series(x, y),
                5e-5);
  double heat = 0;
  for (const BoundaryBalance &balance : reference.boundaries)
    heat += balance.heat_flow;
  EXPECT_NEAR(heat / reference.boundaries[3].heat_flow, 0, 1e-9);
}

TEST(Conduction, HasOrderThreeWithAnisotropyASourceAndEachCondition)
{
  const ExactField exact = [](const Point &p) { return std::exp(p[0]) * std::sin(2 * p[1] + 1); };
  const ExactField by_y = [](const Point &p) { return 2 * std::exp(p[0]) * std::cos(2 * p[1] + 1); };
  ThermalFlow problem = conduction_problem(sides, exact);
  problem.material.conductivity = 2;
  problem.material.anisotropy = {{{1, 0.5, 0}, {0.5, 3, 0}, {0, 0, 1}}};
  problem.heat_source.formula = [=](const Point &p) { return -2 * (exact(p) + by_y(p) - 12 * exact(p)); };
  problem.boundaries[1].heat = &heat_conditions().at("flux");
  problem.boundaries[1].heat_coefficients["Heat flux"].formula = [=](const Point &p)
  { return 2 * (exact(p) + 0.5 * by_y(p)); };
  problem.boundaries[3].heat = &heat_conditions().at("convection");
  problem.boundaries[3].heat_coefficients["Heat transfer coefficient"] = 5;
  problem.boundaries[3].temperature.formula = [=](const Point &p)
  { return exact(p) + 2 * (0.5 * exact(p) + 3 * by_y(p)) / 5; };

  std::vector<double> errors;
  for (const unsigned level : {2, 3})
  {
    const Mesh mesh(rectangle(1, 0.5, level));
    const std::vector<double> temperature = solve(problem, mesh).fields.at(Field::T);
    Random random(1, Stream::probes);
    std::vector<double> differences(3000);
    for (double &difference : differences)
    {
      const Point point{random.uniform(), random.uniform() - 0.5, 0};
      difference = mesh.locator.find(point).value().interpolate(temperature) - exact(point);
    }
    errors.push_back(root_mean_square(differences));
  }
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 3, 0.15);
}

TEST(Conduction, AdaptiveRefinementBeatsUniformAtACorner)
{
  // The harmonic function r^(2/3) sin(2θ/3) on an L, whose missing quarter is x, y > 0.
  const std::string exact = "(x^2 + y^2)^(1/3) * sin(2/3 * (atan2(x - y, -x - y) + 3 * pi / 4))";
  const auto error_with = [&](const std::string &change)
  {
    Input input;
    for (const std::string &entry :
         std::vector<std::string>{"Steps=reference", "Equations=heat conduction", "Geometry/Model name=generator",
                                  "Geometry/Generator/Name=hyper_L", "Geometry/Generator/Arguments=-1:1:false",
                                  "Geometry/Generator/Refinements=2", "Boundary conditions/0/Heat=fixed temperature",
                                  "Boundary conditions/0/Temperature=" + exact, change})
      input.set(entry);
    const RunPlan plan = read_run_plan(input);
    const Mesh given(plan.geometry);
    const auto [mesh, reference, history] = solve_adaptively(*plan.problem, given, plan.get_options<Adaptivity>());
    const NodalMesh &nodes = mesh->nodes;
    return std::pair(relative_error(nodes, reference.fields.at(Field::T), get_flow(plan).boundaries[0].temperature),
                     reference.n_dofs);
  };
  const auto [uniform_error, uniform_dofs] = error_with("Geometry/Generator/Refinements=4");
  const auto [adaptive_error, adaptive_dofs] = error_with("Reference/Adaptive refinements=4");
  EXPECT_LT(adaptive_dofs, uniform_dofs);
  EXPECT_LT(adaptive_error, uniform_error / 3);
}

TEST(PlateSolver, HasTheKnownStencils)
{
  Material material;
  EXPECT_LT(distance(conduction_stencil(material, PlateElement::five_point), five_point_stencil), 1e-15);
  EXPECT_NEAR(conduction_stencil(material, PlateElement::bilinear)[0][2], -0.125, 1e-15);
  material.anisotropy[0][0] = 4;
  EXPECT_LT(
      distance(conduction_stencil(material, PlateElement::five_point), {{{0, -0.1, 0}, {-0.4, 1, -0.4}, {0, -0.1, 0}}}),
      1e-15);
}

TEST(PlateSolver, ConvergesToTheSeriesWithOrderTwo)
{
  std::vector<double> errors;
  for (const unsigned size : {33, 65})
  {
    const Plates plates =
        PlateSolver(five_point_stencil, size)
            .solve({make_plate({{{0}, {0}, {0}, {1}}}, size), make_plate({{{1}, {0}, {0}, {0}}}, size)});
    errors.push_back(plates[0](size / 2, 3 * size / 4) - series(0.5, 0.75));
    EXPECT_NEAR(plates[1](size / 4, size / 2), plates[0](size / 2, 3 * size / 4), 1e-12);
  }
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.05);
}
} // namespace
} // namespace dealpinn
