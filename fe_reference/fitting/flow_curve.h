#pragma once

#include "fe_reference/physics/material.h"
#include "fe_reference/solvers/reference.h"

#include <filesystem>

namespace dealpinn
{
/// One reading of a rheometer.
struct FlowCurvePoint
{
  double shear_rate;                 ///< 1/s
  double viscosity;                  ///< Pa s
  std::optional<double> temperature; ///< K; none means the reference temperature
};

using FlowCurve = std::vector<FlowCurvePoint>;

/// In Pa s, by the material's laws.
double viscosity_at(const Material &material, const FlowCurvePoint &point);

struct FlowCurveFit
{
  FlowCurve curve;
  std::vector<std::pair<std::string, double>> parameters; ///< those that were fitted
  double misfit = 0;                                      ///< the RMS of log(law / measured), about the relative error
};

/// Fits parameters of the material's laws by least squares in the logarithm of the viscosity. With no `names` it fits
/// those that a flow curve usually determines. A regularisation time that would hide a yield stress is raised for the
/// fit, and in `material` unless `keeps_regularisation_time`; `input_log` then says so. Throws InputError.
FlowCurveFit fit_flow_curve(const FlowCurve &curve,
                            const std::vector<std::string> &names,
                            Material &material,
                            bool keeps_regularisation_time = false,
                            std::vector<std::string> *input_log = nullptr);

/// The shares of a flow whose shear rate or temperature lies outside the measured range.
struct Extrapolation
{
  double volume = 0;
  double power = 0; ///< that is dissipated there
};

Extrapolation
find_extrapolation(const FlowCurve &curve, const Material &material, const NodalMesh &mesh, const NodalFields &fields);
} // namespace dealpinn
