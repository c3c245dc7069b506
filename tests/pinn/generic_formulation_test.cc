#include "fe_reference/base/statistics.h"
#include "fe_reference/problem/generic_problem.h"
#include "pinn/formulations/formulation.h"
#include "tests/cases.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
/// The fields u and v on [0, 1] × [-1/2, 1/2], with the constants a, b = 2 a and c.
class GenericFormulationTest : public testing::Test
{
public:
  GenericFormulationTest() { problem.constants = parse_constants("a = 1.5, b = 2 * a, c = 0.7"); }

  Expression parse_text(const std::string &formula) const
  {
    Symbols symbols = problem.constants.get_symbols();
    for (const auto &[name, index] : {std::pair<std::string, unsigned>("u", 0), {"v", 1}})
    {
      const Variable value{Variable::Kind::field, index};
      symbols.insert({{name, value}, {name + "_x", value.get_derivative(0)}, {name + "_y", value.get_derivative(1)}});
    }
    return parse_formula(formula, symbols);
  }

  /// `terms` are the two components of the flux and the source. All boundaries get the same condition.
  void add_law(const std::array<std::string, 3> &terms, const ConditionKind kind, const std::string &data)
  {
    const auto index = static_cast<unsigned>(problem.laws.size());
    problem.laws.push_back({Field::make_generic(index, index == 0 ? "u" : "v"),
                            {parse_text(terms[0]), parse_text(terms[1])},
                            parse_text(terms[2]),
                            std::vector(4, Condition{kind, parse_text(data)})});
  }

  const Formulation &make_formulation()
  {
    training_problem = get_formulation_factory(problem).make_training_problem(problem, mesh, training_data, settings);
    formulation = training_problem->make_formulation(training_problem->select_initial_starts());
    return *formulation;
  }

  /// At the first point of `block`, against central differences.
  void check_derivatives(const ResidualBlock &block) const
  {
    const std::size_t n_jets = JetShape{2, block.order}.n_channels() * formulation->n_outputs;
    Random random(1, Stream::probes);
    std::vector<double> variables(n_jets + formulation->n_unknowns);
    std::generate(variables.begin(), variables.end(), [&] { return random.uniform() - 0.5; });
    const auto evaluate_rows = [&](const std::size_t index, const double step, double *derivatives)
    {
      std::vector<double> moved = variables;
      moved[index] += step;
      std::vector<double> rows(block.names.size());
      block.evaluate({0, 1, moved.data(), moved.data() + n_jets, rows.data(), derivatives});
      return rows;
    };
    std::vector<double> derivatives(block.names.size() * variables.size(), std::nan(""));
    evaluate_rows(0, 0, derivatives.data());
    EXPECT_GT(root_mean_square(derivatives), 0);
    for (std::size_t k = 0; k < variables.size(); ++k)
      for (std::size_t row = 0; row < block.names.size(); ++row)
        EXPECT_NEAR((evaluate_rows(k, 1e-5, nullptr)[row] - evaluate_rows(k, -1e-5, nullptr)[row]) / 2e-5,
                    derivatives[row * variables.size() + k], 1e-7)
            << block.names[row] << ", variable " << k;
  }

  const Mesh mesh{rectangle(1, 0.5, 2)};
  GenericProblem problem;
  PinnSettings settings{Task::forward};
  TrainingData training_data{BoundaryKnowledge::conditions, {}, {}};
  std::unique_ptr<const TrainingProblem> training_problem;
  std::unique_ptr<const Formulation> formulation;
};

