#include "pinn/diagnostics/assessment.h"

#include "fe_reference/base/statistics.h"
#include "pinn/diagnostics/linearised_posterior.h"
#include "pinn/diagnostics/verdict_options.h"

namespace dealpinn
{
namespace
{
void measure_validation_loss(const ResidualBlocks &blocks,
                             const Model &model,
                             const std::vector<double> &unknowns,
                             const Ranks &ranks,
                             Diagnosis &diagnosis)
{
  LossParts parts;
  for (const auto &block : blocks)
  {
    const std::vector<double> rows = block->is_noisy ? std::vector<double>() : evaluate(block, model, unknowns, ranks);
    for (std::size_t k = 0; k < rows.size(); ++k)
      parts[block->names[k % block->names.size()]] += rows[k] * rows[k];
  }
  diagnosis.validation_loss = total(parts);
  diagnosis.greatest_part =
      std::max_element(parts.begin(), parts.end(), [](const auto &a, const auto &b) { return a.second < b.second; })
          ->first;
}

/// See Diagnosis::noisy_misfit.
double compute_noisy_misfit(const ResidualBlocks &blocks,
                            const double noise_weight,
                            const Model &model,
                            const std::vector<double> &unknowns)
{
  std::vector<double> rows;
  for (const auto &block : blocks)
    for (const double row : block->is_noisy ? evaluate(block, model, unknowns) : std::vector<double>())
      rows.push_back(row / noise_weight);
  if (rows.empty())
    return 0;
  return root_mean_square(rows) /
         (verdict_options.max_noise_misfit +
          verdict_options.noise_misfit_sigmas / std::sqrt(2 * static_cast<double>(rows.size())));
}

/// In the field's unit: the RMS leave-one-out misfit of the sensors, less what noise and uncertainty explain.
double compute_leave_one_out_error(const DataSet &set, const LinearisedPosterior &posterior)
{
  const auto [block, weights] = set.make_validation_block(verdict_options.max_leave_one_out_readings);
  std::vector<double> misfits = posterior.compute_leave_one_out_misfits(block);
  std::transform(misfits.begin(), misfits.end(), weights.begin(), misfits.begin(), std::divides<>());
  return root_mean_square(misfits);
}

/// Sets the uncertainty of the fields, and the parts of the diagnosis that are relative to their ranges.
void assess_fields(Pinn &pinn, const LossBuilder &loss, const LinearisedPosterior &posterior)
{
  const std::vector<Point> points = get_positions(loss.formulation.evaluation_points);
  std::vector<bool> is_floating;
  for (const Field &field : pinn.fields)
    is_floating.push_back(contains(pinn.floating_fields, field));
  std::vector<std::vector<double>> deviations = posterior.compute_field_deviations(points, is_floating);

  std::map<Field, double> noise;
  for (const DataSet &set : loss.sensors)
    noise[set.field] = set.get_min_deviation();
  const std::map<Field, double> ranges =
      loss.formulation.get_verdict_ranges(pinn.evaluate_fields(points, loss.ranks), pinn.estimates.values, noise);
  for (std::size_t i = 0; i < pinn.fields.size(); ++i)
  {
    const Field &field = pinn.fields[i];
    (pinn.diagnosis.uncertainties[field] = summarise_error(deviations[i], points)).size /= ranges.at(field);
    pinn.uncertainty[field] = std::move(deviations[i]);
  }
  for (const DataSet &set : loss.sensors)
    if (ranges.count(set.field) != 0)
      pinn.diagnosis.leave_one_out_errors[set.field] =
          compute_leave_one_out_error(set, posterior) / ranges.at(set.field);
}
} // namespace

void assess_network(Pinn &pinn, LossBuilder &loss, const std::vector<double> &unknowns)
{
  const Formulation &formulation = loss.formulation;
  const TrainingSettings &training = loss.settings.training;
  Diagnosis &diagnosis = pinn.diagnosis;
  // No step of the training has had this index.
  const unsigned step = std::max(pinn.n_steps, loss.count_opening_steps()) + 2;
  const SamplingRequest validation{step, step, verdict_options.validation_point_factor, pinn.model, unknowns};
  pinn.residual = formulation.n_equation_sets > 0
                      ? loss.compute_residual_norms(0, formulation.evaluation_points, validation)
                      : std::vector<double>(formulation.evaluation_points.size());
  diagnosis.residual = summarise_error(pinn.residual, get_positions(formulation.evaluation_points));
  diagnosis.imbalances = formulation.compute_imbalances(pinn.model, unknowns, loss.ranks);
  const ResidualBlocks blocks = loss.make_blocks(validation);
  measure_validation_loss(blocks, pinn.model, unknowns, loss.ranks, diagnosis);

  pinn.estimates = make_estimates(formulation.transforms, unknowns);
  if (formulation.has_statistical_weights && contains(training.optimisers, OptimiserKind::gauss_newton))
  {
    const LinearisedPosterior posterior(pinn.model, unknowns, formulation.transforms.size(), blocks, loss.noise_weight,
                                        {loss.ranks, training.device});
    pinn.estimates = make_estimates(formulation.transforms, unknowns, posterior.compute_covariance());
    diagnosis.noisy_misfit = compute_noisy_misfit(blocks, loss.noise_weight, pinn.model, unknowns);
    assess_fields(pinn, loss, posterior);
  }
  pinn.verdict = make_verdict(diagnosis, loss.settings.tolerance, pinn.stop == Stop::max_steps, formulation.dim);
}
} // namespace dealpinn
