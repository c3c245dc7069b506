#pragma once

#include "fe_reference/base/containers.h"
#include "fe_reference/base/point.h"

#include <map>
#include <string>

namespace dealpinn
{
/// A scalar field of a problem. Fields are ordered and compared by their index.
struct Field
{
  /// The built-in fields. The index of a velocity component is its axis.
  static const Field ux, uy, uz, p, T;
  static constexpr unsigned built_in_count = 5;

  /// The field at `position` in the list of a GenericProblem. It has no unit, whatever its name is.
  static Field make_generic(const unsigned position, std::string its_name)
  {
    return {built_in_count + position, std::move(its_name)};
  }

  bool is_built_in() const { return index < built_in_count; }

  /// The SI unit, or an empty string.
  std::string get_unit() const { return is_built_in() ? std::array{"m/s", "m/s", "m/s", "Pa", "K"}.at(index) : ""; }

  bool operator<(const Field &other) const { return index < other.index; }
  bool operator==(const Field &other) const { return index == other.index; }
  bool operator!=(const Field &other) const { return index != other.index; }

  unsigned index = 0;
  std::string name;
};

inline const Field Field::ux{0, "ux"};
inline const Field Field::uy{1, "uy"};
inline const Field Field::uz{2, "uz"};
inline const Field Field::p{3, "p"};
inline const Field Field::T{4, "T"};
inline const std::array<Field, Field::built_in_count> built_in_fields{Field::ux, Field::uy, Field::uz, Field::p,
                                                                      Field::T};

inline const Field &velocity_component(const unsigned axis)
{
  return built_in_fields[axis];
}

inline bool is_velocity(const Field &field)
{
  return field.index < 3;
}

/// Fields by their values at the nodes of a NodalMesh or at other points, in SI units.
using NodalFields = std::map<Field, std::vector<double>>;
} // namespace dealpinn
