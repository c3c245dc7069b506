#include "fe_reference/problem/field_ranges.h"
#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/fitting/parameter_fit.h"
#include "fe_reference/fitting/sensitivities.h"
#include "fe_reference/geometry/mesh_levels.h"
#include "fe_reference/problem/generic_problem.h"
#include "fe_reference/sensors/measurement_source.h"
#include "fe_reference/solvers/checked_reference.h"

namespace dealpinn
{
namespace
{
using Entries = std::vector<std::string>;

const Entries interval{"Geometry/Model name=interval", "Geometry/Interval/Cells=16"};
const Entries square{"Geometry/Model name=plate", "Geometry/Plate/Cells=8,8"};
const Entries cube{"Geometry/Model name=generator", "Geometry/Generator/Name=hyper_cube",
                   "Geometry/Generator/Arguments=0 : 1 : false", "Geometry/Generator/Dimension=3",
                   "Geometry/Generator/Refinements=1"};
const Entries sides{"left", "right", "bottom", "top"};

Entries set_condition(const Entries &boundaries,
                      const std::string &field,
                      const std::string &type,
                      const std::string &value = "")
{
  Entries entries;
  for (const std::string &boundary : boundaries)
    entries.insert(entries.end(), {fmt::format("Boundary conditions/{}/{}/Type={}", boundary, field, type),
                                   fmt::format("Boundary conditions/{}/{}/Value={}", boundary, field, value)});
  return entries;
}

RunPlan read_custom_plan(const std::vector<Entries> &groups)
{
  Input input;
  input.set("Steps=reference");
  input.set("Equations=custom");
  for (const Entries &entries : groups)
    for (const std::string &entry : entries)
      input.set(entry, "case.prm:" + std::to_string(input.assignments.size() + 1));
  return read_run_plan(input);
}

/// The largest relative L2 error of a field against the plan's exact solution.
double get_error(const RunPlan &plan, const Mesh &mesh)
{
  double error = 0;
  for (const auto &[field, values] : solve(*plan.problem, mesh).fields)
  {
    const double own = relative_error(mesh.nodes, values, plan.exact_solution.at(field));
    error = own <= error ? error : own; // keeps NaN
  }
  return error;
}

double get_order(const RunPlan &plan)
{
  const Mesh mesh(plan.geometry);
  return std::log2(get_error(plan, mesh) / get_error(plan, *refine_uniformly(mesh)));
}

/// -div((1 + u²) grad u) = f for u = sin(a·x).
Entries
make_nonlinear_diffusion(const std::string &phase, const std::string &squared_wave_number, const std::string &flux)
{
  return {"Fields/u/Flux=" + flux,
          fmt::format("Fields/u/Source={1} * sin({0}) * (1 + sin({0})^2 - 2 * cos({0})^2)", phase, squared_wave_number),
          "Exact solution/u=sin(" + phase + ")"};
}

TEST(CustomEquation, NonlinearDiffusionConvergesAtThirdOrderInEachDimension)
{
  EXPECT_GT(get_order(read_custom_plan({interval, make_nonlinear_diffusion("3 * x", "9", "-(1 + u^2) * u_x"),
                                        set_condition({"left", "right"}, "u", "value", "sin(3 * x)")})),
            2.9);
  EXPECT_GT(get_order(read_custom_plan(
                {square, make_nonlinear_diffusion("3 * x + 2 * y", "13", "-(1 + u^2) * u_x; -(1 + u^2) * u_y"),
                 set_condition(sides, "u", "value", "sin(3 * x + 2 * y)")})),
            2.9);
  EXPECT_GT(
      get_order(read_custom_plan(
          {cube, make_nonlinear_diffusion("x + y + z", "3", "-(1 + u^2) * u_x; -(1 + u^2) * u_y; -(1 + u^2) * u_z"),
           set_condition({"0"}, "u", "value", "sin(x + y + z)")})),
      2.9);
}

TEST(CustomEquation, RobinAndPeriodicConditionsConverge)
{
  const Entries helmholtz{"Geometry/Plate/Origin=0.1,-1", "Fields/u/Flux=-u_x; -u_y",
                          "Fields/u/Source=-u + 4 * pi^2 * sin(2 * pi * x) * exp(y)",
                          "Exact solution/u=sin(2 * pi * x) * exp(y)"};
  EXPECT_GT(get_order(read_custom_plan(
                {square, helmholtz, set_condition({"left", "right"}, "u", "periodic"),
                 set_condition({"bottom", "top"}, "u", "flux", "-n_y * u + 3 * (u - sin(2 * pi * x) * exp(y))")})),
            2.9);
  const Entries doubly_periodic{
      "Fields/u/Flux=u - u_x; -u_y",
      "Fields/u/Source=-u + (1 + 8 * pi^2) * sin(2 * pi * (x + y)) + 2 * pi * cos(2 * pi * (x + y))",
      "Exact solution/u=sin(2 * pi * (x + y))"};
  EXPECT_GT(get_order(read_custom_plan({square, doubly_periodic, set_condition(sides, "u", "periodic")})), 2.9);
}

TEST(CustomEquation, LaplaceEqualsTheBuiltInConductionWithItsHeatFlows)
{
  const ExactField exact = [](const Point &p) { return std::exp(p[0]) * std::sin(p[1]); };
  const RunPlan plan = read_custom_plan(
      {square, {"Fields/u/Flux=-20 * u_x; -20 * u_y"}, set_condition(sides, "u", "value", "exp(x) * sin(y)")});
  const auto mesh = Mesh(plan.geometry).refined({0, 20});
  const Reference custom = solve(*plan.problem, *mesh);
  const std::vector<double> &values = custom.fields.begin()->second;
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-8),
                                         solve(conduction_problem(sides, exact), *mesh).fields.at(Field::T)));
  const std::vector<double> &fluxes = custom.field_balances.begin()->second.boundary_fluxes;
  EXPECT_NEAR(fluxes[1], -20 * M_E * (1 - std::cos(1)), 2e-3);
  EXPECT_NEAR(mean(fluxes), 0, 1e-8);
}

