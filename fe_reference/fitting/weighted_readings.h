#pragma once

#include "fe_reference/base/small_matrix.h"
#include "fe_reference/sensors/measurements.h"
#include "fe_reference/solvers/reference.h"

namespace dealpinn
{
/// The readings of a fit as one vector, each divided by its standard deviation.
class WeightedReadings
{
public:
  /// The weighted mean of the residuals of each floating field is removed.
  WeightedReadings(const Measurements &measurements, std::vector<Field> floating_fields);

  /// Sets the deviation of each reading that states none, from the range of its field's readings. Where those are
  /// nearly equal, the range in `field_ranges` is used.
  void update_deviations(const std::map<Field, double> &field_ranges);

  SmallVector get_residuals(const NodalFields &fields, const Mesh &mesh) const;

  /// The derivatives of the residuals, from those of the fields.
  SmallVector get_derivatives(const NodalFields &slopes, const Mesh &mesh) const;

  /// The maximum absolute misfit of each measured field, in SI units.
  std::map<Field, double> get_max_misfits(const SmallVector &residuals) const;

  bool has_stated_deviations() const;

private:
  struct Row
  {
    Point point;
    Field field;
    Reading reading;
    double deviation;
  };

  SmallVector weight_differences(const NodalFields &fields, const Mesh &mesh, double reading_factor) const;

  std::vector<Row> rows;
  std::map<Field, double> reading_ranges;
  std::vector<Field> floating_fields;
};
} // namespace dealpinn
