// Finds u and the constant k in -Δu + k u³ = f on the unit square, with u = 0 on its edge, from five sensors in a
// finite element field.
#include <dealpinn/pinn.h>

#include <deal.II/base/function_parser.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/vector_tools.h>

#include <fstream>
#include <iostream>

int main() // NOLINT(bugprone-exception-escape): an example
{
  // What the program had before: a mesh and a solution on it, here that for k = 20.
  dealii::Triangulation<2> mesh;
  dealii::GridGenerator::hyper_cube(mesh);
  mesh.refine_global(4);
  const dealii::FE_Q<2> element(3);
  dealii::DoFHandler<2> dofs(mesh);
  dofs.distribute_dofs(element);
  dealii::Vector<double> field(dofs.n_dofs());
  dealii::VectorTools::interpolate(dofs, dealii::FunctionParser<2>("sin(_pi * x) * sin(_pi * y)"), field);
  const auto source = [](const dealii::Point<2> &p)
  {
    const double u = std::sin(M_PI * p[0]) * std::sin(M_PI * p[1]);
    return 2 * M_PI * M_PI * u + 20 * u * u * u;
  };

  // The network.
  const auto equation = [&](const dealpinn::State<2> &state, std::vector<dealpinn::Number> &residuals)
  {
    const auto &u = state.fields[0];
    residuals.emplace_back(-u.laplacian + state.unknowns[0] * u.value * u.value * u.value - source(state.point));
  };
  const auto edge = [](const dealpinn::State<2> &state, std::vector<dealpinn::Number> &residuals)
  { residuals.push_back(state.fields[0].value); };

  dealpinn::Pde<2> pde;
  pde.equations = {{dealpinn::sample_cells(mesh), equation}, {dealpinn::sample_boundary(mesh), edge}};
  pde.readings = {dealpinn::read_sensors(dofs, field, {{0.5, 0.5}, {0.3, 0.3}, {0.7, 0.3}, {0.3, 0.7}, {0.7, 0.7}})};
  pde.unknowns = {5};
  const dealpinn::Solution<2> solution = dealpinn::train(pde);

  // The result is a dealii::Function.
  dealii::Vector<float> errors(mesh.n_active_cells());
  dealii::VectorTools::integrate_difference(dofs, field, solution.function, errors, dealii::QGauss<2>(4),
                                            dealii::VectorTools::H1_norm);
  std::cout << "k " << solution.unknowns[0] << "\nH1 " << errors.l2_norm() << '\n';

  dealii::VectorTools::interpolate(dofs, solution.function, field);
  dealii::DataOut<2> output;
  output.add_data_vector(dofs, field, "u");
  output.build_patches();
  std::ofstream file("network.vtu");
  output.write_vtu(file);
}
