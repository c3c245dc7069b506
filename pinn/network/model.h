#pragma once

#include "fe_reference/base/ranks.h"
#include "pinn/network/input_map.h"
#include "pinn/network/network.h"

#include <filesystem>
#include <optional>
#include <string>

namespace dealpinn
{
/// A quantity in SI units: offset + scale × an output of the network, or × its derivative along an axis.
struct Readout
{
  std::string name;
  unsigned output = 0;
  double scale = 1;
  double offset = 0;
  std::optional<unsigned> axis{};
};

/// Where a model holds: the points and cells of a NodalMesh.
struct ModelSupport
{
  std::vector<Point> points;
  std::vector<std::vector<unsigned>> cells;
};

/// All that is needed to evaluate fields at a point.
struct Model
{
  unsigned dim = 2;
  InputMap inputs;
  Network network;
  std::vector<double> parameters;
  std::vector<Readout> fields;
  ModelSupport domain;
};

/// The value of each field ([field][point]) at points given in m, or its derivative along an axis.
std::vector<std::vector<double>>
predict(const Model &model, const std::vector<Point> &points, std::optional<unsigned> along = std::nullopt);

/// The same values, of which each rank computes a share. All ranks call this together.
std::vector<std::vector<double>> predict(const Model &model, const std::vector<Point> &points, const Ranks &ranks);

/// Writes a LibTorch archive. doc/files.md describes the format.
void save_model(const Model &model, std::ostream &out);

/// Throws InputError if the file is missing, damaged or of a later format.
Model load_model(const std::filesystem::path &file);
} // namespace dealpinn