TEST(CustomEquation, StokesEqualsTheBuiltInFlow)
{
  const Entries stokes{"Fields/u/Flux=p - 2 * u_x; -u_y - v_x", "Fields/v/Flux=-u_y - v_x; p - 2 * v_y",
                       "Fields/p/Source=u_x + v_y"};
  const auto read_cavity = [&](const std::string &top_v)
  {
    return read_custom_plan({square, stokes, set_condition(sides, "u", "value", "y * x * (1 - x)"),
                             set_condition(sides, "v", "value", top_v)});
  };
  const RunPlan plan = read_cavity("0");
  ThermalFlow flow = power_law_problem(1, 1);
  flow.boundaries[3].flow = FlowCondition::velocity;
  flow.boundaries[3].velocity[0] = Quantity([](const Point &p) { return p[0] * (1 - p[0]); });
  const Mesh mesh(plan.geometry);
  const NodalFields expected = solve(flow, mesh).fields;
  auto built_in = expected.begin();
  for (const auto &[field, values] : solve(*plan.problem, mesh).fields)
    EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-7), built_in++->second)) << field.name;
  EXPECT_THAT([&] { solve(*read_cavity("y").problem, mesh); },
              testing::ThrowsMessage<SolveError>(testing::HasSubstr("do not balance")));
}

TEST(CustomEquation, NewtonReachesDegenerateAndSteepSolutionsAndRefusesAMissingOne)
{
  const Entries zero_ends = set_condition({"left", "right"}, "u", "value", "0");
  const Entries fine{"Geometry/Model name=interval"};
  const RunPlan p_laplace = read_custom_plan(
      {fine,
       zero_ends,
       {"Fields/u/Flux=-u_x^3", "Fields/u/Source=1", "Exact solution/u=0.75 * (0.5^(4/3) - abs(x - 0.5)^(4/3))"}});
  EXPECT_LT(get_error(p_laplace, Mesh(p_laplace.geometry)), 1e-4);
  const RunPlan steep =
      read_custom_plan({fine,
                        set_condition({"left", "right"}, "u", "value", "tanh(50 * (1 - x))"),
                        {"Fields/u/Flux=u^2 / 2 - 0.01 * u_x", "Exact solution/u=tanh(50 * (1 - x))"}});
  EXPECT_LT(get_error(steep, Mesh(steep.geometry)), 1e-5);
  // Bratu's problem has no solution beyond 3.51.
  const RunPlan bratu = read_custom_plan({interval, zero_ends, {"Fields/u/Flux=-u_x", "Fields/u/Source=4 * exp(u)"}});
  EXPECT_THROW(solve(*bratu.problem, Mesh(bratu.geometry)), SolveError);
}

TEST(CustomEquation, TheStatedErrorsCoverTheTrueOnes)
{
  const RunPlan plan = read_custom_plan({interval,
                                         {"Fields/u/Flux=-u_x", "Fields/u/Source=-1600 * u"},
                                         set_condition({"left", "right"}, "u", "value", "exp(-40 * x)")});
  const Mesh mesh(plan.geometry);
  std::map<std::string, ReportedNumber> numbers;
  for (const ReportedNumber &number : solve_to_tolerance(*plan.problem, mesh, {}, {1e-4}, std::nullopt).numbers)
    numbers.emplace(number.get_name(), number);
  for (const auto &[name, exact] : {std::pair("boundaries.left.u.flux", -40.0), std::pair("fields.u.mean", 0.025)})
  {
    EXPECT_NEAR(numbers.at(name).value, exact, numbers.at(name).error) << name;
    EXPECT_LT(numbers.at(name).error, 1e-4 * numbers.at(name).scale) << name;
  }
}

