#pragma once

#include "fe_reference/base/errors.h"
#include "fe_reference/base/registry.h"
#include "fe_reference/geometry/roll_gap.h"

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace dealii
{
template <int dim, int spacedim>
class Triangulation;
} // namespace dealii

namespace dealpinn
{
class Section;

/// A domain and the way to mesh it.
class Geometry
{
public:
  virtual ~Geometry() = default;

  /// Binds its members to the entries of its subsection.
  virtual void declare(const Section & /*section*/) {}

  /// Is called once they are set, and before all that follows. MPI has not started. Throws InputError or EntryError.
  virtual void prepare() {}

  /// A boundary's position in this list is its id in the triangulation.
  virtual std::vector<std::string> boundary_names() const = 0;

  /// The id by which the user knows a boundary.
  virtual unsigned boundary_id(const unsigned position) const { return position; }

  virtual unsigned dimension() const = 0;
  virtual bool has_simplices() const { return false; }

  /// After all refinements, for the estimate of the memory.
  virtual double n_cells() const = 0;

  /// The mesh is the coarse mesh, refined this many times.
  virtual unsigned n_refinements() const = 0;

  /// Makes the coarse mesh. A geometry overrides the one of its dimension.
  virtual void build_1d(dealii::Triangulation<1, 1> & /*cells*/) const {}
  virtual void build_2d(dealii::Triangulation<2, 2> & /*cells*/) const {}
  virtual void build_3d(dealii::Triangulation<3, 3> & /*cells*/) const {}

  /// A thin gap that networks and plots may follow.
  virtual std::optional<RollGap> roll_gap() const { return std::nullopt; }

  /// The files that it reads.
  virtual std::vector<std::filesystem::path> files() const { return {}; }
};

/// How often both counts of cells can be halved without falling below `coarsest`.
unsigned count_halvings(const std::array<unsigned, 2> &cells, const std::array<unsigned, 2> &coarsest);

Registry<std::function<std::shared_ptr<Geometry>()>> &geometry_models();
} // namespace dealpinn

/// `Model` derives from Geometry. Its entries are in the subsection Geometry/`name`.
#define DEALPINN_REGISTER_GEOMETRY(Model, name)                                                                        \
  [[maybe_unused]] static const bool registered_##Model =                                                              \
      dealpinn::geometry_models().insert_or_assign(name, [] { return std::make_shared<Model>(); }).second;
