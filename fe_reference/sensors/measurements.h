#pragma once

#include "fe_reference/problem/field.h"

#include "fe_reference/geometry/mesh.h"

#include <filesystem>
#include <map>
#include <ostream>

namespace dealpinn
{
/// A measured value and its standard deviation, in the field's SI unit. A deviation of 0 means exact.
struct Reading
{
  double value;
  double sigma = 0;
};

enum class MeasurementKind
{
  sensor,
  boundary ///< stands in for the boundary conditions
};

/// All that is known at one point: one row of a measurement file.
struct Measurement
{
  Point point;
  MeasurementKind kind;
  std::map<Field, Reading> readings;
};

using Measurements = std::vector<Measurement>;

/// Writes what `read_measurements` reads back without loss.
void write_measurements(std::ostream &out, const Measurements &measurements, unsigned dim);

/// Says that a point lies outside a domain with the given bounding box.
std::string describe_outside(const Point &point, unsigned dim, const Point &lower, const Point &upper);
} // namespace dealpinn
