#include "plugin/prediction.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/sensors/measurement_file.h"
#include "pinn/network/model_file.h"
#include "plugin/surrogate/prediction.h"

#include <fmt/format.h>

#include <iostream>

namespace dealpinn
{
namespace
{
/// Whether each point is in the model's domain. A point far from it is an error, most often of the unit.
std::vector<char> find_inside(const Model &model, const Table &table, const std::vector<Point> &points)
{
  NodalMesh mesh{model.dim, model.domain.points, model.domain.cells};
  measure(mesh);
  const Locator locator(mesh);
  std::vector<char> is_inside(points.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i)
    is_inside[i] = static_cast<char>(locator.find(points[i]).has_value());

  const double margin = 0.01 * distance(mesh.lower, mesh.upper);
  for (std::size_t i = 0; i < points.size(); ++i)
    for (unsigned axis = 0; axis < model.dim; ++axis)
      if (points[i][axis] < mesh.lower[axis] - margin || points[i][axis] > mesh.upper[axis] + margin)
        table.fail(table.rows()[i], describe_outside(points[i], model.dim, mesh.lower, mesh.upper));
  return is_inside;
}

Writer predict_points(const Model &model, const std::filesystem::path &input)
{
  auto [table, located] = read_points(input, model.dim);
  std::vector<char> inside = find_inside(model, table, located);
  if (const auto n_outside = std::count(inside.begin(), inside.end(), 0); n_outside > 0)
    std::cerr << fmt::format("{} of {} points are outside the model's domain, and have empty cells.\n", n_outside,
                             located.size());

  return [model, points = std::move(located), is_inside = std::move(inside)](std::ostream &out)
  {
    const std::vector<std::vector<double>> values = predict(model, points);
    out << fmt::format("{}", fmt::join(axis_names.begin(), axis_names.begin() + model.dim, ","));
    for (const Readout &field : model.fields)
      out << ',' << field.name;
    fmt::memory_buffer row;
    for (std::size_t i = 0; i < points.size(); ++i, row.clear())
    {
      fmt::format_to(std::back_inserter(row), "\n{}", fmt::join(points[i].begin(), points[i].begin() + model.dim, ","));
      for (const std::vector<double> &field : values)
        if (is_inside[i] != 0)
          fmt::format_to(std::back_inserter(row), ",{}", field[i]);
        else
          row.push_back(',');
      out.write(row.data(), static_cast<std::streamsize>(row.size()));
    }
    out << '\n';
  };
}

Model load_permitted_model(const std::filesystem::path &file, const bool allows_refused)
{
  StoredModel stored = load_stored_model(file);
  if (stored.is_refused() && !allows_refused)
    throw InputError(stored.describe_refusal(file) + " To evaluate it nevertheless, add --allow-refused.");
  return std::move(stored.model);
}
} // namespace

void predict_file(const std::filesystem::path &model_file,
                  const std::filesystem::path &input,
                  const std::optional<std::filesystem::path> &output,
                  const bool allows_refused)
{
  if (output && (is_same_file(*output, input) || is_same_file(*output, model_file)))
    throw InputError(output->string() + ": the output would replace an input. Choose another file.");
  if (output && !std::filesystem::is_directory(std::filesystem::absolute(*output).parent_path()))
    throw InputError(output->string() + ": the directory of this file does not exist.");
  if (output && std::filesystem::is_directory(*output))
    throw InputError(output->string() + ": this is a directory, but the output of predict is a file.");
  const std::optional<Surrogate> surrogate = load_surrogate(model_file);
  const Writer write = surrogate ? predict_plates(*surrogate, input)
                                 : predict_points(load_permitted_model(model_file, allows_refused), input);
  if (output)
    write_atomically(*output, write);
  else
    write(std::cout);
  if (!std::cout.flush())
    throw std::runtime_error("The standard output can't be written.");
}
} // namespace dealpinn
