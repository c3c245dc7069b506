#pragma once

#include "fe_reference/base/table_log.h"
#include "fe_reference/sensors/measurement_file.h"

// What the readers of both kinds of measurement file share.
namespace dealpinn
{
Measure get_measure(const Field &field);

/// `aliases`, and the spellings of the columns of `fields` and of their standard deviations.
Table::Aliases add_field_aliases(Table::Aliases aliases, const std::vector<Field> &fields);

/// For `source.file`.
TableOptions get_table_options(const MeasurementSource &source);

/// A table with the columns x, y and, in 3D, z. `aliases` take precedence over the usual ones.
Table read_point_table(const std::filesystem::path &file,
                       unsigned dim,
                       Table::Aliases aliases,
                       const TableOptions &options);

/// The point in each of `rows`, in m. With a `mesh`, each must lie on it. Throws InputError.
std::vector<Point> read_coordinates(TableLog &log, const RowSelection &rows, unsigned dim, const Mesh *mesh);

/// The column that holds the readings of a field.
class FieldColumn
{
public:
  /// `default_unit` applies if the column has no unit. Throws InputError for a wrong unit.
  FieldColumn(TableLog &log,
              std::size_t index,
              const Field &field,
              const Problem &problem,
              const Mesh *mesh,
              const std::string &default_unit = "");

  /// In SI units, with nothing for a gap. Throws InputError for an implausible value.
  std::vector<std::optional<double>> read_values(const RowSelection &rows) const;

  /// The standard deviations in the column `name` of this or another table, in SI units. They are 0 where none is
  /// stated, and have the field's unit unless they have their own.
  std::vector<double> read_sigmas(TableLog &sigma_log, const std::string &name, const RowSelection &rows) const;

  /// The value of the last digit in the cell of `row`, in SI units.
  double get_resolution(const Table::Row &row) const;

private:
  TableLog &log;
  Field field;
  Table::Column column;
  Range plausible;
};

Measurements read_logger(const MeasurementSource &source,
                         const Problem &problem,
                         unsigned dim,
                         const Mesh *mesh,
                         std::vector<std::string> *input_log);
} // namespace dealpinn
