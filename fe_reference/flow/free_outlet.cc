#include "fe_reference/flow/free_outlet.h"

#include "fe_reference/flow/continuation.h"
#include "fe_reference/geometry/calender.h"

namespace dealpinn
{
bool has_free_outlet(const Geometry &geometry)
{
  const auto *calender = dynamic_cast<const Calender *>(&geometry);
  return calender != nullptr && !calender->outlet;
}

std::shared_ptr<const Geometry>
settle_outlet(const Problem &problem, const std::shared_ptr<const Geometry> &geometry, const Ranks &ranks)
{
  if (!has_free_outlet(*geometry))
    return geometry;
  // The flow rate is stationary at the right position, so this converges fast, and the coarse mesh is enough.
  const auto *stated_flow = dynamic_cast<const ThermalFlow *>(&problem);
  if (stated_flow == nullptr)
    throw SolveError("Only a flow determines the outlet of a calender. Set Geometry/Calender/Outlet position.");
  const ThermalFlow &flow = *stated_flow;
  auto calender = std::make_shared<Calender>(dynamic_cast<const Calender &>(*geometry));
  NewtonOptions options{{}, 1e-3};
  unsigned n_steps = 0;
  for (unsigned iteration = 0; iteration < 20; ++iteration)
  {
    const double before = calender->end();
    const Reference reference = solve_with_continuation(flow, Mesh(calender, {0}, ranks), options, n_steps);
    options.start = reference.fields; // the next mesh has the same nodes, slightly moved
    const double sheet =
        reference.boundaries[Calender::outlet_boundary].flow_rate / flow.mean_wall_speed({before, 0, 0});
    if (!(sheet > calender->gap.width && sheet < calender->gap.radius))
      break;
    calender->outlet = calender->gap.position_of(sheet);
    if (std::abs(calender->end() - before) < 1e-3 * before)
      return calender;
  }
  throw SolveError("There is no place after the nip at which the sheet moves with the rolls. Set "
                   "Geometry/Calender/Outlet position.");
}

void add_outlet_error(const Mesh &mesh, std::vector<ReportedNumber> &numbers)
{
  using Kind = ReportedNumber::Kind;
  const auto sheet = std::find_if(numbers.begin(), numbers.end(),
                                  [](const ReportedNumber &number) { return number.kind == Kind::sheet_thickness; });
  if (sheet == numbers.end())
    return;
  const RollGap gap = mesh.geometry->roll_gap().value();
  const double position = gap.position_of(sheet->value);
  const double error =
      std::abs(position - mesh.nodes.upper[0]) + gap.position_of(sheet->value + sheet->error) - position;
  const double relative_length_error = error / (mesh.nodes.upper[0] - mesh.nodes.lower[0]);
  for (ReportedNumber &number : numbers)
    if (number.kind == Kind::outlet_position)
      number.error = error;
    else if (number.boundary && number.kind != Kind::flow_rate && number.kind != Kind::force &&
             number.kind != Kind::power && number.error > 1e-8 * number.scale)
      number.error += relative_length_error * std::min(std::abs(number.value), number.scale);
}
} // namespace dealpinn