TEST(CustomEquation, SensitivitiesFollowDependentConstantsAndBoundaryValues)
{
  const RunPlan plan =
      read_custom_plan({interval,
                        {"Function constants=a = 2, b = 3 * a", "Fields/u/Flux=-u_x", "Fields/u/Source=b"},
                        set_condition({"left", "right"}, "u", "value", "a")});
  const Mesh mesh(plan.geometry);
  for (const auto &[name, formula] : {std::pair("a", "1 + 1.5 * x * (1 - x)"), std::pair("b", "0.5 * x * (1 - x)")})
  {
    const Sensitivities found = find_sensitivities(select_unknowns({{name, 1}}, *plan.problem), {0}, mesh, {}).value();
    EXPECT_LT(relative_error(mesh.nodes, found.slopes.at(0).begin()->second, parse_quantity(formula, {})), 1e-8)
        << name;
  }
}

TEST(CustomEquation, BadInputNamesItsLineAndCause)
{
  const Entries ends = set_condition({"left", "right"}, "u", "value", "0");
  for (const auto &[entry, cause] :
       std::map<std::string, std::string>{{"Fields/u/Flux=-k * u_x", "'k' is not defined"},
                                          {"Fields/u/Flux=-u_y", "'u_y' is not defined"},
                                          {"Fields/u/Flux=-u_x; 0", "2 components"},
                                          {"Fields/u/Source=sin(", "missing"},
                                          {"Fields/x/Source=u", "can't name a field"},
                                          {"Boundary conditions/left/u/Value=u", "holds a field"},
                                          {"Boundary conditions/left/u/Value=", "needs the entry"},
                                          {"Boundary conditions/left/u/Type=", "no condition"},
                                          {"Boundary conditions/left/u/Type=unknown", "is unknown"}})
    EXPECT_THAT((
                    [&, last = entry] {
                      read_custom_plan({interval, ends, {"Fields/u/Flux=-u_x", last}});
                    }),
                refuses("case.prm:10:", cause));
  EXPECT_THAT(
      [&] {
        read_custom_plan({interval, {"Fields/u/Flux=-u_x"}, set_condition({"left", "right"}, "u", "flux", "0")});
      },
      refuses("up to a constant"));
  const RunPlan unpaired =
      read_custom_plan({interval, ends, {"Fields/u/Flux=-u_x", "Boundary conditions/left/u/Type=periodic"}});
  EXPECT_THAT([&] { unpaired.equation->validate_on_mesh(Mesh(unpaired.geometry).nodes); },
              refuses("case.prm:10:", "no other periodic"));
}

TEST(CustomEquation, AFieldOfAnyMagnitudeHasItsOwnRange)
{
  const Field concentration = Field::make_generic(0, "c");
  EXPECT_EQ(get_field_ranges({{concentration, {0, 3e-15}}}, 0).at(concentration), 3e-15);
}

using CustomMeasurements = Scratch;

TEST_F(CustomMeasurements, ColumnsKeepTheNamesOfTheFieldsAndAreNotConverted)
{
  const RunPlan plan = read_custom_plan(
      {interval, {"Fields/u/Flux=-u_x", "Fields/T/Source=T - u"}, set_condition({"left", "right"}, "u", "value", "0")});
  const auto read_file = [&](const std::string &content)
  { return read_measurements({write("data.csv", content)}, *plan.problem, 1, nullptr); };
  const std::vector<Field> fields = plan.problem->get_fields(1);
  const Measurement row = read_file("x (mm);U (mol/m³);u_std;T\n500;1,5;0,1;-3\n").at(0);
  EXPECT_EQ(row.point[0], 0.5);
  EXPECT_EQ(row.readings.at(fields[0]).value, 1.5);
  EXPECT_EQ(row.readings.at(fields[0]).sigma, 0.1);
  EXPECT_EQ(row.readings.at(fields[1]).value, -3);
  EXPECT_THAT([&] { read_file("x,T (°C)\n0.5,20\n"); }, refuses("data.csv:1:", "not converted"));
}

/// -λ ∂T/∂n = σ (T⁴ - Temperature⁴), as a user's library would add it.
struct BlackBody
{
  static constexpr ConditionKind kind = ConditionKind::flux;

  static std::vector<Parameter> parameters() { return {temperature_parameter}; }

  static Expression get_data(const BoundaryState &state, const std::vector<Expression> &values)
  {
    return 5.67e-8 * (call_function("pow", {state.value, 4}) - call_function("pow", {values[0], 4}));
  }
};

TEST(HeatConditions, ANewNonlinearOneNeedsNoOtherCode)
{
  const HeatCondition radiation(BoundaryCondition::describe_model<BlackBody>());
  ThermalFlow bar = conduction_problem({"left", "right"}, [](const Point &p) { return 1000 - 700 * p[0]; });
  bar.boundaries[1].heat = &radiation;
  const Mesh mesh(read_custom_plan({interval, {"Fields/u/Source=u"}}).geometry);
  const double end = solve(bar, mesh).boundaries[1].mixed_temperature;
  EXPECT_NEAR(20 * (1000 - end) / (5.67e-8 * (std::pow(end, 4) - std::pow(300, 4))), 1, 1e-8);
}
} // namespace
} // namespace dealpinn
