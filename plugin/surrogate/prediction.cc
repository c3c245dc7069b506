#include "plugin/surrogate/prediction.h"

#include "fe_reference/base/statistics.h"
#include "fe_reference/sensors/plate_files.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr double max_temperature = 1e100; // sums over a plate must stay finite

void check(const SurrogateDesign &design, const Table &table, const Table::Row &row, const Edges &edges)
{
  const bool is_linear = design.architecture == Architecture::multigrid;
  const double coldest = is_linear ? -max_temperature : design.plates.coldest;
  const double hottest = is_linear ? max_temperature : design.plates.hottest;
  for (std::size_t edge = 0; edge < edges.size(); ++edge)
  {
    const std::vector<double> &values = edges.at(edge);
    if (minimum(values) < coldest || maximum(values) > hottest)
      table.fail(row, fmt::format("the {} edge leaves the range of this network, {:g} to {:g}.", edge_names.at(edge),
                                  coldest, hottest));
    if (!is_linear && design.plates.edges == EdgeKind::constant && minimum(values) != maximum(values))
      table.fail(row, fmt::format("the {} edge has a profile, but this network has learned only constant edges.",
                                  edge_names.at(edge)));
  }
}

/// The numbers read back exactly, so the bound holds for them too.
void write_rows(std::ostream &out, const std::size_t index, const Plate &field, const std::string &bound)
{
  fmt::memory_buffer rows;
  for (unsigned j = 0; j < field.n_rows; ++j)
    for (unsigned i = 0; i < field.n_columns; ++i)
      fmt::format_to(fmt::appender(rows), FMT_COMPILE("{},{},{},{},{}\n"), index, i, j, field(i, j), bound);
  out.write(rows.data(), static_cast<std::streamsize>(rows.size()));
}
} // namespace

Writer predict_plates(const Surrogate &surrogate, const std::filesystem::path &input)
{
  auto [table, all_edges] = read_edges(input);
  for (std::size_t k = 0; k < all_edges.size(); ++k)
    check(surrogate.design, table, table.rows()[k], all_edges[k]);

  return [surrogate, edges = std::move(all_edges)](std::ostream &out)
  {
    out << "plate,i,j,T,error_bound\n";
    for (std::size_t first = 0; first < edges.size(); first += surrogate.batch_size())
    {
      Plates plates;
      for (std::size_t k = first; k < std::min(first + surrogate.batch_size(), edges.size()); ++k)
        plates.push_back(make_plate(edges[k], surrogate.design.plate_size));
      plates = surrogate.predict(plates);
      const std::optional<std::vector<double>> bounds = surrogate.error_bounds(plates);
      for (std::size_t k = 0; k < plates.size();
           ++k) // with three digits, a hundredth more never rounds below the bound
        write_rows(out, first + k, plates[k], bounds ? fmt::format("{:.3g}", 1.01 * (*bounds)[k]) : "");
    }
  };
}
} // namespace dealpinn
