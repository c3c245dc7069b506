#pragma once

#include "fe_reference/base/point.h"

#include <cstdint>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace dealpinn
{
inline constexpr std::uintmax_t max_mesh_bytes = 1U << 30U;

/// The id of a group that has only a name.
inline constexpr std::int64_t no_group_id = std::numeric_limits<std::int64_t>::min();

/// A defect of a mesh file. The caller adds the file name and, if it is known, the line.
struct MeshError : std::runtime_error
{
  using std::runtime_error::runtime_error;
};

/// A point, line, surface or volume element. Its dimension and node count determine its shape.
struct Element
{
  std::int64_t number = 0; ///< in the file, for messages
  unsigned dim = 0;
  std::vector<std::size_t> nodes; ///< indices of points, in VTK's order; the order of a line's nodes does not matter

  template <typename Archive>
  void serialize(Archive &archive, unsigned /*version*/)
  {
    archive &number &dim &nodes;
  }
};

/// A physical group, element set, surface, node set or material id. Its faces form a boundary, its cells a region.
struct ElementGroup
{
  std::string name; ///< may be empty if there is an id
  std::int64_t id = no_group_id;
  std::vector<std::size_t> elements{}; ///< indices
  std::vector<std::size_t> nodes{};    ///< indices of points; only a node set has any
  bool is_optional = false;            ///< a boundary only if the parameter file names it
  bool can_be_region = true;
  bool is_reported_as_requested = false; ///< under its id, if the parameter file uses that in place of its name

  template <typename Archive>
  void serialize(Archive &archive, unsigned /*version*/)
  {
    archive &name &id &elements &nodes &is_optional &can_be_region &is_reported_as_requested;
  }
};

/// The contents of a mesh file, in the same form for all formats. The methods throw MeshError.
class ElementList
{
public:
  void add_node(std::int64_t number, const Point &point);

  /// Returns the element's index. Its nodes must have been added.
  std::size_t add_element(std::int64_t number, unsigned dim, const std::vector<std::int64_t> &node_numbers);

  std::size_t get_node_index(std::int64_t number) const;
  std::size_t get_element_index(std::int64_t number) const;

  /// The indices of the nodes, or else the elements, that exist among the numbers `first`, `first + step`, ... `last`.
  std::vector<std::size_t> find_range(bool has_nodes, std::int64_t first, std::int64_t last, std::int64_t step) const;

  /// Adds an element to the unnamed group with this id, which is created if necessary. Returns that group.
  ElementGroup &add_to_group(std::int64_t id, std::size_t element);

  template <typename Archive>
  void serialize(Archive &archive, unsigned /*version*/)
  {
    archive &points &elements &groups;
  }

  std::vector<Point> points;
  std::vector<Element> elements;
  std::vector<ElementGroup> groups;
  double metres_per_unit = 1; ///< if the file states a length unit
  std::vector<std::string> included_files;
  std::size_t numbering_scope = 0; ///< in which numbers are defined and looked up; an Abaqus instance has its own

private:
  using Indices = std::map<std::pair<std::size_t, std::int64_t>, std::size_t>; ///< by scope and number

  Indices node_indices;
  Indices element_indices;
  std::map<std::int64_t, std::size_t> group_indices;
};

/// The vertex count of a surface or volume element. Throws MeshError for an unsupported shape, such as a prism.
unsigned count_vertices(const Element &element);

/// For each node of a second-order element in VTK's order, the vertices that it lies between, as a bit mask.
const std::vector<unsigned> &get_node_masks(unsigned dim, bool is_simplex);
} // namespace dealpinn
