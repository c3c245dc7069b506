#include "fe_reference/base/random.h"
#include "plugin/prediction.h"
#include "tests/scratch.h"

#include <dealpinn/pinn.h>
#include <dealpinn/run.h>

#include <deal.II/grid/grid_generator.h>

#include <atomic>
#include <fstream>
#include <mutex>

namespace dealpinn
{
namespace
{
class Api : public Scratch
{
};

TEST_F(Api, SolvesCoupledFieldsInUnitsFarFromOne)
{
  // On a square of 1 mm: λ ΔT = 0 and ∂s/∂x = E T, with T = 300 + 5e4 x + 2e7 (x² - y²), and s = 0 on the left.
  dealii::Triangulation<2> mesh;
  dealii::GridGenerator::hyper_cube(mesh, 0, 1e-3, true);
  mesh.refine_global(3);
  const auto temperature = [](const dealii::Point<2> &p)
  { return 300 + 5e4 * p[0] + 2e7 * (p[0] * p[0] - p[1] * p[1]); };
  Pde<2> pde{{{50, 300}, {1e8}}};
  pde.equations = {{sample_cells(mesh),
                    [](const State<2> &at, std::vector<Number> &rows)
                    {
                      rows.emplace_back(1e-7 * at.fields[0].laplacian);
                      rows.emplace_back(at.fields[1].gradient[0] - 2e8 * at.fields[0].value);
                    }},
                   {sample_boundary(mesh), [&](const State<2> &at, std::vector<Number> &rows)
                    { rows.emplace_back(at.fields[0].value - temperature(at.point)); }},
                   {sample_boundary(mesh, 0),
                    [](const State<2> &at, std::vector<Number> &rows) { rows.push_back(at.fields[1].value); }}};
  const Solution<2> solution = train(pde, {2, 12, 300});
  EXPECT_TRUE(solution.has_converged);
  const dealii::Point<2> point(6e-4, 0);
  EXPECT_NEAR(solution.function.value(point), temperature(point), 0.01);
  EXPECT_NEAR(solution.function.gradient(point)[0] / 7.4e4, 1, 1e-3);
  EXPECT_NEAR(solution.function.value(point, 1) / (2e8 * (0.18 + 9e-3 + 1.44e-3)), 1, 1e-3);

  pde.equations[2].samples = sample_boundary(mesh, 9);
  EXPECT_THROW(train(pde), std::invalid_argument);
}

Samples<2> sample_unit_square(const bool is_boundary = false)
{
  dealii::Triangulation<2> mesh;
  dealii::GridGenerator::hyper_cube(mesh);
  mesh.refine_global(3);
  return is_boundary ? sample_boundary(mesh) : sample_cells(mesh);
}

/// Readings of u = x² + y².
Readings<2> read_paraboloid()
{
  Readings<2> readings;
  for (unsigned i = 0; i < 81; ++i)
    readings.values.push_back(readings.points.emplace_back(std::floor(i / 9.0) / 8, i % 9 / 8.0).square());
  return readings;
}

TEST_F(Api, FindsACoefficientFromAnyInitialGuess)
{
  // u = x² + y² solves k Δu + u = 2 + x² + y² for k = 1/2.
  Pde<2> pde;
  pde.equations = {
      {sample_unit_square(), [](const State<2> &at, std::vector<Number> &rows)
       { rows.emplace_back(at.unknowns[0] * at.fields[0].laplacian + at.fields[0].value - 2 - at.point.square()); }}};
  pde.readings = {read_paraboloid()};
  for (const double guess : {0.0, 1e-9, -1e5})
  {
    pde.unknowns = {guess};
    EXPECT_NEAR(train(pde, {2, 12, 300}).unknowns[0], 0.5, 1e-3) << guess;
  }
}

TEST_F(Api, ProvidesDerivativesThatOnlyOneBranchReads)
{
  // u = (x² + y²) / 4 - 2 is negative throughout, so it solves Δu = 1.
  const auto get_exact_value = [](const dealii::Point<2> &point) { return point.square() / 4 - 2; };
  Pde<2> pde;
  pde.equations = {{sample_unit_square(),
                    [](const State<2> &at, std::vector<Number> &rows)
                    {
                      const State<2>::Jet &u = at.fields[0];
                      rows.push_back(u.value < 0 ? Number(u.laplacian - 1.0) : Number(u.value + 2.0));
                    }},
                   {sample_unit_square(true), [&](const State<2> &at, std::vector<Number> &rows)
                    { rows.emplace_back(at.fields[0].value - get_exact_value(at.point)); }}};
  const NetworkFunction<2> function = train(pde, {2, 12, 300}).function;
  const dealii::Point<2> point(0.4, 0.7);
  EXPECT_NEAR(function.value(point), get_exact_value(point), 1e-4);
  EXPECT_NEAR(function.laplacian(point), 1, 0.01);
  EXPECT_NEAR(function.hessian(point)[0][0], 0.5, 0.01);
  EXPECT_NEAR(function.hessian(point)[0][1], 0, 0.01);
}

TEST_F(Api, RejectsAVaryingResidualCountAndRethrowsExceptions)
{
  Pde<2> pde;
  pde.equations = {{sample_unit_square(), [](const State<2> &at, std::vector<Number> &rows)
                    { rows.assign(at.fields[0].value < 0 ? 2 : 1, Number(at.fields[0].value + 1.0)); }}};
  const auto train_network = [&] { train(pde, {2, 12, 300}); };
  EXPECT_THAT(train_network, testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("must be constant")));

