#include "tests/cases.h"

#include "fe_reference/base/entries.h"
#include "fe_reference/solvers/mesh_sequence.h"

#include <deal.II/grid/grid_generator.h>

namespace dealpinn
{
namespace
{
class Rectangle : public Geometry
{
public:
  Rectangle(const double length_, const double half_height_, const unsigned levels_)
      : length(length_), half_height(half_height_), levels(levels_)
  {
  }

  std::vector<std::string> boundary_names() const override { return {"left", "right", "bottom", "top"}; }
  unsigned dimension() const override { return 2; }
  double n_cells() const override { return std::pow(4.0, levels + 1); }
  unsigned n_refinements() const override { return levels; }

  void build_2d(dealii::Triangulation<2> &cells) const override
  {
    dealii::GridGenerator::subdivided_hyper_rectangle(cells, {2, 2}, dealii::Point<2>(0, -half_height),
                                                      dealii::Point<2>(length, half_height), true);
  }

private:
  double length;
  double half_height;
  unsigned levels;
};
} // namespace

RunPlan shipped(const std::string &name, const std::vector<std::string> &changes)
{
  return read_run_plan(DEALPINN_SOURCE_DIR "/parameter_files/" + name + ".prm", changes);
}

MeshSolution solve_adaptively(const Problem &problem, const Mesh &mesh, const Adaptivity &adaptivity)
{
  return MeshSequence(problem).solve_levels(mesh, adaptivity).back();
}

std::shared_ptr<const Geometry> rectangle(const double length, const double half_height, const unsigned n_refinements)
{
  return std::make_shared<Rectangle>(length, half_height, n_refinements);
}

ThermalFlow conduction_problem(const std::vector<std::string> &names, const ExactField &temperature)
{
  ThermalFlow problem;
  problem.with_flow = false;
  for (const std::string &name : names)
  {
    FlowBoundary &condition = problem.boundaries.emplace_back(FlowBoundary{name});
    condition.heat = &heat_conditions().at("fixed temperature");
    condition.temperature = Quantity(temperature);
  }
  return problem;
}

std::shared_ptr<const Geometry> mesh_file(const std::filesystem::path &file, const std::vector<std::string> &changes)
{
  std::shared_ptr<Geometry> geometry = geometry_models().at("file")();
  std::vector<Entry> entries;
  geometry->declare(Section(entries));
  Input input;
  input.set("File name=" + file.string());
  for (const std::string &change : changes)
    input.set(change);
  for (const Assignment &assignment : input.assignments)
    dealpinn::apply(assignment, entries);
  geometry->prepare();
  return geometry;
}

ThermalFlow power_law_problem(const double consistency, const double index)
{
  ThermalFlow problem;
  problem.with_heat = false;
  problem.material.viscosity = {&viscosity_models().at("power law"), {{consistency, index}}};
  problem.material.temperature_factor = {&temperature_models().at("none")};
  for (const char *name : {"left", "right", "bottom", "top"})
    problem.boundaries.push_back({name});
  return problem;
}

double relative_error(const NodalMesh &mesh, const std::vector<double> &values, const ExactField &exact)
{
  double error = 0;
  double size = 0;
  for (std::size_t node = 0; node < values.size(); ++node)
  {
    error += mesh.volumes[node] * std::pow(values[node] - exact(mesh.points[node]), 2);
    size += mesh.volumes[node] * std::pow(exact(mesh.points[node]), 2);
  }
  return std::sqrt(error / size);
}

double HeatedCouette::velocity(const Point &point) const
{
  return speed * (1 + std::tanh(beta() * point[1] / half_height) / std::tanh(beta())) / 2;
}

double HeatedCouette::temperature(const Point &point) const
{
  return wall_temperature + 2 * std::log(std::cosh(beta()) / std::cosh(beta() * point[1] / half_height)) / sensitivity;
}

ThermalFlow HeatedCouette::problem() const
{
  ThermalFlow couette = power_law_problem(viscosity, 1);
  couette.with_heat = true;
  couette.material.density = 10;
  couette.material.conductivity = conductivity;
  couette.material.temperature_factor = {&temperature_models().at("exponential"), {{sensitivity, wall_temperature}}};
  couette.boundaries[0].flow = couette.boundaries[1].flow = FlowCondition::pressure;
  couette.boundaries[3].flow = FlowCondition::moving_wall;
  couette.boundaries[3].speed = speed;
  for (const unsigned wall : {2, 3})
  {
    couette.boundaries[wall].heat = &heat_conditions().at("fixed temperature");
    couette.boundaries[wall].temperature = wall_temperature;
  }
  return couette;
}
} // namespace dealpinn