TEST_F(GenericFormulationTest, HasExactDerivativesInTheStrongAndTheMixedForm)
{
  settings.equations.unknowns = {{"c", 2}, {"a", 0.5}};
  for (const bool has_jump : {false, true})
  {
    problem.laws.clear();
    add_law({"-b * (1 + u^2) * u_x + v", "-u_y * exp(x) + c * v_x", "sin(v) * u_y + a"}, ConditionKind::value, "c + x");
    add_law({has_jump ? "-if(x < 0.5, 1, 10) * v_x" : "-v_x", "-a * v_y", "u * v"}, ConditionKind::flux, "c * (v - u)");
    const Formulation &made = make_formulation();
    EXPECT_EQ(made.n_outputs, has_jump ? 6 : 2);
    Random random(1, Stream::collocation);
    ResidualBlocks blocks = made.make_condition_blocks(4, random);
    ASSERT_EQ(blocks.size(), 4);
    blocks.push_back(made.make_equation_block(0, made.draw_points(0, 4, made.make_model(1), random), 0));
    EXPECT_EQ(blocks.back()->order, has_jump ? 1 : 2);
    for (const ResidualBlockPointer &block : blocks)
      check_derivatives(*block);
  }
}

TEST_F(GenericFormulationTest, EstimatesMagnitudesFromTheSourceAndTheConditions)
{
  // The heat balance gives u a mean of 300 + 4e3 / (4 × 100) on the boundary, and u rises by about 0.3 inside. The
  // source of v is 1e-9 u, and v rises by about 0.07 times that.
  add_law({"-1e3 * u_x", "-1e3 * u_y", "4e3"}, ConditionKind::flux, "100 * (u - 300)");
  add_law({"-v_x", "-v_y", "1e-9 * u"}, ConditionKind::value, "0");
  const std::map<Field, Readout> &readouts = make_formulation().readouts;
  EXPECT_NEAR(readouts.at(problem.laws[0].field).offset, 310, 0.01);
  EXPECT_NEAR(std::log10(readouts.at(problem.laws[0].field).scale / 0.3), 0, 0.5);
  EXPECT_NEAR(std::log10(readouts.at(problem.laws[1].field).scale / 2.2e-8), 0, 0.5);
}

TEST_F(GenericFormulationTest, EstimatesTheSizeFromConductionAlongThePoorDirection)
{
  // u = x (1 - x / 2) rises by 1/2, although a far smaller variation along y would balance the source.
  add_law({"-u_x", "-1e4 * u_y", "1"}, ConditionKind::flux, "0");
  problem.laws[0].conditions[0].kind = ConditionKind::value;
  EXPECT_NEAR(std::log10(make_formulation().readouts.at(problem.laws[0].field).scale / 0.5), 0, 0.5);
}

TEST_F(GenericFormulationTest, AddsAnAngleAtEachJumpOfABoundaryValue)
{
  add_law({"-u_x", "-u_y", "0"}, ConditionKind::value, "x");
  EXPECT_EQ(make_formulation().make_model(1).inputs.size(), 2);
  problem.laws[0].conditions[0].data = 1;
  const InputMap inputs = make_formulation().make_model(1).inputs;
  ASSERT_EQ(inputs.size(), 4);
  EXPECT_EQ(inputs[2].kind, Feature::Kind::angle);
  EXPECT_EQ(inputs[2].origin[0], 0);
}

TEST_F(GenericFormulationTest, FindsTheImbalanceOfTheSourceAndThePrescribedFlux)
{
  // The source supplies 3, and the boundary removes 4 × 0.25.
  add_law({"-u_x", "-u_y", "3"}, ConditionKind::flux, "0.25");
  const Model model = make_formulation().make_model(1);
  EXPECT_NEAR(formulation->compute_imbalances(model, {}, {}).at("u"), (3.0 - 1) / (3 + 1), 1e-9);
}

TEST_F(GenericFormulationTest, IsPeriodicWithoutAConditionBlock)
{
  add_law({"-u_x", "-u_y", "sin(2 * pi * x) - u"}, ConditionKind::periodic, "0");
  const Model model = make_formulation().make_model(1);
  const std::vector<double> values = predict(model, {{0, 0.1}, {1, 0.1}, {0.3, -0.5}, {0.3, 0.5}}).front();
  EXPECT_NEAR(values[0], values[1], 1e-14);
  EXPECT_NEAR(values[2], values[3], 1e-14);
  EXPECT_GT(std::abs(values[0] - values[2]), 1e-6);
  Random random(1, Stream::boundary);
  EXPECT_TRUE(formulation->make_condition_blocks(4, random).empty());
}
} // namespace
} // namespace dealpinn