  pde.equations[0].residual = [](const State<2> &at, std::vector<Number> &rows)
  {
    if (at.fields[0].value < 0)
      throw std::domain_error("negative value");
    rows.emplace_back(at.fields[0].value + 1.0);
  };
  EXPECT_THROW(train_network(), std::domain_error);
}

/// Δu = 4, which u = x² + y² solves, with that boundary value unless it has no condition.
Pde<2> make_poisson(const bool has_condition = true)
{
  Pde<2> pde;
  pde.equations = {{sample_unit_square(), [](const State<2> &at, std::vector<Number> &rows)
                    { rows.emplace_back(at.fields[0].laplacian - 4.0); }}};
  if (has_condition)
    pde.equations.push_back({sample_unit_square(true),
                             [](const State<2> &at, std::vector<Number> &rows)
                             { rows.emplace_back(at.fields[0].value - at.point.square()); },
                             1, 0});
  return pde;
}

/// So small a network may need more than the default number of steps to meet the stopping rule.
const TrainingOptions small_training{2, 8, 200, 3000};

TEST_F(Api, DoesNotDependOnTheUnitOfAnAxis)
{
  // u_t = u_xx / (π² T) on 0 ≤ t ≤ T. A power of two as T keeps the rounding errors the same.
  const auto solve_heat_equation = [](const double time_span)
  {
    dealii::Triangulation<2> mesh;
    dealii::GridGenerator::subdivided_hyper_rectangle(mesh, {4, 4}, {0, 0}, {1, time_span}, true);
    Pde<2> pde;
    pde.equations = {
        {sample_cells(mesh), [=](const State<2> &at, std::vector<Number> &rows)
         { rows.emplace_back(at.fields[0].gradient[1] - at.fields[0].hessian[0][0] / (M_PI * M_PI * time_span)); }}};
    for (const unsigned boundary : {0, 1, 2})
      pde.equations.push_back({sample_boundary(mesh, boundary),
                               [](const State<2> &at, std::vector<Number> &rows)
                               { rows.emplace_back(at.fields[0].value - std::sin(M_PI * at.point[0])); },
                               1, 0});
    const Solution<2> solution = train(pde, small_training);
    EXPECT_TRUE(solution.has_converged) << solution.verdict.explanation;
    return solution.function.value({0.5, time_span});
  };
  const double value = solve_heat_equation(1);
  EXPECT_NEAR(value, std::exp(-1), 1e-3);
  EXPECT_NEAR(solve_heat_equation(1.0 / 1024), value, 1e-9);
}

TEST_F(Api, RescalesAFieldThatIsFarSmallerThanStated)
{
  Pde<2> pde = make_poisson();
  pde.fields = {{1e5}};
  const Solution<2> solution = train(pde, small_training);
  EXPECT_TRUE(solution.has_converged);
  EXPECT_NEAR(solution.function.value({0.5, 0.5}), 0.5, 1e-3);
}

TEST_F(Api, RefusesAnUndeterminedSolutionAndItsFile)
{
  const Solution<2> solution = train(make_poisson(false), small_training);
  EXPECT_FALSE(solution.has_converged);
  EXPECT_EQ(solution.verdict.result, "undetermined");
  solution.save(scratch_directory / "model.pt");
  EXPECT_THAT([&] { const NetworkFunction<2> loaded(scratch_directory / "model.pt"); }, refuses("undetermined"));
}

TEST_F(Api, RefusesTheStrongFormAcrossAMaterialInterface)
{
  const auto get_explanation = [](const std::function<double(const State<2> &)> &get_coefficient)
  {
    Pde<2> pde = make_poisson();
    pde.equations[0].residual = [&](const State<2> &at, std::vector<Number> &rows)
    { rows.emplace_back(get_coefficient(at) * at.fields[0].laplacian); };
    return train(pde, {1, 4, 50, 2}).verdict.explanation;
  };
  const auto names_mixed_form = testing::HasSubstr("mixed form");
  EXPECT_THAT(get_explanation([](const State<2> &at) { return at.point[0] < 0.5 ? 1 : 1.2; }), names_mixed_form);
  EXPECT_THAT(get_explanation([](const State<2> &at) { return std::tanh(200 * (at.point[0] - 0.5)); }),
              testing::Not(names_mixed_form));
  EXPECT_THAT(get_explanation([](const State<2> &at) { return at.fields[0].value > at.point[0] ? 1 : 0; }),
              testing::Not(names_mixed_form));
}

TEST_F(Api, DrawsNewPointsOnlyInCellsWithAllTheirSamples)
{
  dealii::Triangulation<2> mesh;
  dealii::GridGenerator::subdivided_hyper_rectangle_with_simplices(mesh, {1, 1}, {0, 0}, {1, 1});
  Pde<2> pde = make_poisson();
  pde.equations[0].samples = sample_cells(mesh);
  pde.equations[0].samples.pop_back(); // of the triangle above the diagonal x + y = 1
  pde.equations[1].samples = sample_boundary(mesh);
  std::mutex mutex;
  std::array<std::set<std::pair<double, double>>, 2> points; // below and above the diagonal
  pde.equations[0].residual = [&](const State<2> &at, std::vector<Number> &rows)
  {
    const std::lock_guard lock(mutex);
    points.at(at.point[0] + at.point[1] > 1 ? 1 : 0).emplace(at.point[0], at.point[1]);
    rows.push_back(at.fields[0].laplacian);
  };
  pde.equations[1].residual = [](const State<2> &at, std::vector<Number> &rows)
  {
    EXPECT_NEAR((at.point - dealii::Point<2>(0.5, 0.5)) * at.normal, 0.5, 1e-12);
    rows.push_back(at.fields[0].value);
  };
  train(pde, {1, 4, 50, 2});
  EXPECT_GT(points[0].size(), 1000);
  EXPECT_EQ(points[1].size(), pde.equations[0].samples.size() / 2);
}

TEST_F(Api, RejectsADerivativeAboveTheDeclaredOrder)
{
  Pde<2> pde = make_poisson();
  pde.equations[0].order = 1;
  EXPECT_THAT([&] { train(pde); }, testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("its order 1")));
}

