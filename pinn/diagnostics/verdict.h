#pragma once

#include "fe_reference/problem/field.h"

namespace dealpinn
{
struct ErrorSummary
{
  double size; ///< the RMS
  Point worst; ///< the centre of the region where the error is greatest
};

/// What is known of a trained network without a reference. Errors of fields are relative to the network's own range.
struct Diagnosis
{
  double validation_loss = 0; ///< of all but the noisy data, on points that no step has seen
  std::string greatest_part;
  ErrorSummary residual{};
  std::map<std::string, double> imbalances;
  std::map<Field, ErrorSummary> uncertainties;  ///< empty unless Gauss-Newton has run with the local scaling
  std::map<Field, double> leave_one_out_errors; ///< at sensors, beyond what their noise explains
  double noisy_misfit = 0; ///< the RMS misfit of noisy readings, over the most that their deviations allow
};

struct Verdict
{
  enum class Kind
  {
    good,
    unchecked,    ///< no check has failed, but its uncertainty is not known
    undetermined, ///< it fits the equations and the data, and so would other fields
    bad
  };

  Kind kind = Kind::good;
  std::vector<Field> undetermined_fields;
  std::string explanation; ///< which field, where, and what would help

  bool is_accepted() const { return kind == Kind::good || kind == Kind::unchecked; }
  const char *get_result() const
  {
    return std::array{"good", "unchecked", "undetermined", "bad"}.at(static_cast<std::size_t>(kind));
  }
};

inline constexpr double default_tolerance = 0.03;

/// `tolerance` is the RMS error over range that a good field may have.
Verdict make_verdict(const Diagnosis &diagnosis, double tolerance, bool has_reached_max_steps, unsigned dim);

/// Of `values` at `points`.
ErrorSummary summarise_error(const std::vector<double> &values, const std::vector<Point> &points);
} // namespace dealpinn
