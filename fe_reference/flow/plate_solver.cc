#include "fe_reference/flow/plate_solver.h"

#include "fe_reference/flow/heat_terms.h"
#include "fe_reference/solvers/factorisation.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/lac/dynamic_sparsity_pattern.h>

namespace dealpinn
{
namespace
{
/// Calls `action(row, i, j, weight)` for each entry of the stencil around each inner node. The rows number these nodes.
template <typename Action>
void for_each_entry(const Stencil &stencil, const unsigned size, const Action &action)
{
  const unsigned n_inner = size - 2;
  for (unsigned row = 0; row < n_inner * n_inner; ++row)
    for (unsigned k = 0; k < 9; ++k)
      if (stencil[k / 3][k % 3] != 0)
        action(row, row % n_inner + k % 3, row / n_inner + k / 3, stencil[k / 3][k % 3]);
}
} // namespace

Stencil conduction_stencil(const Material &material, const PlateElement element)
{
  dealii::Triangulation<2> square;
  dealii::GridGenerator::hyper_cube(square);
  const dealii::FE_Q<2> bilinear(1);
  const dealii::Quadrature<2> quadrature = element == PlateElement::five_point
                                               ? dealii::Quadrature<2>(dealii::QTrapezoid<2>())
                                               : dealii::Quadrature<2>(dealii::QGauss<2>(2));
  dealii::FEValues<2> values(bilinear, quadrature, dealii::update_gradients | dealii::update_JxW_values);
  values.reinit(square.begin());

  // A node is each vertex of one of its four cells. The vertex v lies at (v % 2, v / 2).
  Stencil stencil{};
  const dealii::Tensor<2, 2> conductivity = get_conductivity_tensor<2>(material);
  for (const unsigned q : values.quadrature_point_indices())
    for (const unsigned own : values.dof_indices())
      for (const unsigned other : values.dof_indices())
        stencil[1 + other / 2 - own / 2][1 + other % 2 - own % 2] +=
            conductivity * values.shape_grad(own, q) * values.shape_grad(other, q) * values.JxW(q);
  const double centre = stencil[1][1];
  for (std::array<double, 3> &row : stencil)
    for (double &entry : row)
      entry /= centre;
  return stencil;
}

struct PlateSolver::System
{
  MatrixBlock matrix;
  std::optional<Factorisation> factors;
};

PlateSolver::PlateSolver(const Stencil &stencil_, const unsigned size_) : stencil(stencil_), size(size_)
{
  const Plate shape{size, size};
  const unsigned n_inner = size - 2;
  const auto for_each_coupling = [&](const auto &action)
  {
    for_each_entry(stencil, size,
                   [&](const unsigned row, const unsigned i, const unsigned j, const double weight)
                   {
                     if (shape.is_inside(i, j))
                       action(row, (j - 1) * n_inner + i - 1, weight);
                   });
  };
  dealii::DynamicSparsityPattern pattern(n_inner * n_inner);
  for_each_coupling([&](const unsigned row, const unsigned column, double /*weight*/) { pattern.add(row, column); });
  system = std::make_unique<System>();
  const dealii::IndexSet all = dealii::complete_index_set(pattern.n_rows());
  system->matrix.reinit(all, all, pattern, MPI_COMM_SELF);
  for_each_coupling([&](const unsigned row, const unsigned column, const double weight)
                    { system->matrix.add(row, column, weight); });
  system->matrix.compress(dealii::VectorOperation::add);
  system->factors.emplace(system->matrix).factorise();
}

PlateSolver::~PlateSolver() = default;

Plates PlateSolver::solve(Plates plates)
{
  const std::size_t n_inner = size - 2;
  VectorBlock right_hand_side(system->matrix.locally_owned_range_indices(), MPI_COMM_SELF);
  VectorBlock inner = right_hand_side;
  for (Plate &plate : plates)
  {
    right_hand_side = 0;
    double *load = right_hand_side.begin();
    for_each_entry(stencil, size,
                   [&](const unsigned row, const unsigned i, const unsigned j, const double weight)
                   { load[row] -= plate.is_inside(i, j) ? 0 : weight * plate(i, j); });
    system->factors->substitute(inner, right_hand_side);
    for (unsigned j = 0; j < n_inner; ++j)
      std::copy_n(inner.begin() + j * n_inner, n_inner, &plate(1, j + 1));
  }
  return plates;
}
} // namespace dealpinn