TEST_F(Api, ResumesOnlyTheSameProblemAndSavesTheResult)
{
  const Solution<2> expected = train(make_poisson(), small_training);
  ASSERT_TRUE(expected.has_converged);

  TrainingOptions options = small_training;
  options.checkpoint_file = scratch_directory / "checkpoint.cbor";
  options.checkpoint_interval = 0;
  Pde<2> pde = make_poisson();
  std::atomic<long> remaining_calls = 20000; // several steps
  pde.equations[0].residual = [&, residual = pde.equations[0].residual](const State<2> &at, std::vector<Number> &rows)
  {
    if (--remaining_calls == 0)
      throw std::domain_error("interrupted");
    residual(at, rows);
  };
  EXPECT_THROW(train(pde, options), std::domain_error);
  ASSERT_TRUE(std::filesystem::exists(options.checkpoint_file));

  Pde<2> other = make_poisson();
  other.equations[1].residual = [](const State<2> &at, std::vector<Number> &rows)
  { rows.push_back(at.fields[0].value); };
  EXPECT_THAT([&] { train(other, options); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("not a checkpoint of this Pde")));

  options.checkpoint_interval = 60;
  train(pde, options).save(scratch_directory / "model.pt");
  const long resumed_calls = -remaining_calls.exchange(0);
  EXPECT_FALSE(std::filesystem::exists(options.checkpoint_file));
  train(pde, options);
  EXPECT_LT(resumed_calls, -remaining_calls);
  EXPECT_EQ(NetworkFunction<2>(scratch_directory / "model.pt").value({0.3, 0.6}), expected.function.value({0.3, 0.6}));

  std::ofstream(scratch_directory / "points.csv") << "x,y\n0.3,0.6\n";
  predict_file(scratch_directory / "model.pt", scratch_directory / "points.csv", scratch_directory / "values.csv",
               false);
  std::string header;
  std::string row;
  std::ifstream(scratch_directory / "values.csv") >> header >> row;
  EXPECT_EQ(header, "x,y,u0");
  EXPECT_NEAR(std::stod(row.substr(row.rfind(',') + 1)), 0.45, 1e-3);
}

