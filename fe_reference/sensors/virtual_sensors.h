#pragma once

#include "fe_reference/base/random.h"
#include "fe_reference/problem/quantity.h"
#include "fe_reference/sensors/measurement_source.h"

#include <cstdint>

namespace dealpinn
{
/// The layout of real sensors, which no function places.
inline constexpr const char *file_layout = "file";

/// The layout that the sensitivities choose.
inline constexpr const char *optimal_layout = "optimal";

struct SensorSettings
{
  std::string layout = "lines";
  std::vector<Field> fields{Field::T};
  unsigned count = 500;
  std::vector<double> line_positions; ///< m; none for one line near each end
  std::optional<double> zone_end;     ///< m; none for the first 40% of the length
  std::vector<Point> points;          ///< m, for the layout of that name
  double noise_level = 0;             ///< over each field's standard deviation among the sensors
  double temperature_noise = 0;       ///< K
  double velocity_noise = 0;          ///< m/s
  double pressure_noise = 0;          ///< Pa
  double field_noise = 0;             ///< of a field that is not built in, in its unit
  MeasurementSource source;

  // For the optimal layout.
  std::vector<std::string> allowed_boundaries; ///< none for the whole domain
  Quantity allowed_region = 1;                 ///< where it is positive
  std::optional<double> min_spacing;           ///< m; none for 1/200 of the diagonal
  std::string compared_layout = "random";

  /// The layout whose places are known before any solve.
  const std::string &own_layout() const { return layout == optimal_layout ? compared_layout : layout; }
};

/// Places about `settings.count` virtual sensors in the mesh. Throws EntryError.
using Layout = std::vector<Point> (*)(const SensorSettings &settings, const Mesh &mesh, Random &random);

Registry<Layout> &sensor_layouts();

/// The true value of a field at a point of the mesh.
using Truth = std::function<double(const Field &, const Point &)>;

/// The x of the layout's lines.
std::vector<double> line_positions(const SensorSettings &settings, const NodalMesh &mesh);

/// Where the sensors of a virtual layout are. Throws EntryError if the mesh has no room for them.
std::vector<Point> place_sensors(const SensorSettings &settings, const Mesh &mesh, std::uint32_t seed);

/// The standard deviation of a field's noise, where it has these values.
double noise_of(const SensorSettings &settings, const Field &field, const std::vector<double> &values);

/// What sensors at `points` read, with Gaussian noise.
Measurements read_sensors(const Truth &truth,
                          const std::vector<Point> &points,
                          const SensorSettings &settings,
                          std::uint32_t seed,
                          const Ranks &ranks = {});

/// The fields at the boundary nodes for which Problem::has_boundary_data holds, without noise.
Measurements read_boundary(const Truth &truth, const Problem &problem, const NodalMesh &mesh);
} // namespace dealpinn

/// `function` is a Layout.
#define DEALPINN_REGISTER_SENSOR_LAYOUT(function, name)                                                                \
  [[maybe_unused]] static const bool registered_##function =                                                           \
      dealpinn::sensor_layouts().insert_or_assign(name, &(function)).second;
