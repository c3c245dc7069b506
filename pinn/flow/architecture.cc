#include "pinn/flow/architecture.h"

#include "pinn/network/angle_input.h"

#include "pinn/formulations/formulation.h"

namespace dealpinn
{
namespace
{
// Each input adds a row of weights, so holes and jumps get no more than this count, and corners three times as many.
constexpr std::size_t max_inputs = 10;

/// In local half thicknesses: the distance of a corner input's origin from the domain.
constexpr double corner_origin_offset = 0.01;

/// Around a hole, fields vary with the logarithm of the distance to its centre.
void add_holes(const Mesh &mesh, InputMap &inputs)
{
  for (const std::vector<unsigned> &loop : connected_pieces(mesh.nodes, [](unsigned /*boundary*/) { return true; }))
  {
    Point centre{};
    bool is_outermost = false;
    for (const unsigned node : loop)
    {
      centre = add_scaled(centre, 1 / static_cast<double>(loop.size()), mesh.nodes.points[node]);
      is_outermost |= mesh.nodes.points[node][0] == mesh.nodes.lower[0];
    }
    if (!is_outermost && inputs.size() < max_inputs && !mesh.locator.find(centre))
      inputs.push_back(normalised({Feature::Kind::log_distance, 0, 0, 0, 1, 0, centre}, mesh.nodes.points));
  }
}

/// Around a jump in a boundary value, the field depends on the angle alone. With that as an input it is smooth.
void add_jumps(const FlowDomain &domain, InputMap &inputs)
{
  for (const Corner &corner : domain.corners)
    if (corner.has_jump && inputs.size() < max_inputs)
      add_angle(domain.mesh.nodes.points[corner.node], corner.inward, domain.mesh.nodes.points, inputs);
}

/// Near a singular corner, fields go with the angle and with powers of the distance. The origin of both lies just
/// outside, which keeps their derivatives finite.
void add_corners(const std::vector<Corner> &corners, const FlowDomain &domain, InputMap &inputs)
{
  const NodalMesh &mesh = domain.mesh.nodes;
  for (const Corner &corner : corners)
  {
    const CollocationPoint &collocation = domain.sampler.nodes[corner.node];
    const Point origin =
        add_scaled(collocation.point, -corner_origin_offset * collocation.half_thickness, corner.inward);
    if (inputs.size() < 3 * max_inputs && add_angle(origin, corner.inward, mesh.points, inputs))
      inputs.push_back(normalised({Feature::Kind::log_distance, 0, 0, 0, 1, 0, origin}, mesh.points));
  }
}

std::vector<Corner> find_unpatched_corners(const FlowDomain &domain)
{
  std::vector<Corner> corners = domain.corners;
  for (const Patch &patch : domain.patches)
    for (const Corner &own : patch.corners)
      corners.erase(
          std::find_if(corners.begin(), corners.end(), [&](const Corner &corner) { return corner.node == own.node; }));
  return corners;
}

InputMap make_inputs(const FlowEquations &equations, const FlowDomain &domain)
{
  using Kind = Feature::Kind;
  const NodalMesh &mesh = domain.mesh.nodes;
  InputMap inputs;
  for (unsigned axis = 0; axis < mesh.dim; ++axis)
  {
    const Feature coordinate{Kind::coordinate, axis, 0, 0, 1 / equations.scales.length};
    inputs.push_back(equations.is_local() ? normalised({Kind::coordinate, axis}, mesh.points) : coordinate);
  }
  if (!equations.is_local())
    return inputs;

  if (const std::optional<RollGap> gap = domain.mesh.geometry->roll_gap())
  {
    // The nip holds the sharpest fronts, so it gets a steep input of its own.
    inputs[1] = {Kind::across_rolls, 1, gap->radius, gap->width};
    inputs.push_back({Kind::stretched, 0, 2 * std::sqrt(gap->radius * gap->width), 0, 4});
  }
  if (mesh.dim == 2)
  {
    add_jumps(domain, inputs);
    add_holes(domain.mesh, inputs);
    if (domain.resolves_corners)
      add_corners(find_unpatched_corners(domain), domain, inputs);
  }
  return inputs;
}

/// Each spans -1 to 1 on the part of the domain in the window, which may hold few nodes.
InputMap make_patch_inputs(const Patch &patch, const FlowDomain &domain)
{
  InputMap inputs{{Feature::Kind::coordinate, 0}, {Feature::Kind::coordinate, 1}};
  add_corners(patch.corners, domain, inputs);
  std::vector<Point> covered;
  for (const Corner &corner : patch.corners)
    covered.push_back(domain.sampler.nodes[corner.node].point);
  const int n_steps = 40; // along the radius
  for (int i = -n_steps; i <= n_steps; ++i)
    for (int j = -n_steps; j <= n_steps; ++j)
      if (const Point point = add_scaled(patch.window.origin, patch.window.length / n_steps, {1.0 * i, 1.0 * j, 0});
          patch.window.value(point) > 0 && domain.mesh.locator.find(point, 0))
        covered.push_back(point);
  for (Feature &input : inputs)
    input = normalised(input, covered);
  return inputs;
}

std::vector<unsigned>
make_patch_layers(const PinnSettings &settings, const std::size_t n_inputs, const unsigned n_outputs)
{
  return make_layer_sizes(n_inputs, std::max(settings.depth - 1, 1U), settings.patch_width, n_outputs);
}

/// The hidden layers of the flow's perceptron and, if it has its own, of the temperature's, which is smoother.
std::vector<std::vector<unsigned>> make_hidden_layers(const PinnSettings &settings, const ThermalFlow &problem)
{
  std::vector<std::vector<unsigned>> parts{std::vector(settings.depth, settings.width)};
  if (problem.with_flow && problem.with_heat && settings.separate_temperature)
    parts.emplace_back(std::max(settings.depth - 1, 1U), (3 * settings.width + 4) / 5);
  return parts;
}
} // namespace

Model make_flow_model(const FlowEquations &equations,
                      const FlowDomain &domain,
                      const PinnSettings &settings,
                      const std::uint32_t seed)
{
  Model model;
  model.dim = equations.dim;
  model.inputs = make_inputs(equations, domain);

  std::vector<std::vector<unsigned>> layer_sizes = make_hidden_layers(settings, equations.problem);
  layer_sizes.front().push_back(equations.n_outputs - (layer_sizes.size() > 1 ? 1 : 0));
  if (layer_sizes.size() > 1)
    layer_sizes.back().push_back(1);
  for (std::vector<unsigned> &sizes : layer_sizes)
    sizes.insert(sizes.begin(), static_cast<unsigned>(model.inputs.size()));
  for (const Patch &patch : domain.patches)
  {
    const InputMap own = make_patch_inputs(patch, domain);
    layer_sizes.push_back(make_patch_layers(settings, own.size(), equations.n_outputs));
    model.inputs.insert(model.inputs.end(), own.begin(), own.end());
    model.inputs.push_back(patch.window);
  }
  model.network = Network(layer_sizes, settings.activation, domain.patches.size());
  model.parameters = model.network.initial_parameters(
      equations.is_local() ? Initialisation::small_outputs : Initialisation::glorot, seed);

  for (const Field &field : equations.problem.get_fields(equations.dim))
    if (field != Field::p || !equations.energy_only)
      model.fields.push_back(equations[field]);
  model.domain = {domain.mesh.nodes.points, domain.mesh.nodes.cells};
  return model;
}

std::size_t count_flow_parameters(const PinnSettings &settings, const ThermalFlow &problem)
{
  std::vector<std::vector<unsigned>> layer_sizes = make_hidden_layers(settings, problem);
  for (std::vector<unsigned> &sizes : layer_sizes)
  {
    sizes.insert(sizes.begin(), 2);
    sizes.push_back(1);
  }
  layer_sizes.insert(layer_sizes.end(), settings.patch_width > 0 ? max_patches : 0, make_patch_layers(settings, 2, 1));
  return Network(layer_sizes, settings.activation).n_parameters();
}
} // namespace dealpinn
