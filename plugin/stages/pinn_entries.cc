#include "plugin/stages/pinn_entries.h"

namespace dealpinn
{
namespace
{
Syntax<UnknownParameter> make_unknown_syntax()
{
  const std::string form = "name = first guess";
  const auto parse = [=](const std::string &given)
  {
    const auto [name, guess] = split_assignment(given, form);
    return UnknownParameter{name, number(any_value).parse(canonical(guess))};
  };
  return {form, parse,
          [](const UnknownParameter &unknown) { return fmt::format("{} = {}", unknown.name, unknown.initial_guess); }};
}

void declare_network(const Section &section, PinnSettings &pinn)
{
  section.add("Depth", pinn.depth, whole_number(1, 20), "The number of hidden layers.");
  section.add("Width", pinn.width, whole_number(1, 1000), "The neurons in each hidden layer.");
  section.add("Separate temperature", pinn.separate_temperature, yes_or_no(),
              "The temperature has its own network, with one layer less and 0.6 times the width. The default is true "
              "unless Task = reconstruct.");
  section.add("Resolve corners", pinn.resolves_corners, yes_or_no(),
              "In 2D, the distance and the angle to each singular corner are inputs, and the corners count more. The "
              "training starts more slowly and ends more accurate.");
  section.add("Patch width", pinn.patch_width, whole_number(0, 1000),
              "With Resolve corners, each of up to six groups of corners gets a network of this width and one layer "
              "less, which adds to the fields near it. The equations are then held more strictly. 0 gives none.");
  section.add("Precision", pinn.training.precision,
              choice<Precision>({{"double", Precision::float64}, {"single", Precision::float32}}),
              "Of the arithmetic in the network.");
  section.add("Activation", pinn.activation.kind,
              choice<ActivationKind>({{"tanh", ActivationKind::tanh},
                                      {"L-LAAF", ActivationKind::layer_adaptive},
                                      {"N-LAAF", ActivationKind::neuron_adaptive},
                                      {"Rowdy", ActivationKind::rowdy},
                                      {"KNN-tanh", ActivationKind::kronecker_tanh}}),
              "Fixed, with a slope for each layer or each neuron, or a Kronecker sum with sines or with tanh.");
  section.add("Kronecker terms", pinn.activation.n_kronecker_terms, whole_number(1, 100), "K, for Rowdy and KNN-tanh.");
  section.add("Scale factor", pinn.activation.scale_factor, number(positive), "n, for L-LAAF, N-LAAF and Rowdy.");
  section.add("Slope recovery weight", pinn.training.slope_recovery_weight, number(non_negative),
              "On the loss term that rewards steep slopes, for L-LAAF and N-LAAF.");
}

void declare_collocation(const Section &section, PinnSettings &pinn)
{
  section.add("Points", pinn.n_points, whole_number(8, max_count),
              "At which the equations are held in each step. Gauss-Newton starts with half.");
  section.add(
      "Distribution", pinn.distribution,
      choice<Distribution>(
          {{"mesh", Distribution::mesh}, {"uniform", Distribution::uniform}, {"adaptive", Distribution::adaptive}}),
      "On nodes of the mesh, uniform in the domain, or on nodes with more of them where the residual is large.");
  section.add(
      "Redraw interval", pinn.training.redraw_interval, whole_number(0, max_step_count),
      "The steps after which the points are drawn anew. 0 keeps them. L-BFGS keeps them for at least 200 steps.");
}
} // namespace

void declare_pinn(const Section &section, PinnSettings &pinn, PinnEntries &entries)
{
  section.add(
      "Task", pinn.task,
      choice<Task>({{"forward", Task::forward}, {"reconstruct", Task::reconstruct}, {"identify", Task::identify}}),
      "Solve from the boundary conditions, infer the fields from measurements, or infer unknown parameters too.");
  section.add("Method", entries.uses_paper_method, choice<bool>({{"default", false}, {"paper", true}}),
              "A set of defaults that other entries override. See paper.md.");
  section.add("Paper settings", entries.paper_settings, list_of(text("Entry = value"), 0, ';'),
              "More defaults within PINN that hold only for Method = paper, separated by semicolons. One file can so "
              "serve both methods.");
  section.add("Maximum steps", pinn.training.max_steps, whole_number(1, max_step_count),
              "Of all optimisers together. A training usually stops before, by itself. The default is 750 for Task = "
              "identify.");
  section.add("Least gain", pinn.training.min_relative_decrease, number(between(0, 1)),
              "Gauss-Newton stops once 50 steps lower the loss by less than this share. The default is 0.04 for Task = "
              "identify, and for a fluid whose thermal diffusivity is below 1e-6 m²/s.");
  section.add("Tolerance", pinn.tolerance, number(positive),
              "The RMS error over range that the verdict accepts in a field.");
  section.add("Retries", pinn.n_retries, whole_number(0, 100),
              "New starts after a training that has settled with a bad verdict. The best attempt is kept.");
  section.add("Unknown parameters", pinn.equations.unknowns, list_of(make_unknown_syntax(), 0),
              "For Task = identify, the step `fit` and optimal sensors, as in `Thermal conductivity = 60, top "
              "roll/Speed = 1`.");
  section.add("Start", pinn.starts_from_finite_elements, choice<bool>({{"random", false}, {"finite elements", true}}),
              "The finite element solution for the stated values and the first guesses can guide the first steps. It "
              "needs all boundary conditions.");
  section.add("Boundary knowledge", pinn.boundary_knowledge,
              choice<BoundaryKnowledge>({{"automatic", BoundaryKnowledge::automatic},
                                         {"data", BoundaryKnowledge::data},
                                         {"conditions", BoundaryKnowledge::conditions},
                                         {"none", BoundaryKnowledge::none}}),
              "Measurements of the kind `boundary`, the stated conditions, or nothing. Automatic is the data for a "
              "reconstruction that has some, else the conditions.");
  section.add("Equations", pinn.equations.energy_only, choice<bool>({{"all", false}, {"energy", true}}),
              "The energy equation alone implies the velocity formulation, and gives no pressure.");
  section.add("Formulation", pinn.equations.formulation,
              choice<FlowVariables>({{"stress", FlowVariables::stress}, {"velocity", FlowVariables::velocity}}),
              "With the stress and, in 2D, a stream function as outputs; or in velocity, pressure and temperature.");
  section.add("Scaling", pinn.equations.scaling,
              choice<Scaling>({{"local", Scaling::local}, {"paper", Scaling::paper}}),
              "Inputs, residuals and loss weights from the local thickness, or from the paper's scales.");
  section.add("Loss weights", pinn.training.loss_weights,
              choice<LossWeights>({{"fixed", LossWeights::fixed}, {"balanced", LossWeights::balanced}}),
              "Balanced weights set themselves, so that each part of the loss responds equally to the network.");
  section.add("Optimiser", pinn.training.optimisers,
              list_of(choice<OptimiserKind>({{"Gauss-Newton", OptimiserKind::gauss_newton},
                                             {"Adam", OptimiserKind::adam},
                                             {"L-BFGS", OptimiserKind::lbfgs}}),
                      1),
              "Several run one after the other.");
  declare_network(section.subsection("Network"), pinn);
  declare_collocation(section.subsection("Collocation"), pinn);

  entries.adam_schedule.declare_entries(section.subsection("Adam"), "Steps", pinn.training.adam_schedule);

  PaperScales &scales = pinn.equations.paper_scales;
  const Section paper = section.subsection("Paper scales");
  paper.add("Length", scales.length, number(positive),
            "L0, in m. These scales serve Scaling = paper, and define 1/Pe and Br/Pe.");
  paper.add("Speed", scales.speed, number(positive), "u0, in m/s.");
  paper.add("Temperature", scales.base_temperature, number(absolute_temperature), "T1, in K.");
  paper.add("Temperature difference", scales.temperature, number(positive), "T2 - T1, in K.");
}

std::vector<std::string> list_paper_defaults(const Task task)
{
  std::vector<std::string> defaults{"Formulation = velocity",
                                    "Scaling = paper",
                                    "Optimiser = Adam",
                                    "Maximum steps = 1000000",
                                    "Network/Depth = 5",
                                    "Network/Width = 100",
                                    "Network/Separate temperature = false",
                                    "Network/Precision = single",
                                    "Network/Slope recovery weight = 1",
                                    "Collocation/Points = 10000",
                                    "Collocation/Distribution = mesh",
                                    "Collocation/Redraw interval = 0"};
  if (task == Task::identify)
    defaults.insert(defaults.end(),
                    {"Equations = energy", "Boundary knowledge = none", "Adam/Steps = 50000, 100000, 150000"});
  return defaults;
}
} // namespace dealpinn
