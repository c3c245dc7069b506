#include "dealpinn/pinn.h"

#include "fe_reference/geometry/cell_mesh.h"
#include "pinn/network/model.h"

#include <deal.II/lac/vector.h>

namespace dealpinn
{
namespace
{
template <int dim>
std::vector<Point> to_points(const std::vector<dealii::Point<dim>> &given)
{
  std::vector<Point> points(given.size());
  std::transform(given.begin(), given.end(), points.begin(), to_point<dim>);
  return points;
}

/// The derivative of `field` along the axes `i` and `j`.
double
get_second_derivative(const Model &model, const Readout &field, const Point &point, const unsigned i, const unsigned j)
{
  Model single_field{model.dim, model.inputs, model.network, model.parameters, {field}, {}};
  if (!field.axis)
  {
    single_field.fields.front().axis = i;
    return predict(single_field, {point}, j).front().front();
  }
  // A velocity from a stream function needs a third derivative, and jets end at the second. The first input is the x
  // coordinate over a length of the domain.
  Point step{};
  step.at(i) = 1e-6 / model.inputs.front().scale;
  const std::vector<double> slopes =
      predict(single_field, {add_scaled(point, 1, step), add_scaled(point, -1, step)}, j).front();
  return (slopes[0] - slopes[1]) / (2 * step.at(i));
}
} // namespace

template <int dim>
NetworkFunction<dim>::NetworkFunction(std::shared_ptr<const Model> model_)
    : dealii::Function<dim>(model_->fields.size()), model(std::move(model_))
{
  if (model->dim != dim)
    throw InputError("The model is one of " + std::to_string(model->dim) + " dimensions, not of " +
                     std::to_string(dim) + ".");
}

template <int dim>
NetworkFunction<dim>::NetworkFunction(const std::filesystem::path &file)
    : NetworkFunction(std::make_shared<const Model>(load_model(file)))
{
}

template <int dim>
std::vector<std::string> NetworkFunction<dim>::component_names() const
{
  std::vector<std::string> names(model->fields.size());
  std::transform(model->fields.begin(), model->fields.end(), names.begin(), std::mem_fn(&Readout::name));
  return names;
}

template <int dim>
double NetworkFunction<dim>::value(const dealii::Point<dim> &point, const unsigned component) const
{
  return predict(*model, {to_point<dim>(point)}).at(component).front();
}

template <int dim>
dealii::Tensor<1, dim> NetworkFunction<dim>::gradient(const dealii::Point<dim> &point, const unsigned component) const
{
  std::vector gradients(1, std::vector<dealii::Tensor<1, dim>>(this->n_components));
  vector_gradient_list({point}, gradients);
  return gradients.front().at(component);
}

template <int dim>
dealii::SymmetricTensor<2, dim> NetworkFunction<dim>::hessian(const dealii::Point<dim> &point,
                                                              const unsigned component) const
{
  dealii::SymmetricTensor<2, dim> result;
  for (unsigned i = 0; i < dim; ++i)
    for (unsigned j = i; j < dim; ++j)
      result[i][j] = get_second_derivative(*model, model->fields.at(component), to_point<dim>(point), i, j);
  return result;
}

template <int dim>
double NetworkFunction<dim>::laplacian(const dealii::Point<dim> &point, const unsigned component) const
{
  return dealii::trace(hessian(point, component));
}

template <int dim>
void NetworkFunction<dim>::vector_laplacian(const dealii::Point<dim> &point, dealii::Vector<double> &laplacians) const
{
  for (unsigned component = 0; component < this->n_components; ++component)
    laplacians[component] = laplacian(point, component);
}

template <int dim>
void NetworkFunction<dim>::vector_value_list(const std::vector<dealii::Point<dim>> &points,
                                             std::vector<dealii::Vector<double>> &values) const
{
  const std::vector<std::vector<double>> fields = predict(*model, to_points(points));
  for (std::size_t i = 0; i < points.size(); ++i)
    for (unsigned field = 0; field < fields.size(); ++field)
      values[i][field] = fields[field][i];
}

template <int dim>
void NetworkFunction<dim>::vector_gradient_list(const std::vector<dealii::Point<dim>> &points,
                                                std::vector<std::vector<dealii::Tensor<1, dim>>> &gradients) const
{
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    const std::vector<std::vector<double>> slopes = predict(*model, to_points(points), axis);
    for (std::size_t i = 0; i < points.size(); ++i)
      for (unsigned field = 0; field < slopes.size(); ++field)
        gradients[i][field][axis] = slopes[field][i];
  }
}

template class NetworkFunction<2>;
template class NetworkFunction<3>;
} // namespace dealpinn
