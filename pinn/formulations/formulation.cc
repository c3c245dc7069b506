#include "pinn/formulations/formulation.h"

#include "fe_reference/base/errors.h"
#include "fe_reference/base/statistics.h"
#include "pinn/diagnostics/verdict_options.h"

namespace dealpinn
{
ResidualBlockPointer
Formulation::make_indicator_block(const std::size_t set, CollocationPoints points, const unsigned step) const
{
  return make_equation_block(set, std::move(points), step);
}

std::vector<ReadingWeight> Formulation::get_reading_weights(const Field &field,
                                                            const MeasurementKind /*kind*/,
                                                            const std::vector<Point> & /*positions*/,
                                                            const std::vector<double> &values) const
{
  return std::vector(values.size(), ReadingWeight{exact_data_weight / readouts.at(field).scale});
}

std::map<std::string, double> Formulation::compute_imbalances(const Model & /*model*/,
                                                              const std::vector<double> & /*unknowns*/,
                                                              const Ranks & /*ranks*/) const
{
  return {};
}

bool Formulation::is_constant_field(const Field &field, const double range, const std::map<Field, double> &noise) const
{
  return range < verdict_options.approximation_error * readouts.at(field).scale ||
         (noise.count(field) != 0 && range < noise.at(field));
}

std::map<Field, double> Formulation::get_verdict_ranges(const NodalFields &fields,
                                                        const std::vector<double> & /*parameters*/,
                                                        const std::map<Field, double> &noise) const
{
  std::map<Field, double> ranges;
  for (const auto &[field, values] : fields)
  {
    const double range = maximum(values) - minimum(values);
    ranges[field] = std::max(range, is_constant_field(field, range, noise) ? readouts.at(field).scale : 0);
  }
  return ranges;
}

void FormulationFactory::validate_settings(const PinnSettings &settings,
                                           const Problem & /*problem*/,
                                           const unsigned /*dim*/,
                                           const bool /*reads_sensor_file*/) const
{
  if (settings.equations.scaling == Scaling::paper)
    throw EntryError({"PINN/Scaling", "PINN/Method"},
                     "the paper's scales are those of a flow. Use Scaling = local for these equations.");
  if (settings.equations.energy_only)
    throw EntryError({"PINN/Equations", "PINN/Method"},
                     "PINN/Equations = energy needs the built-in equations of flow and heat.");
  if (settings.resolves_corners)
    throw EntryError({"PINN/Network/Resolve corners"},
                     "corners can be resolved only for the built-in equations of flow and heat.");
}

std::size_t FormulationFactory::count_parameters(const PinnSettings &settings, const Problem &problem) const
{
  const unsigned dim = 2; // the count hardly depends on it
  return Network({make_layer_sizes(dim, settings.depth, settings.width, problem.get_fields(dim).size())},
                 settings.activation)
      .n_parameters();
}

Registry<std::shared_ptr<const FormulationFactory>> &formulation_factories()
{
  static Registry<std::shared_ptr<const FormulationFactory>> registry;
  return registry;
}

const FormulationFactory &get_formulation_factory(const Problem &problem)
{
  const auto found = formulation_factories().find(problem.get_kind());
  if (found == formulation_factories().end())
    throw InputError("No PINN formulation is registered for problems of the kind '" + problem.get_kind() + "'.");
  return *found->second;
}

std::vector<unsigned> make_layer_sizes(const std::size_t input_count,
                                       const unsigned depth,
                                       const unsigned width,
                                       const std::size_t output_count)
{
  std::vector<unsigned> sizes(depth + 2, width);
  sizes.front() = static_cast<unsigned>(input_count);
  sizes.back() = static_cast<unsigned>(output_count);
  return sizes;
}
} // namespace dealpinn