TEST_F(Api, GivesTheStandardErrorThatTheNoiseImplies)
{
  // u = f x (1 - x) / 2 solves -u_xx = f, so linear regression gives the estimate of f and its standard error.
  Pde<2> pde{{{0.1, 0.1}}};
  pde.equations = {{sample_unit_square(), [](const State<2> &at, std::vector<Number> &rows)
                    { rows.emplace_back(at.fields[0].laplacian + at.unknowns[0]); }},
                   {sample_unit_square(true),
                    [](const State<2> &at, std::vector<Number> &rows)
                    { rows.push_back(std::abs(at.normal[0]) > 0.5 ? at.fields[0].value : at.fields[0].gradient[1]); },
                    1, 1}};
  pde.unknowns = {1};
  const double deviation = 0.01;
  Readings<2> &readings = pde.readings.emplace_back(Readings<2>{read_paraboloid().points, {}, 0, {deviation}});
  Random random(1, Stream::sensor_noise);
  double moment = 0;
  double squared_norm = 0;
  for (const dealii::Point<2> &point : readings.points)
  {
    const double basis = point[0] * (1 - point[0]) / 2;
    moment += basis * readings.values.emplace_back(2 * basis + deviation * random.normal());
    squared_norm += basis * basis;
  }
  const Solution<2> solution = train(pde, small_training);
  const double standard_error = deviation / std::sqrt(squared_norm);
  EXPECT_TRUE(solution.has_converged) << solution.verdict.explanation;
  EXPECT_NEAR(solution.unknowns.at(0), moment / squared_norm, 0.3 * standard_error);
  EXPECT_NEAR(solution.standard_errors.at(0) / standard_error, 1, 0.2);

  readings.deviations = {deviation, deviation};
  EXPECT_THROW(train(pde), std::invalid_argument);
}

TEST_F(Api, ARunsModelIsAFunctionWithGradients)
{
  ASSERT_TRUE(run_parameter_file(
      source / "parameter_files/calender_forward.prm",
      {"Steps=pinn", "Geometry/Calender/Cells=20,4", "PINN/Maximum steps=3", "PINN/Tolerance=1e9"}, scratch_directory));
  const NetworkFunction<2> function(scratch_directory / "model.pt");
  EXPECT_EQ(function.component_names(), (std::vector<std::string>{"ux", "uy", "p", "T"}));
  const dealii::Point<2> point(-0.03, 5e-4);
  const dealii::Tensor<1, 2> step({0, 1e-7});
  for (unsigned field = 0; field < function.n_components; ++field)
  {
    EXPECT_NEAR((function.value(point + step, field) - function.value(point - step, field)) / 2e-7 /
                    function.gradient(point, field)[1],
                1, 1e-5);
    for (const unsigned axis : {0, 1})
      EXPECT_NEAR((function.gradient(point + step, field) - function.gradient(point - step, field))[axis] / 2e-7 /
                      function.hessian(point, field)[axis][1],
                  1, 1e-4);
  }
  EXPECT_THAT([&] { const NetworkFunction<3> other(scratch_directory / "model.pt"); }, refuses("2 dimensions"));
}
} // namespace
} // namespace dealpinn
