#include "pinn/network/model_file.h"

#include "pinn/network/archive.h"

namespace dealpinn
{
NLOHMANN_JSON_SERIALIZE_ENUM(ActivationKind,
                             {{ActivationKind::tanh, "tanh"},
                              {ActivationKind::layer_adaptive, "l-laaf"},
                              {ActivationKind::neuron_adaptive, "n-laaf"},
                              {ActivationKind::rowdy, "rowdy"},
                              {ActivationKind::kronecker_tanh, "knn-tanh"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Feature::Kind,
                             {{Feature::Kind::coordinate, "coordinate"},
                              {Feature::Kind::stretched, "stretched"},
                              {Feature::Kind::across_rolls, "across rolls"},
                              {Feature::Kind::angle, "angle"},
                              {Feature::Kind::log_distance, "log distance"},
                              {Feature::Kind::window, "window"},
                              {Feature::Kind::sine, "sine"},
                              {Feature::Kind::cosine, "cosine"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Activation, kind, n_kronecker_terms, scale_factor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Feature, kind, axis, length, width, scale, offset, origin, direction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelVerdict, result, explanation, is_accepted)

namespace
{
/// Up to format 3 it was "parameters", which the method of that name hides in Python.
constexpr const char *parameters_name = "network_parameters";

nlohmann::json describe(const Model &model)
{
  nlohmann::json fields = nlohmann::json::array();
  for (const Readout &field : model.fields)
  {
    fields.push_back(
        {{"name", field.name}, {"output", field.output}, {"scale", field.scale}, {"offset", field.offset}});
    if (field.axis)
      fields.back()["derivative"] = *field.axis;
  }
  return {{"dim", model.dim},
          {"nodes_per_cell", model.domain.cells.front().size()},
          {"inputs", model.inputs},
          {"layers", model.network.layer_sizes()},
          {"patches", model.network.n_patches()},
          {"activation", model.network.activation},
          {"fields", fields}};
}

template <typename Number>
std::vector<Number> read_numbers(torch::serialize::InputArchive &archive, const std::string &name)
{
  torch::Tensor tensor;
  archive.read(name, tensor, true);
  tensor = tensor.contiguous();
  return {tensor.data_ptr<Number>(), tensor.data_ptr<Number>() + tensor.numel()};
}

ModelSupport read_domain(torch::serialize::InputArchive &archive, const unsigned dim, const nlohmann::json &description)
{
  ModelSupport domain;
  const std::vector<double> coordinates = read_numbers<double>(archive, "points");
  for (std::size_t i = 0; i + 2 < coordinates.size(); i += 3)
    domain.points.push_back({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
  const std::vector<int> nodes = read_numbers<int>(archive, "cells");
  const int n_cube_nodes = std::array{3, 9, 27}.at(dim - 1);
  const std::ptrdiff_t n_cell_nodes = description.value("nodes_per_cell", n_cube_nodes); // format 1 has no simplices
  require(n_cell_nodes == n_cube_nodes || n_cell_nodes == std::array{3, 6, 10}.at(dim - 1));
  require(static_cast<std::ptrdiff_t>(nodes.size()) >= n_cell_nodes &&
          std::all_of(nodes.begin(), nodes.end(), [&](const std::size_t node) { return node < domain.points.size(); }));
  for (auto first = nodes.begin(); nodes.end() - first >= n_cell_nodes; first += n_cell_nodes)
    domain.cells.emplace_back(first, first + n_cell_nodes);
  return domain;
}

Model read_model(torch::serialize::InputArchive &archive, const nlohmann::json &description)
{
  Model model;
  model.dim = description.at("dim");
  model.inputs = description.at("inputs").get<InputMap>();
  require(model.dim >= 1 && model.dim <= 3);
  for (const Feature &feature : model.inputs)
    require(feature.axis < model.dim);

  const auto sizes = description.at("layers").get<std::vector<std::vector<unsigned>>>();
  const std::size_t n_patches = description.value("patches", 0U); // before format 3 there are none
  require(n_patches < sizes.size());
  for (const std::vector<unsigned> &part : sizes)
    require(part.size() >= 2);
  model.network = Network(sizes, description.at("activation").get<Activation>(), n_patches);
  require(model.network.n_inputs() == model.inputs.size());
  const Perceptron &last_plain = model.network.parts[sizes.size() - n_patches - 1];
  for (const Perceptron &part : model.network.parts)
    require(part.is_patch ? part.n_outputs() == last_plain.first_output + last_plain.n_outputs()
                          : part.n_inputs() == last_plain.n_inputs());
  model.parameters = read_numbers<double>(archive, description.at("format") < 4 ? "parameters" : parameters_name);
  require(model.parameters.size() == model.network.n_parameters());

  for (const nlohmann::json &entry : description.at("fields"))
  {
    Readout field{entry.at("name"), entry.at("output"), entry.at("scale"), entry.at("offset")};
    if (entry.contains("derivative"))
      field.axis = entry["derivative"].get<unsigned>();
    require(field.output < model.network.n_outputs() && field.axis.value_or(0) < model.dim);
    model.fields.push_back(field);
  }
  model.domain = read_domain(archive, model.dim, description);
  return model;
}

StoredModel read_stored_model(torch::serialize::InputArchive &archive, const nlohmann::json &description)
{
  StoredModel stored{read_model(archive, description), std::nullopt};
  if (description.contains("verdict"))
    stored.verdict = description["verdict"].get<ModelVerdict>();
  return stored;
}
} // namespace

std::string StoredModel::describe_refusal(const std::filesystem::path &file) const
{
  return fmt::format("{}: this model was refused, with the verdict '{}'. {}", file.string(), verdict.value().result,
                     verdict.value().explanation);
}

void save_model(const Model &model, std::ostream &out)
{
  save_model(StoredModel{model, std::nullopt}, out);
}

void save_model(const StoredModel &stored, std::ostream &out)
{
  const Model &model = stored.model;
  nlohmann::json description = describe(model);
  if (stored.verdict)
    description["verdict"] = *stored.verdict;
  std::vector<double> coordinates;
  for (const Point &point : model.domain.points)
    coordinates.insert(coordinates.end(), point.begin(), point.end());
  std::vector<int> nodes;
  for (const std::vector<unsigned> &cell : model.domain.cells)
    nodes.insert(nodes.end(), cell.begin(), cell.end());

  torch::serialize::OutputArchive archive = start_archive("pinn", description);
  archive.write(parameters_name, torch::tensor(model.parameters, torch::kDouble), true);
  archive.write("points", torch::tensor(coordinates, torch::kDouble), true);
  archive.write("cells", torch::tensor(nodes, torch::kInt), true);
  archive.save_to(out);
}

StoredModel load_stored_model(const std::filesystem::path &file)
{
  return read_archive(file, read_stored_model);
}

Model load_model(const std::filesystem::path &file)
{
  StoredModel stored = load_stored_model(file);
  if (stored.is_refused())
    throw InputError(stored.describe_refusal(file));
  return std::move(stored.model);
}
} // namespace dealpinn
